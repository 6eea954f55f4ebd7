import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Each file runs a browser of its own.
    maxWorkers: 2,
    // A line a test, and no redrawing, where the output is a log.
    reporters: process.env.CI ? ["verbose"] : ["default"],
    expect: { poll: { timeout: 15_000 } },
  },
});
