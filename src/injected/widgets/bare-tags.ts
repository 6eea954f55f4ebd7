// Tags with no role and no cross look like any text. They are known once typing has been seen to make one.
import { holds, parentOf } from "../dom.js";
import { ancestors, shows, textOf, within } from "./looks.js";

/** By the entry that makes them: where its tags are, and what they look like. */
const known = new WeakMap<Element, { box: Element; look: string }>();

function lookOf(tag: Element): string {
  return [tag, parentOf(tag)].map((part) => `${part?.localName}.${part?.classList[0]}`).join(" ");
}

/** Takes an element near the entry, which says this text and has only now appeared, for one of its tags. */
export function learnTag(entry: Element, text: string, shownBefore: WeakSet<Element> | undefined): void {
  const isTag = (part: Element): boolean => !shownBefore?.has(part) && shows(part) && textOf(part) === text;
  for (const box of ancestors(entry, 3)) {
    // The innermost, since a holder of one tag says the same.
    const tag = within(box).findLast((part) => !holds(part, entry) && isTag(part));
    if (tag) return void known.set(entry, { box, look: lookOf(tag) });
  }
}

export function bareTagsOf(entry: Element): string[] | undefined {
  const { box, look } = known.get(entry) ?? {};
  return box && within(box).flatMap((part) => (lookOf(part) === look && shows(part) && textOf(part)) || []);
}
