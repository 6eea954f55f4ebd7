import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fail, ROOT, say, step } from "./run.mjs";

/** @typedef {{ version?: string, optional?: boolean }} LockedPackage */

/** @param {string} path */
function readJson(path) {
  return JSON.parse(readFileSync(path, "utf8"));
}

/** Whether every package of a folder's lock file is installed at its version. @param {string} folder */
export function packagesAreCurrent(folder) {
  /** @type {Record<string, LockedPackage>} */
  const locked = readJson(join(folder, "package-lock.json")).packages;
  return Object.entries(locked).every(([path, { version, optional }]) => {
    if (path === "") return true;
    const manifest = join(folder, path, "package.json");
    // Optional ones are mostly binaries for other platforms.
    return existsSync(manifest) ? readJson(manifest).version === version : optional === true;
  });
}

/** @param {string[]} args */
function npm(args) {
  const cli = process.env.npm_execpath ?? "";
  if (basename(cli) === "npm-cli.js") return step(process.execPath, [cli, ...args]);
  // On Windows npm is a batch file, which only a shell can start.
  return step("npm", args, { shell: process.platform === "win32" });
}

/** Installs the packages of the checkout, or of a folder in it that has a lock file of its own. */
export function ensurePackages(folder = ".") {
  if (packagesAreCurrent(join(ROOT, folder))) return;
  say(`installing the npm packages${folder === "." ? "" : ` of ${folder}`}`);
  // An outer npm hands its settings down in the environment: `-g` and `--omit=dev` must not apply to this install.
  const here = ["--global=false", "--location=project", `--prefix=${folder}`, "--include=dev", "--dry-run=false"];
  // No dependency needs its install script, and ours would start this set-up again.
  if (!npm(["ci", ...here, "--ignore-scripts", "--no-audit", "--no-fund"]))
    fail("npm ci failed; see its output above.");
}
