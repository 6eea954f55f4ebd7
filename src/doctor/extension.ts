// The chain from the owner's browser to the daemon, link by link.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { clip } from "../core/text.js";
import { VERSION } from "../core/version.js";
import { extensionCopies, extensionFolder, hostCopy, isCurrent, launcherPath } from "../setup/files.js";
import { faultOfHostManifest } from "../setup/host-manifest.js";
import { readSetupRecord, type SetupRecord } from "../setup/record.js";
import type { Home } from "../store/home.js";
import { readRelayToken } from "../store/relay-token.js";
import { Link } from "../wire/link.js";
import { type Finding, ok, warn } from "./finding.js";

const SETUP = "tabwarden setup extension";
const RELOAD = "reload the extension at chrome://extensions";
const HOST_MS = 20_000;
/** How the host ends when no browser started it. */
const WRONG_USE = 2;

function mend(userDataDir: string | undefined): string {
  return userDataDir ? `${SETUP} --user-data-dir "${userDataDir}"` : SETUP;
}

/** The command as it was last given. */
function again({ places }: SetupRecord): string {
  return mend(places[0]?.userDataDir);
}

/** `checkExtension` tells of a record that cannot be read. */
function recordOf(home: Home): SetupRecord | undefined {
  try {
    return readSetupRecord(home);
  } catch {
    return undefined;
  }
}

function versionIn(folder: string): string | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")).version_name;
  } catch {
    return undefined;
  }
}

export function checkExtension(home: Home): Finding {
  const record = readSetupRecord(home);
  const folder = extensionFolder(home);
  if (!record && !readRelayToken(home)) return ok(`not set up; ${SETUP} lets agents work in your everyday browser`);
  if (!record) throw new Error(`${home.file("extension.json")} is missing or damaged. Run: ${SETUP}`);
  const next = `Run ${again(record)}, then ${RELOAD}.`;
  const version = versionIn(folder);
  const copies = extensionCopies(home);
  if (version && version !== VERSION)
    return warn(`${folder} is version ${version}, and this command is ${VERSION}. ${next}`);
  if (!version || !copies.every(({ to }) => existsSync(to)))
    throw new Error(`${folder} is missing or incomplete. ${next}`);
  if (!copies.every(isCurrent)) return warn(`${folder} differs from the files of this tabwarden. ${next}`);
  return ok(`${folder} (version ${version})`);
}

export function checkManifests(home: Home): Finding | undefined {
  const places = recordOf(home)?.places;
  if (!places) return undefined;
  const faults = places.flatMap((place) => {
    const fault = faultOfHostManifest(place, launcherPath(home));
    return fault ? `${fault}. Run: ${mend(place.userDataDir)}` : [];
  });
  if (faults.length === 0) return ok(`installed for ${[...new Set(places.map(({ browser }) => browser))].join(", ")}`);
  if (faults.length < places.length) return warn(faults.join("; "));
  throw new Error(faults.join("; "));
}

/** Really starts it: only that shows that its launcher, its Node and its code all work. */
export function checkHost(home: Home): Finding | undefined {
  const record = recordOf(home);
  if (!record) return undefined;
  const launcher = launcherPath(home);
  const host = hostCopy(home);
  const next = `Run: ${again(record)}`;
  const missing = [launcher, host.to].find((path) => !existsSync(path));
  if (missing) throw new Error(`${missing} is missing. ${next}`);
  if (!readRelayToken(home)) throw new Error(`${home.file("relay.json")} is missing or damaged. ${next}`);
  const shell = process.platform === "win32";
  const options = { shell, encoding: "utf8", timeout: HOST_MS } as const;
  const { status, stderr, error } = spawnSync(shell ? `"${launcher}"` : launcher, options);
  const gone = existsSync(record.node) ? "" : `its Node, ${record.node}, is gone`;
  if (status !== WRONG_USE || !stderr.includes("started by the browser")) {
    const cause = gone || error?.message || clip(stderr.trim().replace(/\s+/g, " "), 200) || `exit status ${status}`;
    throw new Error(`${launcher} does not start the host: ${cause}. ${next}`);
  }
  if (gone) return warn(`${gone}, and the browser may not find the one on your PATH. ${next}`);
  if (!isCurrent(host)) return warn(`${host.to} is from another version of tabwarden. ${next}`);
  return ok(`${launcher} starts it with ${record.node}`);
}

export async function checkRelay(home: Home): Promise<Finding | undefined> {
  const record = recordOf(home);
  if (!record) return undefined;
  const link = await Link.connect(home);
  if (!link) return ok("not checked while no daemon runs; run tabwarden start, and then doctor again");
  const { extension, version: daemons } = await link.request("status", null).finally(() => link.close());
  if (!extension)
    return warn(
      `the extension is not connected. Open your browser, and see at chrome://extensions that ${extensionFolder(home)} is loaded and turned on.`,
    );
  const { version, product, usable } = extension;
  if (usable && version === daemons) return ok(`connected to ${product}, extension version ${version}`);
  const stop = daemons === VERSION ? "" : "tabwarden stop when no agent is at work, and ";
  const detail = `the extension in ${product} is version ${version}, and the daemon ${daemons}`;
  const next = `Run ${stop}${again(record)}, then ${RELOAD}.`;
  if (usable) return warn(`${detail}. ${next}`);
  throw new Error(`${detail}, which speaks another protocol. ${next}`);
}
