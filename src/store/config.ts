import { statSync } from "node:fs";
import * as z from "zod";
import { duration } from "./duration-key.js";
import type { Home } from "./home.js";
import { remoteProfiles } from "./remote-profiles.js";
import { readYaml } from "./yaml-file.js";

const BYTES: Record<string, number> = { kb: 1e3, mb: 1e6, gb: 1e9 };

const size = z.unknown().transform((value, context) => {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*([kmg]b)$/i.exec(String(value)) ?? [];
  if (amount !== undefined || String(value) === "0") return Number(amount ?? 0) * (BYTES[unit.toLowerCase()] ?? 0);
  context.addIssue("must be 0, or a size with a unit (KB, MB or GB), such as 100MB");
  return z.NEVER;
});

const REFUSED_SWITCHES: [RegExp, string][] = [
  [/remote-debugging|remote-allow-origins/i, "opens a debugging port or address, which tabwarden never does"],
  [/^\W*user-data-dir|^\W*profile-directory/i, "replaces the profile; use --profile NAME"],
  [/^\W*(no-sandbox|no-zygote|single-process)/i, "turns off the sandbox, which tabwarden does only as root"],
  [/^(?!--?[a-z])/i, "is not a switch such as --proxy-server=host:port"],
];

const browserSwitch = z.string().superRefine((value, context) => {
  const why = REFUSED_SWITCHES.find(([pattern]) => pattern.test(value))?.[1];
  if (why) context.addIssue(`(${value}) ${why}. Remove it.`);
});

const tabs = z.strictObject({
  default_max_open: z.int().min(1).default(4),
  max_total: z.int().min(1).default(20),
  idle_after: duration("30m"),
  lease_idle: duration("3m"),
  max_queue: z.int().min(0).default(100),
});

const browser = z.strictObject({
  executable: z.string().optional(),
  headless: z.literal(["auto", true, false, "xvfb"]).default("auto"),
  bar: z.boolean().default(true),
  args: z.array(browserSwitch).default([]),
  tabs: tabs.prefault({}),
});

const schema = z.strictObject({
  version: z.literal(1).default(1),
  browser: browser.prefault({}),
  wait_budget: duration("40s"),
  task_grace: duration("60s"),
  request_ttl: duration("10m"),
  unattended: z.boolean().default(false),
  elicitation: z.boolean().default(false),
  passive_read: z.boolean().default(true),
  retries: z.int().min(0).default(2),
  scheduler: z.boolean().default(true),
  dashboard: z
    .strictObject({ auto_open: z.boolean().default(true), port: z.int().min(1024).max(65_535).optional() })
    .prefault({}),
  timeline: z.strictObject({ max_size: size.prefault("100MB"), pictures: z.boolean().default(true) }).prefault({}),
  profiles: remoteProfiles,
});

export type Config = z.infer<typeof schema>;

export function readConfig(home: Home): Config {
  return readYaml(home.file("config.yaml"), schema);
}

/** The config as the file now stands. */
export class LiveConfig {
  #stamp: string;
  /** For work that no call waits on, and that so has nobody to tell of a broken file. */
  lastGood: Config;

  constructor(readonly home: Home) {
    this.#stamp = this.#currentStamp();
    this.lastGood = readConfig(home);
  }

  get(): Config {
    const stamp = this.#currentStamp();
    if (stamp !== this.#stamp) this.lastGood = readConfig(this.home);
    this.#stamp = stamp;
    return this.lastGood;
  }

  #currentStamp(): string {
    const stats = statSync(this.home.file("config.yaml"), { throwIfNoEntry: false });
    return `${stats?.mtimeMs} ${stats?.size}`;
  }
}
