// How far each of a project's addresses has got, from returned by a search to cited.
import { createHash } from "node:crypto";
import { setBounded } from "../../core/bounded.js";
import { Failure } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import type { AddressRecord } from "../../store/project-records.js";
import { advance, isCitable, type UrlState } from "../../tabs/url-states.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { safeUrl } from "./checkpoints.js";

const MAX_ADDRESSES = 5000;
/** Any other is read again from its journal. */
const MAX_PROJECTS_IN_MEMORY = 50;

/** A fragment is a place within one page, unless it is a route. */
function keyOf(url: string): string {
  return createHash("sha256")
    .update(url.replace(/#(?![/!]).*/, ""))
    .digest("hex")
    .slice(0, 24);
}

export class Addresses {
  readonly #projects = new Map<string, Map<string, AddressRecord>>();

  constructor(readonly parts: Parts) {}

  list(project: string): { url: string; state: UrlState }[] {
    return [...this.#of(project).values()].map(({ url, state }) => ({ url, state }));
  }

  stateOf(project: string, url: string): UrlState | undefined {
    return this.#of(project).get(keyOf(url))?.state;
  }

  note(task: Task, url: string, seen: UrlState): void {
    if (!url.startsWith("http")) return;
    const known = this.#of(task.project);
    const key = keyOf(url);
    const state = advance(known.get(key)?.state, seen);
    if (state === known.get(key)?.state) return;
    const record = { key, state, url: safeUrl({ task, url }) };
    setBounded(known, key, record, MAX_ADDRESSES);
    this.parts.records.of(task.project).addresses.append(record);
  }

  cite(task: Task, url: string): void {
    const state = this.stateOf(task.project, url);
    if (!isCitable(state)) {
      throw new Failure(
        "policy",
        `${clip(url, 300)} was never reviewed (it is ${state ?? "unknown here"}), so it was not cited. Read it first with browser_read or browser_snapshot.`,
      );
    }
    this.note(task, url, "cited");
  }

  #of(project: string): Map<string, AddressRecord> {
    let known = this.#projects.get(project);
    if (!known) {
      known = new Map();
      for (const record of this.parts.records.of(project).addresses.read())
        setBounded(known, record.key, record, MAX_ADDRESSES);
    }
    setBounded(this.#projects, project, known, MAX_PROJECTS_IN_MEMORY);
    return known;
  }
}
