// Whether the pointer can reach an element, and where.
import type { ControlFacts } from "../core/activation.js";
import { clip, quote } from "../core/text.js";
import { currentPeriod, movesSomething, mutatedJustNow } from "./activity.js";
import { CONTROL_ROLES, isDisabled, roleOf } from "./aria.js";
import { aimAt } from "./control-facts.js";
import {
  closest,
  elementAt,
  holds,
  intersection,
  isVisible,
  matches,
  parentOf,
  rectsOf,
  selfAndAncestors,
  viewportRect,
} from "./dom.js";
import { briefly, lineOf } from "./lines.js";
import { descendants, type TreeNode, wordsOf } from "./node.js";
import { nodeFor, walk } from "./observation.js";
import { openDialogs } from "./overview.js";
import type { Entry, Point } from "./protocol.js";
import { Refusal } from "./refusal.js";
import { rowsOf } from "./rows.js";
import { nextFrame } from "./waits.js";
import { labelsOf } from "./world.js";

export interface ReachOptions {
  /** Refuse a disabled element. Hovering one is fine. */
  enabled: boolean;
  /** A click follows: stop pointer events that would land elsewhere, and tell what it would set off. */
  guard: boolean;
  /** Take an element that never stops moving as it is. */
  lastTry: boolean;
}

const SPOTS = [0.5, 0.15, 0.85, 0.03, 0.97].flatMap((x) => [0.5, 0.15, 0.85].map((y) => ({ x, y })));
let painted = false;

function obstacle(message: string, entries: Entry[] = []): Refusal {
  return new Refusal("not_actionable", message, { entries, transient: true });
}

function isControl(element: Element): boolean {
  return CONTROL_ROLES.has(roleOf(element));
}

/** A diagram's label lets the pointer through to the shape of its group, which is what a person clicks by it. */
function isShapeUnder(label: Element, hit: Element): boolean {
  const group = hit.parentElement;
  const isLabel = label instanceof SVGTextContentElement && getComputedStyle(label).pointerEvents === "none";
  return isLabel && hit instanceof SVGGeometryElement && group instanceof SVGGElement && group.contains(label);
}

/** Whether a click on `hit` is a click on `element`. */
function reaches(element: Element, hit: Element | null): boolean {
  if (!hit) return false;
  if (holds(element, hit) || isShapeUnder(element, hit)) return true;
  const control = closest(hit, isControl);
  if (control) return holds(control, element) && !isControl(element);
  return labelsOf(element).some((label) => holds(label, hit));
}

function pointOn(surface: Element, element: Element): Point | undefined {
  let overInnerControl: Point | undefined;
  for (const rect of rectsOf(surface).slice(0, 5)) {
    const shown = intersection(rect, viewportRect());
    if (!shown) continue;
    for (const spot of SPOTS) {
      const point = { x: shown.x + shown.width * spot.x, y: shown.y + shown.height * spot.y };
      const hit = elementAt(point);
      if (!reaches(element, hit)) continue;
      // The middle of a row may be its Delete button.
      const inner = closest(hit, (candidate) => candidate === element || isControl(candidate));
      if (!inner || inner === element || !holds(element, inner)) return point;
      overInnerControl ??= point;
    }
  }
  return overInnerControl;
}

/** Says what lies over an element, with the controls that might dismiss it. */
export function coveredBy(hit: Element | null, element: Element): Refusal {
  if (!hit || holds(hit, element)) {
    const modal = openDialogs(walk()).find(({ source }) => !holds(source as Element, element));
    if (!modal)
      return obstacle(
        getComputedStyle(element).pointerEvents === "none"
          ? "it takes no pointer events, as a disabled control does"
          : "it lies outside the area that can be scrolled to",
      );
    return coveredBy(modal.source as Element, element);
  }
  const cover = closest(hit, (candidate) => holds(parentOf(candidate) ?? candidate, element)) ?? hit;
  const tree = walk();
  const within = (root: Element): TreeNode[] =>
    [...tree.nodes.values()].filter(({ source }) => holds(root, source instanceof Element ? source : parentOf(source)));
  const operable = (node: TreeNode): boolean => node.actionable || node.role === "iframe";
  let content = within(cover);
  if (!content.some(operable)) {
    // A bare backdrop: its dialog or banner is a sibling.
    const floaters = openDialogs(tree).flatMap((dialog) => [dialog, ...descendants(dialog)]);
    const beside = [cover.nextElementSibling, cover.previousElementSibling].filter(
      (sibling): sibling is Element => sibling !== null && getComputedStyle(sibling).position === "fixed",
    );
    content = [...content, ...(floaters.length > 0 ? floaters : beside.flatMap(within))];
  }
  const named = content.find((node) => node.label && !node.actionable) ?? tree.nodes.get(cover);
  const words = content
    .filter((node) => !node.actionable && node.children.length === 0)
    .map(wordsOf)
    .join(" ");
  const tag = `<${cover.localName}>${cover.id ? ` with id ${quote(clip(cover.id, 40))}` : ""}`;
  const saying = words ? `, which says ${quote(clip(words, 160))}` : "";
  const controls = content.filter(operable).slice(0, 8);
  return obstacle(
    `it is covered by ${named ? briefly(named) : tag}${saying}`,
    controls.map((node) => lineOf(node, 0)),
  );
}

/** A row often shows its buttons only under the pointer. */
function hidden(element: Element): Refusal {
  const row = rowsOf(element).find(isVisible);
  if (!row) return obstacle("it is not visible");
  return obstacle("it is not visible, and may show only while you hover over its row", [lineOf(nodeFor(row), 0, true)]);
}

function mayBeMoving(element: Element): boolean {
  return mutatedJustNow() || [...selfAndAncestors(element)].some((moved) => moved.getAnimations().some(movesSomething));
}

async function holdsStill(element: Element): Promise<boolean> {
  const place = (): string => JSON.stringify(element.getBoundingClientRect());
  await nextFrame();
  const before = place();
  await nextFrame();
  return place() === before;
}

/** The browser drops input that arrives before a document's first paint. */
export async function firstPaint(): Promise<void> {
  if (!painted && performance.getEntriesByType("paint").length === 0) {
    await nextFrame(1000);
    await nextFrame();
  }
  painted = true;
}

/** Scrolls the element into view if need be, and gives a point on it in this frame's viewport. */
export async function reach(
  element: Element,
  options: ReachOptions,
): Promise<Point & { scrolled: boolean; control?: ControlFacts }> {
  // A frame out of view is never painted; the daemon sees to a frame once it is in view.
  if (window === top) await firstPaint();
  // A styled checkbox hides its input and shows its label.
  const surfaces = [
    element,
    ...labelsOf(element).filter(() => matches(element, "[type=checkbox], [type=radio], [type=file]")),
  ].filter(isVisible);
  const [surface] = surfaces;
  if (!surface) throw hidden(element);
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  if (options.enabled && isDisabled(control)) throw obstacle("it is disabled");
  if (mayBeMoving(surface) && !(await holdsStill(surface)) && !options.lastTry) throw obstacle("it keeps moving");

  for (const block of [undefined, "center", "end", "start"] as const) {
    if (block) surface.scrollIntoView({ block, inline: "center", behavior: "instant" });
    // Scroll handlers run with the next frame, and may move or replace what was just scrolled to.
    if (block) await nextFrame();
    const point = surfaces.map((candidate) => pointOn(candidate, element)).find(Boolean);
    if (!point) continue;
    currentPeriod().forgetScrolling();
    const control = options.guard ? aimAt(elementAt(point) ?? element, (hit) => reaches(element, hit)) : undefined;
    return { ...point, scrolled: block !== undefined, control };
  }
  const shown = intersection(rectsOf(surface)[0] ?? new DOMRect(), viewportRect());
  throw coveredBy(shown ? elementAt({ x: shown.x + shown.width / 2, y: shown.y + shown.height / 2 }) : null, element);
}
