// What Linux's /proc says of the processes that belong to one soak.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";

export interface Process {
  pid: number;
  parent: number;
  command: string;
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

const read = (pid: number, file: string): string => orEmpty(() => readFileSync(`/proc/${pid}/${file}`, "utf8"));

/** The living processes of tabwarden and its browser that use the soak's own temporary folder, and their offspring. */
export function processesIn(folder: string): Process[] {
  const all = new Map<number, Process>();
  for (const pid of readdirSync("/proc").map(Number).filter(Number.isInteger)) {
    const parent = /\) [^ZX] (\d+)/.exec(read(pid, "stat"))?.[1];
    if (parent)
      all.set(pid, { pid, parent: Number(parent), command: read(pid, "cmdline").replaceAll("\0", " ").trim() });
  }
  const belongs = (one: Process | undefined): boolean =>
    one !== undefined &&
    (one.command.includes(`--user-data-dir=${folder}/`) ||
      (/^tabwarden daemon|tabwarden\.cjs|run-daemon\.cjs|crashpad/.test(one.command) &&
        orEmpty(() => readlinkSync(`/proc/${one.pid}/cwd`)).startsWith(`${folder}/`)) ||
      belongs(all.get(one.parent)));
  return [...all.values()].filter(belongs);
}

export const isDaemon = ({ command }: Process): boolean => command.startsWith("tabwarden daemon");
export const isBrowser = ({ command }: Process): boolean =>
  command.includes("--remote-debugging-pipe") && !command.includes("--type=");
export const isRenderer = ({ command }: Process): boolean => command.includes("--type=renderer");

/** In bytes; `NaN` once the process has gone. */
export function residentOf(pid: number): number {
  return Number(/^VmRSS:\s*(\d+) kB/m.exec(read(pid, "status"))?.[1]) * 1024;
}

/** Whether there was such a process. */
export function kill(pid: number | null | undefined): boolean {
  try {
    return pid ? process.kill(pid, "SIGKILL") : false;
  } catch {
    return false;
  }
}
