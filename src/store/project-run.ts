// A project's state, its schedule's receipt and its checks, beside its other records.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Home } from "./home.js";
import { Journal } from "./journal.js";
import { projectId } from "./project-records.js";
import { VersionedFile } from "./versioned.js";

export const OUTCOMES = ["done", "failed", "cancelled"] as const;

const text = z.string().nullable();
const run = z.object({
  root: z.string(),
  state: z.enum(["running", "paused", "ended"]),
  startedAt: text,
  changedAt: z.string(),
  outcome: z.enum(OUTCOMES).nullable(),
});
const receipt = z.object({
  id: z.string(),
  every: z.literal("15m"),
  timezone: z.string(),
  projectId: z.string(),
  nextRun: z.iso.datetime(),
});
const check = z.object({
  time: z.string(),
  trigger: z.string(),
  branch: z.enum(["scheduled", "events"]),
  tabCount: z.int(),
  limit: z.int(),
  conflicts: z.array(z.string()),
  blocker: text,
  recovery: text,
  result: z.enum(["clear", "blocked"]),
  nextAction: z.string(),
  ownerNeeded: z.boolean(),
});

export type Run = z.infer<typeof run>;
export type Check = z.infer<typeof check>;
type Receipt = z.infer<typeof receipt>;

function runFile(folder: string): VersionedFile<Run> {
  return new VersionedFile(join(folder, "project.json"), 1, run);
}

export class RunFiles {
  readonly id: string;
  readonly checks: Journal<Check>;
  readonly #folder: string;
  readonly #receipt: VersionedFile<Receipt>;

  constructor(home: Home, root: string) {
    this.id = projectId(root);
    this.#folder = join(home.folder("projects"), this.id);
    this.checks = new Journal(join(this.#folder, "checks.jsonl"), check);
    this.#receipt = new VersionedFile(join(this.#folder, "schedule.json"), 1, receipt, { expendable: true });
  }

  readRun(): Run | undefined {
    return runFile(this.#folder).read();
  }

  writeRun(value: Run): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    runFile(this.#folder).write(value);
  }

  readReceipt(): Receipt | undefined {
    return this.#receipt.read();
  }

  writeReceipt(value: Receipt | undefined): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    if (value) this.#receipt.write(value);
    else rmSync(this.#receipt.path, { force: true });
  }
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The roots of the projects that have run, or that are in that state. A damaged record is reported to its own agents. */
export function knownProjects(home: Home, state?: Run["state"]): string[] {
  const folder = home.folder("projects");
  return (unlessUnreadable(() => readdirSync(folder)) ?? []).flatMap((id) => {
    const stored = unlessUnreadable(() => runFile(join(folder, id)).read());
    return stored && stored.state === (state ?? stored.state) ? [stored.root] : [];
  });
}
