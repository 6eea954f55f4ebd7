import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Point, ScrollState } from "../injected/protocol.js";
import type { Action } from "./action.js";
import type { PageDocument } from "./document.js";
import { stopIfDisturbed } from "./give-way.js";
import { dispatch, mouse } from "./input.js";
import { formatEntry } from "./lines.js";
import { attempt, type Target, toTarget } from "./locate.js";
import { reach } from "./pointer.js";
import type { Visit } from "./visit.js";

export type Edge = "top" | "bottom" | "left" | "right" | "start" | "end";

export interface ScrollOptions {
  by?: number | undefined;
  to?: Edge | undefined;
  untilText?: string | undefined;
}

/** A step leaves some of the last view in sight, so that a virtualised list skips no row. */
const STEP_SHARE = 0.85;
const SEARCH_MS = 25_000;

async function findScroller(visit: Visit, document: PageDocument, handle: number | null): Promise<Target> {
  const held = await visit.ask(document, "scroller", handle);
  const inner = held.line.frame && visit.page.frames.readable(held.line.frame);
  if (inner) return findScroller(visit, inner, null);
  if (!held.isPage) return toTarget(visit, document, held);
  return { document, ...held, mention: document.frame.parent ? "the frame" : "the page" };
}

function axisOf({ range }: ScrollState, { to }: ScrollOptions): keyof Point {
  if (to && to !== "start" && to !== "end") return to === "left" || to === "right" ? "x" : "y";
  return range.y <= 1 && range.x > 1 ? "x" : "y";
}

function directionOf({ to, by = 0 }: ScrollOptions): number {
  return to === "top" || to === "left" || to === "start" || by < 0 ? -1 : 1;
}

/** How far the scroller can still go, signed like the direction. */
function room(state: ScrollState, axis: keyof Point, direction: number): number {
  const position = Math.abs(state.position[axis]);
  return direction < 0 ? -position : Math.max(0, state.range[axis] - position);
}

async function wheel(action: Action, { document, handle }: Target, from: Point, by: Point): Promise<void> {
  const { visit } = action;
  // A frame's scroller is moved by script: its place in the tab's viewport may be out of the pointer's reach.
  const point = document.frame.parent ? null : await visit.ask(document, "wheelPoint", handle);
  action.touch();
  stopIfDisturbed(visit);
  if (point) await dispatch(visit, () => [mouse(visit, { type: "mouseWheel", ...point, deltaX: by.x, deltaY: by.y })]);
  await visit.ask(document, "finishScroll", handle, from, by, point !== null);
  await action.settle();
}

/** A grid, map or canvas may move its content by itself, with no position to read: it has ended when nothing changes. */
async function turnWheel(action: Action, target: Target, { by, to, untilText }: ScrollOptions): Promise<void> {
  const { visit } = action;
  const { document } = target;
  const point = await attempt(visit, `${target.mention} cannot be scrolled`, (lastTry) =>
    reach(visit, target, { enabled: false, guard: false, lastTry }),
  );
  const { height } = await visit.ask(document, "box", target.handle);
  const distance = by ?? directionOf({ to }) * Math.round(height * STEP_SHARE);
  const delta = to === "left" || to === "right" ? { deltaX: distance, deltaY: 0 } : { deltaX: 0, deltaY: distance };
  action.begin(`turned the wheel over ${target.mention}`, target);
  action.start.needsFrame = true;
  const end = performance.now() + SEARCH_MS;
  for (let moved = true; moved && performance.now() < end; ) {
    if (untilText !== undefined && (await visit.ask(document, "showText", untilText, false)))
      return void action.did.push(`found ${quote(clip(untilText, 100))}`);
    const stirs = await visit.ask(document, "stirs");
    action.touch();
    await dispatch(visit, () => [mouse(visit, { type: "mouseWheel", ...point, ...delta })]);
    await action.settle();
    if (untilText === undefined && to === undefined) return;
    moved = (await visit.ask(document, "stirs")) !== stirs;
  }
  if (untilText !== undefined)
    throw new Failure(
      "not_found",
      `${quote(clip(untilText, 100))} did not appear. Check its spelling, or scroll again.`,
    );
}

export async function scroll(action: Action, target: Target | undefined, options: ScrollOptions): Promise<void> {
  const { visit } = action;
  const { by, to, untilText } = options;
  if (target && (await visit.ask(target.document, "scrollsByItself", target.handle)))
    return turnWheel(action, target, options);
  const inFrame = target?.line.frame ? visit.page.frames.readable(target.line.frame) : undefined;
  const scroller = await findScroller(
    visit,
    inFrame ?? target?.document ?? (await visit.mainDocument()),
    inFrame ? null : (target?.handle ?? null),
  );
  const { document, handle } = scroller;
  const first = await visit.ask(document, "scrollState", handle);
  const axis = axisOf(first, options);
  const direction = directionOf(options);
  await visit.ask(document, "rememberView");
  action.begin(`scrolled ${scroller.mention}`, scroller);
  action.start.needsFrame = true;
  action.otherwise = async () =>
    (await visit.ask(document, "newlyInView")).map((entry) => formatEntry(visit.page, document, entry));

  const end = performance.now() + SEARCH_MS;
  const isShown = async (): Promise<boolean> =>
    untilText !== undefined && visit.ask(document, "showText", untilText, true);
  let state = first;
  let found = await isShown();
  while (!found) {
    const available = room(state, axis, direction);
    const step = to && !untilText ? available : (by ?? direction * Math.round(state.viewport[axis] * STEP_SHARE));
    const distance = direction * Math.min(Math.abs(step), Math.abs(available));
    if (Math.abs(distance) < 1) break;
    await wheel(action, scroller, state.position, { x: 0, y: 0, [axis]: distance });
    state = await visit.ask(document, "scrollState", handle);
    found = await isShown();
    if (!untilText || performance.now() > end) break;
  }
  action.touch();
  await action.settle();
  state = await visit.ask(document, "scrollState", handle);
  action.counts.always = state.position[axis] !== first.position[axis];

  const atEnd = Math.abs(room(state, axis, direction)) <= 1;
  const edge = direction > 0 ? "end" : "start";
  action.did[0] += ` to ${state.position[axis]} of ${state.range[axis]} px; ${atEnd ? `${edge} reached` : `more ${axis === "x" ? "beside" : direction > 0 ? "below" : "above"}`}`;
  if (untilText === undefined) return;
  const text = quote(clip(untilText, 100));
  if (found) return void action.did.push(`found ${text}`);
  if (atEnd)
    throw new Failure(
      "not_found",
      `${text} did not appear before the ${edge}. Check its spelling, or scroll the other way.`,
    );
  throw new Failure(
    "timeout",
    `${text} did not appear in ${SEARCH_MS / 1000} s of scrolling. Call again to go on from here.`,
  );
}
