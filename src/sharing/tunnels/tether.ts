// A process of its own, which runs a tunnel's program for as long as its standard input is open. The daemon holds the
// other end, so however the daemon ends, the program does too.
import { spawn } from "node:child_process";
import { systemCode } from "../../core/errors.js";
import { NOT_INSTALLED } from "./program.js";

const [command = "", ...args] = process.argv.slice(2);
process.title = "tabwarden tunnel";

const program = spawn(command, args, { stdio: ["ignore", "inherit", "inherit"], windowsHide: true });
program.once("error", (error) => {
  console.error(error.message);
  process.exit(systemCode(error) === "ENOENT" ? NOT_INSTALLED : 1);
});
program.once("exit", (status, signal) => {
  if (signal) console.error(`ended by ${signal}`);
  process.exit(status ?? 1);
});

process.stdin.resume().once("close", () => {
  // This process leads a group, which also holds what the program started, such as ssh's ProxyCommand.
  if (process.platform === "win32") program.kill();
  else process.kill(-process.pid, "SIGKILL");
});
