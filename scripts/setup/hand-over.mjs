import { spawn } from "node:child_process";
import { ROOT } from "./run.mjs";

/**
 * Runs a Node program with this script's arguments after its own, and ends with its status.
 * @param {string[]} args
 */
export function handOver(args) {
  const child = spawn(process.execPath, [...args, ...process.argv.slice(2)], { cwd: ROOT, stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    // Staying alive lets the program clean up before the prompt returns. Windows tells it itself, and `kill` is fatal there.
    process.on(signal, () => process.platform === "win32" || child.kill(signal));
  }
  child.on("exit", (status) => process.exit(status ?? 1));
}
