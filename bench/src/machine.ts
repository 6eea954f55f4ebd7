import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { execute } from "./processes.js";

export interface Machine {
  date: string;
  cpu: string;
  cores: number;
  memoryGiB: number;
  system: string;
  /** Over the minute before the run: tells a quiet machine from a busy one. */
  load: number;
  node: string;
  browser: string;
}

export async function describeMachine(chromium: string): Promise<Machine> {
  // On Windows `--version` opens a window instead of printing.
  const printed = process.platform === "win32" ? "" : (await execute(chromium, ["--version"])).stdout;
  return {
    date: new Date().toISOString().slice(0, 10),
    cpu: cpus()[0]?.model.trim() ?? "unknown processor",
    cores: availableParallelism(),
    memoryGiB: Math.round(totalmem() / 2 ** 30),
    system: `${type()} ${process.arch}`,
    load: loadavg()[0] ?? 0,
    node: process.versions.node,
    browser: /^.*?\d+(\.\d+)+/.exec(printed)?.[0] ?? "Chromium of unknown version",
  };
}
