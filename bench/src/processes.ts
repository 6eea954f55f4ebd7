import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";

export const execute = promisify(execFile);

/** In bytes. Only Linux keeps a process's peak. */
export interface Memory {
  resident: number;
  peak?: number;
}

export async function memoryOf(pid: number): Promise<Memory | undefined> {
  if (process.platform === "win32") return undefined;
  if (process.platform !== "linux") {
    const { stdout } = await execute("ps", ["-o", "rss=", "-p", String(pid)]);
    return { resident: Number(stdout) * 1024 };
  }
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const field = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+) kB`, "m").exec(status)?.[1]) * 1024;
  return { resident: field("VmRSS"), peak: field("VmHWM") };
}
