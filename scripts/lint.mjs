// Runs every static check, also after one has failed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ensurePackages } from "./setup/packages.mjs";
import { ROOT, step } from "./setup/run.mjs";

const TSC = "node_modules/typescript/bin/tsc";

const checks = {
  style: [
    "node_modules/@biomejs/biome/bin/biome",
    "ci",
    "--error-on-warnings",
    ...(process.stdout.isTTY ? [] : ["--colors=off"]),
  ],
  types: [TSC],
  ...(existsSync(join(ROOT, "bench", "tsconfig.json")) && { "benchmark types": [TSC, "--project", "bench"] }),
  imports: ["node_modules/dependency-cruiser/bin/dependency-cruise.mjs", "src"],
};

ensurePackages();
for (const [name, args] of Object.entries(checks)) {
  const passed = step(process.execPath, args, { stdio: "inherit" });
  console.log(`${passed ? "ok  " : "FAIL"} ${name}`);
  if (!passed) process.exitCode = 1;
}
