import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { ignore, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { findCommand } from "./find.js";

export type HeadlessSetting = "auto" | boolean | "xvfb";
export type DisplayMode = "window" | "headless" | "xvfb";

export interface Display {
  env: Record<string, string>;
  close(): void;
}

export function hasDisplay(env: NodeJS.ProcessEnv = process.env): boolean {
  if (process.platform === "linux") return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
  return !env.SSH_CONNECTION;
}

export function displayMode(setting: HeadlessSetting): DisplayMode {
  if (setting === true || (setting === "auto" && !hasDisplay())) return "headless";
  if (setting !== "xvfb" && hasDisplay()) return "window";
  if (findCommand("Xvfb")) return "xvfb";
  const need = setting === "xvfb" ? "Xvfb" : "a display or Xvfb";
  throw new Failure(
    "unsupported",
    `browser.headless: ${setting} needs ${need}. Install Xvfb (on Debian: sudo apt-get install xvfb), or set it to auto.`,
  );
}

/** An Xauthority entry for any host and display: only those who can read the file can see the screen. */
function authority(): Buffer {
  const field = (data: Buffer): Buffer => Buffer.concat([Buffer.from([0, data.length]), data]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from("MIT-MAGIC-COOKIE-1"), randomBytes(16)];
  return Buffer.concat([Buffer.from([0xff, 0xff]), ...fields.map(field)]);
}

export async function startXvfb(folder: string): Promise<Display> {
  const authorityFile = join(folder, "Xauthority");
  writeFileSync(authorityFile, authority(), { mode: 0o600 });
  // The shell ends Xvfb when its input closes, which happens however the daemon ends.
  const supervise = '"$@" </dev/null & exec 3>&-; read -r _; kill $!';
  const xvfb = [
    findCommand("Xvfb") ?? "Xvfb",
    "-displayfd",
    "3",
    "-screen",
    "0",
    "1440x1000x24",
    "-nolisten",
    "tcp",
    "-auth",
    authorityFile,
  ];
  const shell = spawn("/bin/sh", ["-c", supervise, "sh", ...xvfb], { stdio: ["pipe", "ignore", "ignore", "pipe"] });
  shell.on("error", ignore);
  const close = (): void => void shell.stdin?.destroy();
  const announcer = shell.stdio[3] as Readable;
  const answer = await within(Promise.race([once(announcer, "data"), once(announcer, "close")]), 15_000);
  const number = Array.isArray(answer) ? Number.parseInt(String(answer[0]), 10) : Number.NaN;
  if (!Number.isNaN(number))
    return {
      env: { DISPLAY: `:${number}`, XAUTHORITY: authorityFile, WAYLAND_DISPLAY: "", XDG_SESSION_TYPE: "x11" },
      close,
    };
  close();
  throw new Failure(
    "unsupported",
    "Xvfb did not start. Run Xvfb by hand to see why, or set browser.headless: true in config.yaml.",
  );
}
