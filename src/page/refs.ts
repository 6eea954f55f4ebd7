import { setBounded } from "../core/bounded.js";
import type { Line } from "../injected/protocol.js";
import type { PageDocument } from "./document.js";

export interface RefEntry {
  document: PageDocument;
  id: number;
  role: string;
  name: string;
}

const MAX_LIVE = 100_000;
/** Refs of past documents are kept only to say what a stale one stood for. */
const MAX_PAST = 1000;

/** The refs given out for one tab. */
export class PageRefs {
  readonly #entries = new Map<number, RefEntry>();

  constructor(readonly issue: () => number) {}

  get(ref: number): RefEntry | undefined {
    return this.#entries.get(ref);
  }

  refOf(document: PageDocument, { id, role, name = "", mark }: Line): number | undefined {
    if (id === undefined) return undefined;
    const known = document.refs.get(id);
    if (known !== undefined || mark === "-") return known;
    const ref = this.issue();
    setBounded(document.refs, id, ref, MAX_LIVE);
    setBounded(this.#entries, ref, { document, id, role, name: name.slice(0, 80) }, MAX_LIVE);
    return ref;
  }

  /** Keeps the refs that were given while the debugger was last attached to the same documents. */
  inherit(earlier: PageRefs, documents: readonly PageDocument[]): void {
    const successors = new Map(documents.map((document) => [document.context.uniqueId, document]));
    for (const [ref, entry] of earlier.#entries) {
      const document = successors.get(entry.document.context.uniqueId);
      document?.refs.set(entry.id, ref);
      this.#entries.set(ref, document ? { ...entry, document } : entry);
    }
    this.prune();
  }

  prune(): void {
    const past = [...this.#entries].filter(([, { document }]) => document.gone);
    for (const [ref] of past.slice(0, -MAX_PAST)) this.#entries.delete(ref);
  }
}
