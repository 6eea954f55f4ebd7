import { defineConfig } from "vitest/config";

/** Behaviour tests that run a second time, in the owner's browser: those that lean most on the transport. */
const ALWAYS_IN_OWN_BROWSER = ["policy/gate", "pages/files", "dashboard/take-over"];
/** With TABWARDEN_TEST_OWN=all, these do too. */
const ALSO_IN_OWN_BROWSER = [
  "acceptance/limit",
  "daemon/{crashes,guards}",
  "dashboard/{live,record}",
  "owner/{pause,presence,takeover,window}",
  "pages/{evidence,failures,forms,inspection,interruptions,structure,targets}",
  "policy/{deeds,scripts,secrets,tool-rules}",
];
const inOwnBrowser = [
  ...ALWAYS_IN_OWN_BROWSER,
  ...(process.env.TABWARDEN_TEST_OWN === "all" ? ALSO_IN_OWN_BROWSER : []),
];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "main", include: ["tests/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "own",
          include: inOwnBrowser.map((name) => `tests/${name}.test.ts`),
          env: { TABWARDEN_TEST_PROFILE: "own" },
        },
      },
    ],
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Each file runs a browser of its own, and often waits on it, so two cores carry three.
    maxWorkers: 3,
    // No test mocks a module, and a new worker for each file would load the MCP client and Playwright again.
    isolate: false,
    // A line a test, and no redrawing, where the output is a log.
    reporters: process.env.CI ? ["verbose"] : ["default"],
    expect: { poll: { timeout: 15_000 } },
  },
});
