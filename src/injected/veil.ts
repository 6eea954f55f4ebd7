// Keeping secrets and passwords blacked out while a guest watches. Unlike a screenshot's covers, the veil stays between
// pictures, so that nothing flickers. While one is taken, it is renewed before every frame that the document draws.
import { setBounded } from "../core/bounded.js";
import { BLACK, drawn, rangesOf, styleFor } from "./covers.js";
import { allRoots, parentOf } from "./dom.js";
import { holdsSecret } from "./owner-input.js";
import { ownerOf } from "./registry.js";
import { hiddenTexts } from "./screening.js";
import { trueValue } from "./world.js";

const NAME = "tabwarden-veil";
const LOOKS = { black: BLACK, gone: { opacity: 0 }, flat: { textShadow: "none" } };
/** If the daemon never asks for it, the page must not stay veiled, nor be watched frame by frame. */
const LAPSES_AFTER_MS = 60_000;
const LONGEST_SITTING_MS = 10_000;
const MAX_RENEWALS = 100;
const MAX_PASSWORDS = 50;
/** A shorter one would black out ordinary words. */
const MIN_PASSWORD = 4;

type Look = keyof typeof LOOKS;

export interface Sitting {
  /** All that the document drew at any moment of it. */
  texts: string[];
  /** The veil was in place throughout. */
  held: boolean;
}

let secrets: string[] = [];
let frames: string[] = [];
/** The daemon knows of secrets, so it needs the document's texts. */
let wantsTexts = false;
/** "Show password" may put another element in the field's place. */
const passwords = new Map<Element, string>();
const worn = new Map<Element, { look: Look; animation: Animation }>();
let sheet: CSSStyleSheet | undefined;
let lapse: ReturnType<typeof setTimeout> | undefined;
let sitting: { texts: Set<string>; held: boolean; stop(): void } | undefined;

function dress(wanted: ReadonlyMap<Element, Look>): void {
  for (const [element, { look, animation }] of worn) {
    if (wanted.get(element) === look && animation.playState === "paused") continue;
    animation.cancel();
    worn.delete(element);
  }
  for (const [element, look] of wanted) {
    if (worn.has(element)) continue;
    const animation = element.animate([LOOKS[look], LOOKS[look]], LAPSES_AFTER_MS);
    animation.pause();
    worn.set(element, { look, animation });
  }
}

function highlight(ranges: readonly Range[], roots: readonly (Document | ShadowRoot)[]): void {
  if (ranges.length === 0 && !sheet) return;
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(styleFor(NAME));
  }
  for (const root of roots)
    if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  CSS.highlights.set(NAME, Object.assign(new Highlight(...ranges), { priority: 1e9 }));
}

/** An important style outranks an animation. */
function isWorn([element, look]: [Element, Look]): boolean {
  const { filter, backgroundColor, opacity, textShadow } = getComputedStyle(element);
  if (look === "black") return filter === BLACK.filter && backgroundColor === "rgb(0, 0, 0)";
  return look === "gone" ? opacity === "0" : textShadow === "none";
}

function renew(): Sitting {
  const roots = allRoots();
  const fields = roots.flatMap((root) => [...root.querySelectorAll("input")]).filter(holdsSecret);
  for (const field of fields) if (trueValue(field)) setBounded(passwords, field, trueValue(field), MAX_PASSWORDS);
  const typed = [...passwords.values()].filter(({ length }) => length >= MIN_PASSWORD);
  const covered = [...secrets, ...hiddenTexts(), ...typed];
  const all = wantsTexts || covered.length > 0 ? drawn() : { text: "", nodes: [], others: [] };
  const ranges = rangesOf(all, covered);
  const wanted = new Map<Element, Look>();
  for (const holder of ranges.flatMap(({ startContainer }) => parentOf(startContainer) ?? []))
    wanted.set(holder, holder instanceof SVGElement ? "gone" : "flat");
  const showing = all.others.filter(
    ([element, own]) => holdsSecret(element) || covered.some((one) => own.includes(one)),
  );
  for (const element of [...fields, ...showing.map(([one]) => one), ...frames.flatMap((id) => ownerOf(id) ?? [])]) {
    const showsNothing = element instanceof HTMLInputElement && holdsSecret(element) && trueValue(element) === "";
    const showsDots = element instanceof HTMLInputElement && element.type === "password" && trueValue(element) !== "";
    if (element.isConnected && !showsNothing && !showsDots) wanted.set(element, "black");
  }
  highlight(ranges, roots);
  dress(wanted);
  const held = [...wanted].every(isWorn) && frames.every(ownerOf);
  return { texts: wantsTexts ? [all.text, ...all.others.map(([, own]) => own)] : [], held };
}

export function unveil(): void {
  clearTimeout(lapse);
  sitting?.stop();
  dress(new Map());
  CSS.highlights.delete(NAME);
  for (const root of sheet ? allRoots() : [])
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  sheet = undefined;
}

/** Veils `found`, which are parts of the texts that the last sitting gave, and these frames; and begins to take note. */
export function beginSitting(found: string[], frameIds: string[], withTexts: boolean): void {
  sitting?.stop();
  [secrets, frames, wantsTexts] = [found, frameIds, withTexts];
  clearTimeout(lapse);
  lapse = setTimeout(unveil, LAPSES_AFTER_MS);
  let renewals = 0;
  const note = (): void => {
    if (++renewals > MAX_RENEWALS) return void mine.stop();
    const { texts, held } = renew();
    for (const text of texts) mine.texts.add(text);
    mine.held &&= held;
    for (const root of allRoots())
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  };
  // A field's value changes without a mutation.
  const everyFrame = (): void => {
    frame = requestAnimationFrame(everyFrame);
    note();
  };
  const observer = new MutationObserver(note);
  const timer = setTimeout(() => mine.stop(), LONGEST_SITTING_MS);
  let frame = requestAnimationFrame(everyFrame);
  const mine = {
    texts: new Set<string>(),
    held: true,
    stop(): void {
      observer.disconnect();
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      sitting = undefined;
    },
  };
  sitting = mine;
  note();
}

export function endSitting(): Sitting {
  const ended = sitting;
  if (!ended) return { texts: [], held: false };
  ended.stop();
  const last = renew();
  return { texts: [...new Set([...ended.texts, ...last.texts])], held: ended.held && last.held };
}
