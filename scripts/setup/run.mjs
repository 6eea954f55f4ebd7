import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Progress goes to standard error, so that `--json` output stays alone on standard output. @param {string} text */
export function say(text) {
  console.error(`setup: ${text}`);
}

/**
 * Runs a step of the set-up in the checkout. Returns whether it succeeded.
 * @param {string} command @param {string[]} args @param {import("node:child_process").SpawnSyncOptions} options
 */
export function step(command, args, options = {}) {
  return spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

/** @param {string} text @returns {never} */
export function fail(text) {
  say(text);
  process.exit(1);
}
