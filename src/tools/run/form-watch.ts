// Reading back the fields that a run has set, and what the page says of them.
import { type FieldState, reviewForm } from "../../page/form-review.js";
import { locate } from "../../page/locate.js";
import type { Visit } from "../../page/visit.js";

export interface Reading {
  /** The fields of the form that was filled; after a navigation, those of the new page. */
  fields: FieldState[];
  /** Those that were set, and now hold something else. */
  reset: FieldState[];
  /** How many hold what they were set to. */
  held: number;
}

export function hasRemark({ message, required, empty }: FieldState): boolean {
  return message !== undefined || (required && empty);
}

function keyOf({ label, asked, value }: FieldState): string {
  return JSON.stringify([label, asked, value]);
}

export class FormWatch {
  /** Differences that are not news: from before the run, or already told. */
  readonly #known = new Set<string>();
  #begun = false;

  /** Call before each fill. */
  async begin(visit: Visit): Promise<void> {
    const { page } = visit;
    if (!this.#begun && page.seen.documents.some((document) => page.asked.in(document).length > 0))
      await this.read(visit);
    this.#begun = true;
  }

  async read(visit: Visit): Promise<Reading> {
    const all = await reviewForm(visit);
    const set = all.filter(({ asked }) => asked !== undefined);
    const reset = set.filter((field) => field.differs && !this.#known.has(keyOf(field)));
    this.#known.clear();
    for (const field of set) if (field.differs) this.#known.add(keyOf(field));
    return { fields: await this.#ownForm(visit, all, set), reset, held: set.filter(({ differs }) => !differs).length };
  }

  /** A newsletter box in the footer, with its required field, is no concern of the run. */
  async #ownForm(visit: Visit, all: FieldState[], set: readonly FieldState[]): Promise<FieldState[]> {
    const last = set.findLast(({ ref }) => ref > 0);
    if (!last || !all.some((field) => hasRemark(field) && field.asked === undefined)) return all;
    const near = await reviewForm(visit, await locate(visit, `e${last.ref}`, "fill"));
    return all.filter((field) => field.asked !== undefined || near.some(({ ref }) => ref === field.ref));
  }
}
