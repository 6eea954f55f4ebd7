import { accessSync, constants, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findBrowser } from "../browser/find.js";
import { launch } from "../browser/launch.js";
import { Failure, messageOf } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { OwnerKey } from "../owner/key.js";
import { readConfig } from "../store/config.js";
import { Counters } from "../store/counters.js";
import { Home } from "../store/home.js";
import { openTabsFile } from "../store/open-tabs.js";
import { findProject } from "../store/project.js";
import { Link } from "../wire/link.js";
import { checkExtension, checkHost, checkManifests, checkRelay } from "./extension.js";
import { type Check, checkLine, type Finding, ok, warn } from "./finding.js";
import { policyWarnings } from "./policy.js";
import { checkRemotes } from "./remote.js";
import { writeReport } from "./report.js";
import { checkSecrets } from "./secrets.js";

const OLDEST_CHROMIUM = 140;

function checkNode(): Finding {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 20 || (major === 20 && minor >= 17)) return ok(process.version);
  throw new Error(`${process.version} is too old. Install Node 20.17 or later.`);
}

function checkHome(home: Home): Finding {
  let existing = home.path;
  while (!existsSync(existing)) existing = dirname(existing);
  const stats = statSync(existing);
  try {
    if (!stats.isDirectory()) throw new Error("not a folder");
    accessSync(existing, constants.W_OK);
  } catch {
    throw new Error(`${existing} is not a folder that you can write to. Set TABWARDEN_HOME to one.`);
  }
  if (existing !== home.path) return ok(`${home.path} (the first call creates it)`);
  new Counters(home);
  openTabsFile(home).read();
  const open = process.platform !== "win32" && (stats.mode & 0o077) !== 0;
  return open ? warn(`${home.path} is open to other users. Run: chmod 700 "${home.path}"`) : ok(home.path);
}

function checkConfig(home: Home): Finding {
  readConfig(home);
  return ok(existsSync(home.file("config.yaml")) ? home.file("config.yaml") : "none; the defaults apply");
}

function checkPolicy(home: Home): Finding {
  const warnings = policyWarnings(home);
  if (warnings.length > 0) return warn(warnings.join(" "));
  return ok(existsSync(home.file("policy.yaml")) ? home.file("policy.yaml") : "none in the home; the defaults apply");
}

/** Really starts one, on a profile of its own: only that shows a missing library, sandbox or display. */
async function checkBrowser(home: Home): Promise<Finding> {
  const settings = readConfig(home).browser;
  const folder = mkdtempSync(join(tmpdir(), "tabwarden-doctor-"));
  try {
    const { product, mode, stop } = await launch(folder, settings);
    await stop();
    const detail = `${findBrowser(settings.executable)} (${product}, ${mode})`;
    if (Number(/\d+/.exec(product)?.[0]) < OLDEST_CHROMIUM)
      return warn(`${detail} is old, and may lack parts of the protocol. Update it.`);
    return process.getuid?.() === 0
      ? warn(`${detail} runs without its sandbox, because you are root. Use another user for real browsing.`)
      : ok(detail);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function checkDaemon(home: Home): Promise<Finding> {
  const link = await Link.connect(home);
  if (!link) return ok("not running; the first call starts it");
  const { pid, version } = await link.request("status", null).finally(() => link.close());
  if (version === VERSION) return ok(`process ${pid}`);
  return warn(
    `process ${pid} is version ${version}, and this command is ${VERSION}. Run tabwarden stop when no agent is at work.`,
  );
}

function checkProject(home: Home): Finding {
  const { root, noFiles } = findProject(process.cwd(), undefined, home);
  return noFiles
    ? warn(`agents started here can upload and name no files: ${noFiles}. Start them in a project's folder.`)
    : ok(root);
}

function checkOwner(home: Home): Finding {
  if (new OwnerKey(home).isSet) return ok("the owner's commands need the owner's key");
  return warn(
    "no owner's key: a confirmation at a terminal proves the owner, which does not stop an agent with a shell. Run: tabwarden key set",
  );
}

/** One that does not apply finds nothing. */
const CHECKS: Record<string, (home: Home) => Finding | undefined | Promise<Finding | undefined>> = {
  node: checkNode,
  home: checkHome,
  config: checkConfig,
  policy: checkPolicy,
  browser: checkBrowser,
  remote: checkRemotes,
  daemon: checkDaemon,
  project: checkProject,
  secrets: checkSecrets,
  owner: checkOwner,
  extension: checkExtension,
  manifest: checkManifests,
  host: checkHost,
  relay: checkRelay,
};

/** Prints each check's finding, or writes a report of them. Returns whether none failed. */
export async function runDoctor({
  json = false,
  report,
}: {
  json?: boolean;
  report?: string | true;
}): Promise<boolean> {
  const home = new Home();
  const checks: Check[] = [];
  for (const [name, check] of Object.entries(CHECKS)) {
    const blocked =
      name === "browser" && checks.some((earlier) => earlier.name === "config" && earlier.status === "fail");
    let finding: Finding | undefined;
    try {
      finding = blocked ? warn("not checked until the config is mended") : await check(home);
    } catch (error) {
      finding = {
        status: "fail",
        detail: [messageOf(error), ...(error instanceof Failure ? error.details : [])].join(" "),
      };
    }
    if (!finding) continue;
    checks.push({ name, ...finding });
    if (!json && !report) console.log(checkLine({ name, ...finding }));
  }
  const healthy = checks.every(({ status }) => status !== "fail");
  if (report) writeReport(home, checks, { ok: healthy, json, file: report === true ? undefined : report });
  else if (json) console.log(JSON.stringify({ ok: healthy, checks }));
  return healthy;
}
