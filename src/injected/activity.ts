// Watches the document change, and tells what an action caused from what the page does by itself.
import { closest, isElement, matches, selfAndAncestors } from "./dom.js";
import { askHook } from "./hook-channel.js";
import { nextFrame, nextTask, pause } from "./waits.js";
import { rememberPassword } from "./world.js";

const RESTLESS_AFTER = 2;
const RESTLESS_FOR_MS = 3000;
const MOVING_PROPERTY =
  /^(opacity|visibility|display|transform|translate|scale|top|left|right|bottom|margin|grid)|height|width/i;

/** What happened between two observations. */
export class Period {
  mutated = false;
  elementsAdded = false;
  scrolled = false;
  toggledDialog = false;
  readonly title = document.title;
  /** Links with a `download` attribute that were followed. The protocol tells of one only when its server answers. */
  downloads = 0;
  /** Batches of mutations that are not the page's background activity. */
  stirs = 0;
  /** The first value of each attribute that such a batch changed. */
  readonly attributes = new Map<Element, Map<string, string | null>>();
  readonly stirredRoots = new Set<Document | ShadowRoot>();
  readonly invalid = new Set<Element>();
  readonly ambientlyEdited = new WeakSet<Node>();
  readonly ambientlyPlaced = new WeakSet<Node>();

  #scrollY = scrollY;

  constructor(readonly acting: boolean) {}

  hasScrolled(): boolean {
    return this.scrolled || this.#scrollY !== scrollY;
  }

  /** Scrolling a target into view is no effect of what is then done to it. */
  forgetScrolling(): void {
    this.scrolled = false;
    this.#scrollY = scrollY;
  }

  isAmbient(source: Node): boolean {
    if (this.ambientlyEdited.has(source) || this.ambientlyPlaced.has(source)) return true;
    return closest(source.parentElement, (ancestor) => this.ambientlyPlaced.has(ancestor)) !== undefined;
  }
}

let period = new Period(false);
let stirsSeen = 0;
let lastMutationAt = 0;
let lastQuietAt = 0;
/** Whether the page has had the frame that it may be waiting for. */
let framed = !askHook("status").observesLayout;
const restless = new WeakMap<Node, { batches: number; at: number }>();
const watched = new WeakSet<Node>();

function noteAmbient(record: MutationRecord, target: Node): void {
  period.ambientlyEdited.add(record.target);
  for (const element of [...selfAndAncestors(isElement(target) ? target : null)].slice(0, 3))
    period.ambientlyEdited.add(element);
  for (const node of [...record.addedNodes, ...record.removedNodes]) period.ambientlyPlaced.add(node);
}

function noteStir({ target, attributeName, oldValue }: MutationRecord): void {
  period.toggledDialog ||= target instanceof HTMLDialogElement;
  if (period.stirredRoots.size < 20) period.stirredRoots.add(target.getRootNode() as Document | ShadowRoot);
  if (!period.acting || !attributeName || !isElement(target) || period.attributes.size >= 50) return;
  const known = period.attributes.get(target) ?? new Map<string, string | null>();
  if (!known.has(attributeName)) period.attributes.set(target, known.set(attributeName, oldValue));
}

/** Whether it only concerns the icon that marks the tab in a window. */
function isMarking({ target, addedNodes, removedNodes }: MutationRecord, link: Node): boolean {
  return (
    target === link || (addedNodes.length + removedNodes.length === 1 && (addedNodes[0] ?? removedNodes[0]) === link)
  );
}

function onMutations(all: MutationRecord[]): void {
  const link = (globalThis as { inWindow?: { mark: { link?: Node } } }).inWindow?.mark.link;
  const records = link ? all.filter((record) => !isMarking(record, link)) : all;
  if (records.length === 0) return;
  const { cause } = askHook("status");
  const surelyCaused = period.acting && (cause === "input" || cause === "action");
  const now = performance.now();
  let stirred = false;
  lastMutationAt = now;
  period.mutated = true;
  for (const record of records) {
    const target = record.target instanceof Text ? (record.target.parentNode ?? record.target) : record.target;
    if (record.attributeName === "type" && record.oldValue === "password") rememberPassword(target as Element);
    period.elementsAdded ||= [...record.addedNodes].some(isElement);
    const known = restless.get(target);
    const history = known && now - known.at < RESTLESS_FOR_MS ? known : { batches: 0, at: 0 };
    const ambient = !surelyCaused && (cause === "background" || history.batches >= RESTLESS_AFTER);
    if ((ambient || !period.acting) && history.at !== now)
      restless.set(target, { batches: history.batches + 1, at: now });
    if (ambient) noteAmbient(record, target);
    else noteStir(record);
    stirred ||= !ambient;
  }
  if (stirred) period.stirs++;
}

const observer = new MutationObserver(onMutations);

window.navigation?.addEventListener("navigate", ({ downloadRequest }) => {
  if (downloadRequest !== null) period.downloads++;
});

export function watch(root: Document | ShadowRoot): void {
  if (!watched.has(root)) {
    watched.add(root);
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeOldValue: true });
  }
  if (root !== document) return;
  // Adding these again restores them after `document.open()`. This world must put no listener on a node: the
  // protocol's search for listeners would hand that node's wrapper to the page.
  window.addEventListener("scroll", onScroll, { capture: true, passive: true });
  window.addEventListener("invalid", onInvalid, true);
}

function onScroll({ target }: Event): void {
  // A field with a long text scrolls back to its start when it loses the focus.
  period.scrolled ||= !(target instanceof HTMLInputElement);
}

function onInvalid({ target }: Event): void {
  if (target instanceof Element && period.invalid.size < 10) period.invalid.add(target);
}

export function currentPeriod(): Period {
  onMutations(observer.takeRecords());
  return period;
}

/** Starts a new period, and returns the permissions that the page asked for in the last. */
export function startPeriod(acting: boolean): string[] {
  period = new Period(acting);
  stirsSeen = 0;
  return askHook(acting ? "begin" : "end").prompts;
}

/** Whether a script may be moving things about at this moment. */
export function mutatedJustNow(): boolean {
  return lastMutationAt > lastQuietAt && performance.now() - lastMutationAt < 100;
}

export function movesSomething(animation: Animation): animation is Animation & { effect: KeyframeEffect } {
  const { effect } = animation;
  if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVING_PROPERTY.test(property)));
}

/** A short animation of some content: pages often show or remove things when one ends. */
function isAwaited(animation: Animation): boolean {
  if (!movesSomething(animation) || animation.effect.pseudoElement) return false;
  const { target } = animation.effect;
  const short = Number(animation.effect.getComputedTiming().endTime) <= 1000;
  const content = target?.textContent?.trim() || target?.querySelector("slot") || target instanceof HTMLSlotElement;
  return short && Boolean(content) && !(target && matches(target, "button, a, label, button *, a *"));
}

export interface Rest {
  quiet: boolean;
  /** The document's load handlers had run by then. */
  loaded: boolean;
  downloads: number;
}

/**
 * Waits, within the limit, until the timers that the action set off have ended and the DOM has followed. `hurry` takes
 * an animation to its end in place of waiting for it; the page hears of that end as usual.
 */
export async function becomeQuiet(limitMs: number, afterFrame: boolean, hurry: boolean): Promise<Rest> {
  const end = performance.now() + limitMs;
  let quiet = false;
  let animated = false;
  framed &&= !afterFrame;
  do {
    await nextTask();
    await nextTask();
    const { stirs, stirredRoots, toggledDialog } = currentPeriod();
    const { pending, observesLayout } = askHook("status");
    const awaited = (): Animation[] =>
      [...stirredRoots, ...(afterFrame ? [document] : [])].flatMap(
        (root) => root.getAnimations?.().filter(isAwaited) ?? [],
      );
    if (pending > 0) {
      await pause(4);
    } else if (stirs !== stirsSeen || !framed) {
      // Resize and intersection observers hear of a change only with the next frame, and so does a dialog's `close`.
      const needsFrame = !framed || observesLayout || toggledDialog;
      stirsSeen = stirs;
      framed = true;
      if (needsFrame) await nextFrame();
    } else if (awaited().length > 0) {
      if (hurry) for (const animation of awaited()) if (animation.playbackRate !== 0) animation.finish();
      animated = !hurry;
      framed = false;
    } else if (animated) {
      // An animation counts as finished by the clock, and its end event comes only with the next frame.
      animated = framed = false;
    } else {
      quiet = true;
      lastQuietAt = performance.now();
    }
  } while (!quiet && performance.now() < end);
  return { quiet, loaded: document.readyState === "complete", downloads: period.downloads };
}
