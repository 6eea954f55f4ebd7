// Which element a wheel should turn, and where it stands.
import { closest, elementAt, intersection, matches, viewportRect } from "./dom.js";
import { hold } from "./handles.js";
import { currentTree, nodeFor } from "./observation.js";
import type { Held, Point, ScrollState } from "./protocol.js";
import { firstPaint } from "./reach.js";
import { nextFrame } from "./waits.js";

function page(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function isScroller(element: Element): boolean {
  const { x, y } = scrollState(element).range;
  if (element === page()) return y > 1 && getComputedStyle(element).overflowY !== "hidden";
  return Math.max(x, y) > 1 && /auto|scroll/.test(getComputedStyle(element).overflow) && !matches(element, "html");
}

function shownPart(element: Element): DOMRect | undefined {
  return element === page() ? viewportRect() : intersection(element.getBoundingClientRect(), viewportRect());
}

function area(element: Element): number {
  const shown = shownPart(element);
  return shown ? shown.width * shown.height : 0;
}

/** The scroller nearest to an element or, with none given, the page or else its largest scroller. */
export function scrollerFor(element: Element | undefined): Held & { isPage: boolean } {
  const largest = (): Element | undefined =>
    [...currentTree().nodes.values()]
      .filter(({ scrollable, role }) => scrollable || role === "iframe")
      .map(({ source }) => source as Element)
      .sort((a, b) => area(b) - area(a))[0];
  const middle = elementAt({ x: innerWidth / 2, y: innerHeight / 2 });
  const inDialog = middle?.closest("dialog, [role=dialog]") ? closest(middle, isScroller) : undefined;
  const scroller =
    (element ? closest(element, isScroller) : (inDialog ?? (isScroller(page()) ? page() : largest()))) ?? page();
  const isPage = scroller === page();
  return { ...hold(isPage ? { ...currentTree().root, source: scroller, children: [] } : nodeFor(scroller)), isPage };
}

/** Whether the browser has nothing to scroll here, so that only the page's own wheel handler can. */
export function scrollsByItself(element: Element): boolean {
  const holdsScroller = [...currentTree().nodes.values()].some(
    ({ scrollable, source }) => scrollable && element.contains(source),
  );
  if (holdsScroller || element.localName === "iframe") return false;
  const scroller = closest(element, isScroller);
  const clips = element.localName === "canvas" || /hidden|clip/.test(getComputedStyle(element).overflowY);
  return scroller === undefined || (scroller === page() && clips && element !== document.body);
}

export function scrollState(scroller: Element): ScrollState {
  return {
    position: { x: Math.round(scroller.scrollLeft), y: Math.round(scroller.scrollTop) },
    range: { x: scroller.scrollWidth - scroller.clientWidth, y: scroller.scrollHeight - scroller.clientHeight },
    viewport: { x: scroller.clientWidth, y: scroller.clientHeight },
  };
}

/** A point at which the wheel turns this scroller, and not one within it. */
export async function wheelPoint(scroller: Element): Promise<Point | null> {
  await firstPaint();
  if (!shownPart(scroller)) {
    scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
    await nextFrame();
  }
  const shown = shownPart(scroller) ?? viewportRect();
  const points = [0.5, 0.1, 0.9, 0.01].map((share) => ({
    x: shown.x + shown.width * share,
    y: shown.y + shown.height / 2,
  }));
  const turns = (hit: Element | null): boolean =>
    hit?.localName !== "iframe" && (closest(hit, isScroller) ?? page()) === scroller;
  return points.find((point) => turns(elementAt(point))) ?? null;
}

/** Waits until a wheel's scroll has arrived and stopped. With no wheel, or one that was lost, it scrolls by script. */
export async function finishScroll(scroller: Element, from: Point, by: Point, wheeled: boolean): Promise<void> {
  const place = (): string => JSON.stringify(scrollState(scroller).position);
  let last = JSON.stringify(from);
  let moved = false;
  for (let frames = 0; wheeled && frames < 60; frames++) {
    await nextFrame();
    const now = place();
    if (now === last && (moved || frames >= 4)) break;
    moved ||= now !== last;
    last = now;
  }
  if (!moved) scroller.scrollBy({ left: by.x, top: by.y, behavior: "instant" });
}
