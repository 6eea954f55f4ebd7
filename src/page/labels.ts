// Finding a field by the label that a person sees, in whichever frame it is.
import type { Held } from "../injected/protocol.js";
import { ifGone, type PageDocument } from "./document.js";
import type { Visit } from "./visit.js";

export interface Hits {
  total: number;
  found: { document: PageDocument; held: Held & { group?: boolean } }[];
}

/** `near` has the fields whose labels are nearly the one asked for. */
export async function byLabel(visit: Visit, label: string): Promise<Hits & { near: Hits["found"]; misspelt: boolean }> {
  const documents = visit.page.seen.documents.filter(({ stalled }) => !stalled);
  const answers = documents.map(async (document) => {
    const matches = await visit.ask(document, "searchLabel", label).catch(ifGone);
    return matches ? [{ ...matches, document }] : [];
  });
  const all = (await Promise.all(answers)).flat();
  const best = all.filter(({ tier }) => all.every((other) => tier <= other.tier));
  return {
    total: best.reduce((sum, { total }) => sum + total, 0),
    found: best.flatMap(({ document, found }) => found.map((held) => ({ document, held }))),
    near: best.flatMap(({ document, near }) => near.map((held) => ({ document, held }))),
    misspelt: best.some(({ misspelt }) => misspelt),
  };
}
