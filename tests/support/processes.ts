// What Linux's /proc says of the processes that a test's own home has started.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect } from "vitest";

function orElse(fallback, read) {
  try {
    return read();
  } catch {
    return fallback;
  }
}

const read = (pid, file) => orElse("", () => readFileSync(`/proc/${pid}/${file}`, "utf8"));

/** A zombie has exited; it stays listed only where there is no init process to reap it. */
export const isAlive = (pid) => /\) [^ZX] /.test(read(pid, "stat"));

/** All that a home's daemon has started, itself included. Chromium's helpers overwrite their environment. */
export function processesOf({ home, own }) {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && isAlive(name))
    .map((name) => ({
      pid: Number(name),
      parent: Number(/\) \S (\d+)/.exec(read(name, "stat"))?.[1]),
      command: read(name, "cmdline").replaceAll("\0", " ").trim(),
    }));
  const belongs = (one) =>
    one !== undefined &&
    (one.pid === own?.pid ||
      one.command.includes(`${home}/`) ||
      read(one.pid, "environ").includes(`TABWARDEN_HOME=${home}\0`) ||
      belongs(all.find(({ pid }) => pid === one.parent)));
  return all.filter(({ command }) => !command.includes("tabwarden.cjs")).filter(belongs);
}

export async function expectGone(processes) {
  await expect.poll(() => processes.filter(({ pid }) => isAlive(pid))).toEqual([]);
}

export function tcpListenersOf(processes) {
  const listening = ["tcp", "tcp6"]
    .flatMap((file) => read("self", `net/${file}`).split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === "0A")
    .map((fields) => `socket:[${fields[9]}]`);
  return processes.filter(({ pid }) =>
    orElse([], () => readdirSync(`/proc/${pid}/fd`)).some((fd) =>
      listening.includes(orElse("", () => readlinkSync(`/proc/${pid}/fd/${fd}`))),
    ),
  );
}
