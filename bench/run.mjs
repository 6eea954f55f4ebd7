// Installs the pinned peers if needed, then bundles and runs the benchmark.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const bench = fileURLToPath(new URL(".", import.meta.url));

/** @param {string} folder */
function manifestIn(folder) {
  const file = join(bench, folder, "package.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

const pinned = Object.entries(manifestIn(".").dependencies);
if (pinned.some(([name, version]) => manifestIn(`node_modules/${name}`).version !== version)) {
  // Install scripts would download binaries; npm's output goes to stderr to keep `--json` clean.
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: bench, stdio: ["ignore", 2, 2] });
}

const bundle = new URL("dist/main.mjs", import.meta.url);
await build({
  entryPoints: [join(bench, "src/main.ts")],
  outfile: fileURLToPath(bundle),
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
});
await import(bundle.href);
