import { spawn } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { BIN } from "./world.ts";

const forShell = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Runs the command under a real pseudo-terminal, as a person would. */
export function atTerminal(world, args) {
  const line = [process.execPath, BIN, ...args].map(forShell).join(" ");
  const child = spawn("script", ["-qec", `exec ${line}`, "/dev/null"], {
    cwd: world.project,
    env: { ...world.env, SHELL: "/bin/sh" },
  });
  onTestFinished(() => void child.kill());
  let screen = "";
  let read = 0;
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    screen += chunk;
  });
  return {
    /** Waits for a question, and types a line. Gives what was shown since the last answer. */
    async answer(question, typed) {
      await expect.poll(() => screen.slice(read), { timeout: 30_000 }).toContain(question);
      const shown = screen.slice(read);
      read = screen.length;
      child.stdin.write(`${typed}\r`);
      return shown;
    },
    endInput: () => void child.stdin.end(),
    done: new Promise((resolve) => child.on("close", (status) => resolve({ status, screen }))),
  };
}
