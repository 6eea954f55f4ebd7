import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { ROOT } from "../support/world.ts";

/** The environment of a user's shell, without what the `npm test` around us adds to it. */
export const SHELL_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|command|config_local_prefix)/.test(name)),
);

/** Returns a function that makes empty folders, which are removed after the file's tests. */
export function useFolders() {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "tw-")));
  afterAll(() => rmSync(parent, { recursive: true, force: true, maxRetries: 5 }));
  let count = 0;
  return () => {
    const folder = join(parent, String(++count));
    mkdirSync(folder);
    return folder;
  };
}

/** Starts a program. `ended` gives `{status, stdout, stderr}`; `output` holds what it has written so far. */
export function start(command, args, { env, ...options } = {}) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], env: { ...SHELL_ENV, ...env }, ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
  });
  return { child, output, ended };
}

export function run(command, args, options) {
  return start(command, args, options).ended;
}

/** Makes a folder a new repository of the checkout's files as they are now, committed or not. */
export function freshClone(folder) {
  const git = (cwd, ...args) => execFileSync("git", args, { cwd, encoding: "utf8" });
  const files = git(ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  git(folder, "init", "--quiet");
  git(folder, "add", "--all");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  git(folder, ...author, "commit", "--quiet", "--no-verify", "--message", "Copy the checkout");
  return folder;
}
