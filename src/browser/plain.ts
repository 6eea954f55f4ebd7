// A profile's browser with no debugging connection, for a person to use.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { hasDisplay } from "./display.js";
import { findBrowser } from "./find.js";
import { killAll, type LaunchSettings, startFailure } from "./launch.js";
import { lockHolder, prepareProfile } from "./profile-folder.js";
import { plainSwitches } from "./switches.js";

/** The variables that say where a person's windows go. */
export type Desktop = Record<string, string | undefined>;

export interface PlainBrowser {
  pid: number;
  exited: Promise<void>;
  stop(): Promise<void>;
}

const STOP_MS = 15_000;
/** Where the profile's lock cannot be read, a browser that has lasted this long has started. */
const START_MS = process.platform === "win32" ? 1500 : 10_000;

export function requireDesktop(desktop: Desktop): void {
  if (hasDisplay(desktop)) return;
  throw new Failure(
    "unsupported",
    "login shows a window, and this shell has no display. Nothing was done. Run it on your desktop, or over ssh -X.",
  );
}

export async function launchPlain(
  folder: string,
  settings: LaunchSettings,
  url: string,
  desktop: Desktop,
): Promise<PlainBrowser> {
  const executable = findBrowser(settings.executable);
  await prepareProfile(folder);
  const child = spawn(executable, [...plainSwitches(folder, settings.args), url], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, ...desktop },
    detached: process.platform !== "win32",
  });
  let output = "";
  let ended: "well" | "badly" | undefined;
  child.stderr.on("data", (chunk) => {
    if (output.length < 16_000) output += chunk;
  });
  const exited = new Promise<number | null>((resolve) => {
    child.once("exit", resolve);
    child.on("error", (error) => {
      output += error.message;
      resolve(null);
    });
  }).then(async (code) => {
    ended = code === 0 ? "well" : "badly";
    // The helper that writes the cookies may outlast the browser by a moment. It shares the error stream.
    if (!child.stderr.closed) await within(new Promise((resolve) => child.stderr.once("close", resolve)), 3000);
    killAll(child);
  });

  const end = performance.now() + START_MS;
  while (!ended && lockHolder(folder) === undefined && performance.now() < end) await sleep(25);
  if (ended === "badly" || !child.pid) {
    await exited;
    throw startFailure(executable, output, false);
  }
  const stop = async (): Promise<void> => {
    // Chromium takes an interrupt as "quit", and saves its cookies.
    child.kill("SIGINT");
    if ((await within(exited, STOP_MS)) === LATE) killAll(child);
    await exited;
  };
  return { pid: child.pid, exited, stop };
}
