import { type ChildProcess, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { Connection } from "../cdp/connection.js";
import { pipeTransport } from "../cdp/transport.js";
import { ignore, LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, squash, tail } from "../core/text.js";
import { type DisplayMode, displayMode, type HeadlessSetting, startXvfb } from "./display.js";
import { findBrowser } from "./find.js";
import { prepareProfile } from "./profile-folder.js";
import { browserSwitches } from "./switches.js";

export interface LaunchSettings {
  executable?: string | undefined;
  headless: HeadlessSetting;
  args: readonly string[];
}

export interface BrowserProcess {
  connection: Connection;
  pid: number;
  product: string;
  mode: DisplayMode;
  /** Resolves once the browser and its helpers are gone. */
  exited: Promise<void>;
  stop(): Promise<void>;
}

const START_MS = 30_000;
const STOP_MS = 8000;

const MENDS: [RegExp, string][] = [
  [
    /No usable sandbox|SUID sandbox|move to new namespace|sandbox.*(not permitted|failed)/i,
    "Its sandbox cannot start here, and tabwarden does not run without it. Install the sandbox helper (on Debian: sudo apt-get install chromium-sandbox), " +
      "use a packaged Chrome or Chromium, which AppArmor allows, or allow unprivileged user namespaces (in a container, through its seccomp profile).",
  ],
  [
    /Missing X server|cannot open display|platform failed to initialize/i,
    "It cannot reach the display. Set browser.headless: true in config.yaml, or correct DISPLAY.",
  ],
  [
    /error while loading shared libraries/i,
    "A system library is missing. Install the browser from your system's packages, which bring what it needs.",
  ],
  [
    /snap/i,
    "A snap cannot use hidden folders. Set TABWARDEN_HOME to a folder whose name has no leading dot, or install a browser that is not a snap.",
  ],
];

export function startFailure(executable: string, output: string, timedOut: boolean): Failure {
  const [pattern, mend] = MENDS.find(([sign]) => sign.test(output)) ?? [
    undefined,
    "Run tabwarden doctor, or set TABWARDEN_BROWSER to another browser.",
  ];
  const lines = output.split("\n").filter((line) => line.trim());
  const said = lines.find((line) => pattern?.test(line)) ?? lines.at(-1);
  const what = timedOut ? `did not answer within ${START_MS / 1000} s` : "did not start";
  return new Failure(
    "unsupported",
    `the browser ${executable} ${what}. ${mend}`,
    said ? [`it said: ${tail(clip(squash(said), 400))}`] : [],
  );
}

/** The browser leads a process group, so that helpers which outlive a crash can be ended with it. */
export function killAll(child: ChildProcess): void {
  try {
    if (process.platform === "win32" || !child.pid) child.kill("SIGKILL");
    else process.kill(-child.pid, "SIGKILL");
  } catch {
    // None is left.
  }
}

export async function launch(folder: string, settings: LaunchSettings): Promise<BrowserProcess> {
  const executable = findBrowser(settings.executable);
  const mode = displayMode(settings.headless);
  await prepareProfile(folder);
  const display = mode === "xvfb" ? await startXvfb(folder) : undefined;
  // The browser exits when its pipe closes, so it never outlives the daemon.
  const child = spawn(executable, browserSwitches(folder, mode, settings.args), {
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    env: { ...process.env, ...display?.env },
    detached: process.platform !== "win32",
  });
  let output = "";
  child.stderr?.on("data", (chunk) => {
    if (output.length < 16_000) output += chunk;
  });
  const connection = new Connection(pipeTransport(child.stdio[3] as Writable, child.stdio[4] as Readable));
  const exited = new Promise<void>((resolve) => {
    child.once("exit", () => resolve());
    child.on("error", (error) => {
      output += error.message;
      resolve();
    });
  }).then(() => {
    killAll(child);
    connection.close();
    display?.close();
  });
  const stop = async (): Promise<void> => {
    connection.leaving = true;
    connection.browser.send("Browser.close").catch(ignore);
    if ((await within(exited, STOP_MS)) === LATE) killAll(child);
    await exited;
  };

  const version = await within(connection.browser.send("Browser.getVersion").catch(ignore), START_MS);
  if (version && version !== LATE && child.pid)
    return { connection, pid: child.pid, product: version.product, mode, exited, stop };
  if (version === LATE || (await within(exited, 1000)) === LATE) killAll(child);
  await within(
    new Promise((resolve) => (child.stderr?.closed ? resolve(0) : child.stderr?.once("close", resolve))),
    1000,
  );
  throw startFailure(executable, output, version === LATE);
}
