// Outlining a request's target while its picture is taken. An animation does it without changing the DOM or the layout.
import { currentPeriod } from "./activity.js";
import { isVisible, selfAndAncestors } from "./dom.js";
import { nextFrame } from "./waits.js";

const OUTLINE = { outline: "4px solid #ff2d78", outlineOffset: "3px", boxShadow: "0 0 0 12px #ff2d7840" };
/** If the daemon never asks for it, the page must not stay marked. */
const LAPSES_AFTER_MS = 10_000;

const undo: (() => void)[] = [];

function bringIntoView(element: Element): void {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  // What a frame scrolls around itself could not be put back.
  if (window !== window.top || (bottom > 0 && right > 0 && top < innerHeight && left < innerWidth)) return;
  for (const outer of selfAndAncestors(element)) {
    const place = { top: outer.scrollTop, left: outer.scrollLeft, behavior: "instant" } as const;
    undo.push(() => outer.scrollTo(place));
  }
  undo.push(() => currentPeriod().forgetScrolling());
  element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}

export async function mark(target: Element): Promise<void> {
  // A file input is often hidden behind its label.
  const labels = target instanceof HTMLInputElement ? [...(target.labels ?? [])] : [];
  const element = [target, ...labels, ...selfAndAncestors(target)].find((one) => isVisible(one));
  if (!element) return;
  if (undo.length === 0) bringIntoView(element);
  const animation = element.animate([OUTLINE, OUTLINE], LAPSES_AFTER_MS);
  undo.push(() => animation.cancel());
  // A cross-site frame is pictured as it was last drawn.
  if (window !== window.top) for (let frames = 0; frames < 2; frames++) await nextFrame();
}

export function unmark(): void {
  for (const step of undo.splice(0)) step();
}
