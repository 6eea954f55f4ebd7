// Making a profile's folder ready for a browser.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import writeFileAtomic from "write-file-atomic";
import { Failure } from "../core/errors.js";
import { readJsonObject } from "../core/json-file.js";

/** A browser whose daemon has died exits by itself, saving its cookies. It gets this long. */
const EXIT_PATIENCE_MS = 6000;

const PREFERENCES: Record<string, unknown> = {
  // A PDF becomes a file that the agent can use, and not a viewer that it cannot read.
  "plugins.always_open_pdf_externally": true,
  // No speculative requests, which no rule could gate.
  "net.network_prediction_options": 2,
  // Or session cookies, and with them most logins, are deleted whenever the last tab closes.
  "session.restore_on_startup": 1,
  credentials_enable_service: false,
  "profile.password_manager_leak_detection": false,
  "profile.default_content_setting_values.automatic_downloads": 1,
  "autofill.profile_enabled": false,
  "autofill.credit_card_enabled": false,
  "translate.enabled": false,
  "profile.exit_type": "Normal",
};

function commandLineOf(pid: number): string {
  try {
    if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8");
    return execFileSync("ps", ["-ww", "-o", "command=", "-p", String(pid)], { encoding: "utf8" });
  } catch {
    return "";
  }
}

/** The live browser that the profile's lock names. A lock from another host, or a reused process id, names none. */
export function lockHolder(folder: string): number | undefined {
  try {
    const pid = Number(readlinkSync(join(folder, "SingletonLock")).split("-").at(-1));
    return commandLineOf(pid).includes(`--user-data-dir=${folder}`) ? pid : undefined;
  } catch {
    return undefined;
  }
}

async function freeLock(folder: string): Promise<void> {
  const end = performance.now() + EXIT_PATIENCE_MS;
  for (let holder = lockHolder(folder); holder !== undefined; holder = lockHolder(folder)) {
    if (performance.now() > end) {
      if (!commandLineOf(holder).includes("--remote-debugging-pipe")) {
        throw new Failure(
          "error",
          `a browser that tabwarden did not start (process ${holder}) is using ${folder}. Close it, then try again.`,
        );
      }
      process.kill(holder, "SIGKILL");
      break;
    }
    await sleep(25);
  }
  for (const name of ["SingletonLock", "SingletonSocket", "SingletonCookie"])
    rmSync(join(folder, name), { force: true });
}

export async function prepareProfile(folder: string): Promise<void> {
  mkdirSync(join(folder, "Default"), { recursive: true, mode: 0o700 });
  await freeLock(folder);
  // Restoring the last session keeps its cookies, but its tabs have no holders and must not come back.
  for (const name of ["Sessions", "Sessions_Encrypted"])
    rmSync(join(folder, "Default", name), { recursive: true, force: true });
  const path = join(folder, "Default", "Preferences");
  const preferences = readJsonObject(path);
  for (const [name, value] of Object.entries(PREFERENCES)) {
    const keys = name.split(".");
    let group = preferences;
    for (const key of keys.slice(0, -1)) group = group[key] = Object(group[key]);
    group[keys.at(-1) as string] = value;
  }
  writeFileAtomic.sync(path, JSON.stringify(preferences), { fsync: false });
}
