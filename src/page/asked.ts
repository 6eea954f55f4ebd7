// What each field was asked to hold, so that a review can tell when the page holds something else.
import { setBounded } from "../core/bounded.js";
import type { PageDocument } from "./document.js";

export interface Asked {
  /** The engine's number for the element, and its name, which finds the one that replaces it. */
  id: number | undefined;
  name: string;
  value: string;
  /** What the field held when that was accepted: the same thing, in the page's own spelling. */
  accepted?: string;
}

const MAX_FIELDS = 1000;

export class AskedValues {
  readonly #byDocument = new WeakMap<PageDocument, Map<number | string, Asked>>();

  note(document: PageDocument, asked: Asked): void {
    const all = this.#byDocument.get(document) ?? new Map<number | string, Asked>();
    this.#byDocument.set(document, all);
    all.delete(asked.id ?? asked.name);
    setBounded(all, asked.id ?? asked.name, asked, MAX_FIELDS);
  }

  /** The oldest first. */
  in(document: PageDocument): Asked[] {
    return [...(this.#byDocument.get(document)?.values() ?? [])];
  }
}
