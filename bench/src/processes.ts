import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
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

/** Empty for a process that has ended, or is another user's. */
function procFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/**
 * The proportional set size, in bytes, of the processes that were started for these folders and all their descendants.
 * Daemons leave their parents, so they are known by the folder in their environment or arguments. Linux only.
 */
export function treeMemory(folders: string[]): number | undefined {
  if (process.platform !== "linux") return undefined;
  const pids = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  const parents = new Map(pids.map((pid) => [pid, /^PPid:\s*(\d+)/m.exec(procFile(pid, "status"))?.[1]]));
  const tree = new Set(
    pids.filter((pid) => {
      const given = procFile(pid, "cmdline") + procFile(pid, "environ");
      return folders.some((folder) => given.includes(folder));
    }),
  );
  let kilobytes = 0;
  for (const pid of tree) {
    for (const [child, parent] of parents) if (parent === pid) tree.add(child);
    kilobytes += Number(/^Pss:\s*(\d+)/m.exec(procFile(pid, "smaps_rollup"))?.[1] ?? 0);
  }
  return kilobytes * 1024;
}
