// The extension and its host are copied into the home: the package's own folder moves with Node, npx and upgrades.
import { chmodSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "../store/home.js";

export interface Copy {
  from: string;
  to: string;
}

export function extensionFolder(home: Home): string {
  return join(home.path, "extension");
}

export function launcherPath(home: Home): string {
  return join(home.path, process.platform === "win32" ? "host.bat" : "host.sh");
}

export function hostCopy(home: Home): Copy {
  return { from: join(__dirname, "host.cjs"), to: join(home.path, "host.cjs") };
}

export function extensionCopies(home: Home): Copy[] {
  const built = join(__dirname, "extension");
  return readdirSync(built).map((name) => ({ from: join(built, name), to: join(extensionFolder(home), name) }));
}

export function isCurrent({ from, to }: Copy): boolean {
  try {
    return readFileSync(from).equals(readFileSync(to));
  } catch {
    return false;
  }
}

/** In one step, since the browser may read it at any moment. */
export function replaceFile(path: string, content: string | Buffer, mode = 0o600): void {
  const draft = `${path}.${process.pid}.new`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, content, { mode });
    chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Returns whether any file had to be written. */
export function bringUpToDate(copies: Copy[]): boolean {
  const stale = copies.filter((copy) => !isCurrent(copy));
  for (const { from, to } of stale) replaceFile(to, readFileSync(from));
  return stale.length > 0;
}
