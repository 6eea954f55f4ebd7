// A bug report that can be posted in public. Settings appear in shape only, and all free text is scrubbed.
import { existsSync, writeFileSync } from "node:fs";
import { release } from "node:os";
import { join } from "node:path";
import { stringify } from "yaml";
import { Failure, systemCode } from "../core/errors.js";
import { MASK } from "../core/text.js";
import { VERSION } from "../core/version.js";
import { settingsSchema } from "../owner/policy-file.js";
import { readConfig } from "../store/config.js";
import type { Home } from "../store/home.js";
import { findProject } from "../store/project.js";
import { readYaml } from "../store/yaml-file.js";
import { type Check, checkLine } from "./finding.js";
import { logTail } from "./log-tail.js";
import { scrubber } from "./scrub.js";

interface Report {
  versions: Record<string, string>;
  checks: Check[];
  settings: Record<string, unknown>;
  log: string[];
}

/** Only whether each is set is told. */
const VARIABLES = ["TABWARDEN_HOME", "TABWARDEN_BROWSER", "DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION", "CI"];
const POLICY_WORDS = ["mode", "confirm", "tools"];

/** Numbers, yeses and noes; of any text, only that it is there. */
function shapeOf(value: unknown): unknown {
  if (typeof value === "string") return MASK;
  if (Array.isArray(value)) return value.map(shapeOf);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shapeOf(inner)]));
}

function configShape(home: Home): object {
  const { browser, profiles, ...rest } = readConfig(home);
  const args = browser.args.map((one) => `${/^--?[a-z-]*/i.exec(one)?.[0]}${one.includes("=") ? `=${MASK}` : ""}`);
  // The names of headers and capabilities are the owner's own text, and a number among them may be an account's.
  const remotes = Object.values(profiles).map(({ headers, capabilities = {}, ...known }) => ({
    ...Object(shapeOf(known)),
    headers: { entries: Object.keys(headers).length },
    capabilities: { entries: Object.keys(capabilities).length },
  }));
  return {
    ...Object(shapeOf(rest)),
    browser: { ...Object(shapeOf(browser)), headless: browser.headless, args },
    profiles: remotes,
  };
}

function policyShape(path: string): object | undefined {
  if (!existsSync(path)) return undefined;
  const settings = readYaml(path, settingsSchema, { loosely: true, onUnknownKey: () => {} });
  const shape = ([key, value]: [string, unknown]): unknown[] => [
    key,
    POLICY_WORDS.includes(key) ? value : { entries: Array.isArray(value) ? value.length : 0 },
  ];
  return Object.fromEntries(Object.entries(settings).map(shape));
}

function orBroken(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return "cannot be read; see the checks";
  }
}

function buildReport(home: Home, checks: Check[]): Report {
  const scrub = scrubber(home);
  const inProject = (path: string): unknown =>
    orBroken(() => policyShape(join(findProject(process.cwd(), undefined, home).root, path)));
  const browser = checks.find(({ name }) => name === "browser")?.detail ?? "";
  return {
    versions: {
      tabwarden: VERSION,
      node: process.version,
      // The rest of a kernel's release may name its owner.
      system: `${process.platform} ${/^[\d.]*/.exec(release())?.[0]} ${process.arch}`,
      browser: /\((\w+\/[\d.]+), /.exec(browser)?.[1] ?? "unknown",
    },
    checks: checks.map((check) => ({ ...check, detail: scrub(check.detail) })),
    settings: {
      variables: VARIABLES.filter((name) => process.env[name]),
      config: orBroken(() => configShape(home)),
      policy: orBroken(() => policyShape(home.file("policy.yaml"))),
      project_policy: inProject(".tabwarden/policy.yaml"),
      aiwg_policy: inProject(".aiwg/browser-allowlist.yaml"),
    },
    log: logTail(home, scrub),
  };
}

function reportText({ versions, checks, settings, log }: Report): string {
  const block = (title: string, body: string): string => `## ${title}\n\n\`\`\`\n${body.trimEnd()}\n\`\`\``;
  return `${[
    "# tabwarden bug report",
    "What I did, what I expected, and what happened:\n\n(write it here)",
    block("Versions", stringify(versions)),
    block("Checks", checks.map(checkLine).join("\n")),
    block("Settings (times in ms, sizes in bytes)", stringify(settings)),
    block("The end of daemon.log", log.join("\n") || "empty"),
  ].join("\n\n")}\n`;
}

/** Without a file, to standard output. */
export function writeReport(
  home: Home,
  checks: Check[],
  { ok, json, file }: { ok: boolean; json: boolean; file?: string | undefined },
): void {
  const report = buildReport(home, checks);
  const text = json ? `${JSON.stringify({ ok, ...report })}\n` : reportText(report);
  try {
    if (file === undefined) process.stdout.write(text);
    else writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    const problem = systemCode(error) === "EEXIST" ? "exists already" : `cannot be written (${systemCode(error)})`;
    throw new Failure("bad_input", `${file} ${problem}. No report was written. Name another file.`);
  }
  console.error(
    `note: ${file === undefined ? "private details are masked" : `wrote ${file}`}. Read it before you share it.`,
  );
}
