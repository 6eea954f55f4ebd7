// Points between a frame's viewport and that of the document around it.
import { elementAt, selfAndAncestors } from "./dom.js";
import { arm } from "./guard.js";
import type { Point } from "./protocol.js";
import { coveredBy } from "./reach.js";
import { Refusal } from "./refusal.js";
import { ownerOf } from "./registry.js";

function owner(frameId: string): HTMLElement {
  const element = ownerOf(frameId);
  if (!element?.isConnected) throw new Refusal("stale_ref", "its frame has left the page");
  return element as HTMLElement;
}

function ownTransform(element: Element): DOMMatrix {
  const { transform, rotate, scale, zoom } = getComputedStyle(element);
  const matrix = new DOMMatrix().scale(Number(zoom) || 1);
  if (/^\S+deg$/.test(rotate)) matrix.rotateSelf(Number.parseFloat(rotate));
  if (scale !== "none") matrix.scaleSelf(...(scale.split(" ").slice(0, 2).map(Number) as [number, number?]));
  return matrix.multiply(new DOMMatrix(transform));
}

/** From the frame's viewport to this one. Flat transforms keep a box's centre at the centre of its bounds. */
function frameToViewport(frame: HTMLElement): DOMMatrix {
  const { a, b, c, d } = [...selfAndAncestors(frame)].reduce(
    (inner, element) => ownTransform(element).multiply(inner),
    new DOMMatrix(),
  );
  const bounds = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return new DOMMatrix([a, b, c, d, bounds.x + bounds.width / 2, bounds.y + bounds.height / 2]).translate(
    frame.clientLeft + Number.parseFloat(paddingLeft) - frame.offsetWidth / 2,
    frame.clientTop + Number.parseFloat(paddingTop) - frame.offsetHeight / 2,
  );
}

export function outOfFrame(frameId: string, inner: Point): Point {
  const { x, y } = frameToViewport(owner(frameId)).transformPoint(inner);
  return { x, y };
}

export function intoFrame(frameId: string, outer: Point): Point {
  const { x, y } = frameToViewport(owner(frameId)).inverse().transformPoint(outer);
  return { x, y };
}

/** Like `outOfFrame`, for a point that the pointer must be able to reach. `null` if it is out of view here. */
export function reachThroughFrame(frameId: string, inner: Point, guard: boolean): Point | null {
  const point = outOfFrame(frameId, inner);
  const hit = elementAt(point);
  if (!hit) return null;
  if (hit !== owner(frameId)) throw coveredBy(hit, owner(frameId));
  // Whatever reaches this document was meant for the frame.
  if (guard) arm("pointer", () => false);
  return point;
}
