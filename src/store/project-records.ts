// What the home keeps about each project, in `projects/ID/`.
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Home } from "./home.js";
import { Journal } from "./journal.js";
import { type LoanEnding, loanEnding } from "./loans.js";
import { VersionedFile } from "./versioned.js";

const text = z.string().nullable();

const checkpoint = z.object({
  at: z.string(),
  /** What it was saved before, or `asked` for one that the agent asked for. */
  trigger: z.string(),
  tab: z.string(),
  agent: z.string(),
  task: z.string(),
  title: text,
  batch: text,
  profile: z.string(),
  url: z.string(),
  findings: text,
  evidence: text,
  outcome: text,
  pending: text,
  preconditions: z.array(z.string()),
  nextAction: z.string(),
});
const overage = z.object({ at: z.string(), reason: z.string(), tab: text, count: z.int(), limit: z.int() });
const address = z.object({
  /** The hash of the whole address, of which `url` is the part that is safe to keep. */
  key: z.string(),
  url: z.string(),
  state: z.enum(["returned", "opened", "blocked", "reviewed", "cited"]),
});
const limit = z.object({ limit: z.int().min(1).nullable() });

export type Checkpoint = z.infer<typeof checkpoint>;
export type OverageRecord = z.infer<typeof overage>;
export type AddressRecord = z.infer<typeof address>;

export function projectId(root: string): string {
  return createHash("sha256").update(root).digest("hex").slice(0, 12);
}

export class ProjectRecords {
  readonly id: string;
  readonly folder: string;
  /** Kept apart from the automatic ones, which are many and would push them out. */
  readonly notedCheckpoints: Journal<Checkpoint>;
  readonly automaticCheckpoints: Journal<Checkpoint>;
  readonly overages: Journal<OverageRecord>;
  readonly loans: Journal<LoanEnding>;
  readonly addresses: Journal<AddressRecord>;
  readonly #limitFile: VersionedFile<z.infer<typeof limit>>;
  #limit: number | null;

  constructor(home: Home, root: string) {
    this.id = projectId(root);
    this.folder = join(home.folder("projects"), this.id);
    this.notedCheckpoints = new Journal(join(this.folder, "checkpoints.jsonl"), checkpoint);
    this.automaticCheckpoints = new Journal(join(this.folder, "automatic-checkpoints.jsonl"), checkpoint);
    this.overages = new Journal(join(this.folder, "overages.jsonl"), overage);
    this.loans = new Journal(join(this.folder, "loans.jsonl"), loanEnding);
    this.addresses = new Journal(join(this.folder, "urls.jsonl"), address);
    this.#limitFile = new VersionedFile(join(this.folder, "limit.json"), 1, limit);
    this.#limit = this.#limitFile.read()?.limit ?? null;
  }

  /** The owner's override of the tab limit. */
  get limit(): number | null {
    return this.#limit;
  }

  setLimit(tabs: number | null): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.#limitFile.write({ limit: tabs });
    this.#limit = tabs;
  }
}

export class AllProjectRecords {
  readonly #known = new Map<string, ProjectRecords>();

  constructor(readonly home: Home) {}

  of(root: string): ProjectRecords {
    const records = this.#known.get(root) ?? new ProjectRecords(this.home, root);
    this.#known.set(root, records);
    return records;
  }
}
