// Clicking and hovering, once the target is known to be within the pointer's reach.
import type { Point } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { DocumentGone, EngineRefusal, ifGone, type PageDocument } from "./document.js";
import { type ClickOptions, clickAt, dispatch, mouse } from "./input.js";
import { attempt, type Target } from "./locate.js";
import type { Visit } from "./visit.js";

/** A document and those around it, out to the main frame's. */
export function outwards(document: PageDocument): PageDocument[] {
  const { parent } = document.frame;
  if (!parent) return [document];
  if (!parent.document) throw new DocumentGone();
  return [document, ...outwards(parent.document)];
}

function passing(message: string, { document }: Target): EngineRefusal {
  return new EngineRefusal({ code: "not_actionable", message, entries: [], transient: true }, document);
}

/** The browser routes input to cross-site frames by where they were last drawn, so they must be drawn again. */
async function redraw(visit: Visit, chain: readonly PageDocument[]): Promise<void> {
  for (let frames = 0; frames < 2; frames++)
    await Promise.all(chain.map((document) => visit.ask(document, "nextFrame")));
}

async function throughFrames(
  visit: Visit,
  chain: readonly PageDocument[],
  inner: Point,
  guard: boolean,
): Promise<Point | null> {
  const [document, parent] = chain;
  if (!document || !parent) return inner;
  const point = await visit.ask(parent, "reachThroughFrame", document.frame.id, inner, guard);
  return point && throughFrames(visit, chain.slice(1), point, guard);
}

function offsetOf(inner: Point, outer: Point): string {
  return `${Math.round(outer.x - inner.x)},${Math.round(outer.y - inner.y)}`;
}

export interface Reach {
  enabled: boolean;
  guard: boolean;
  lastTry: boolean;
}

/** A point in the tab's viewport at which the pointer meets the target. Throws the engine's refusal if there is none. */
export async function reach(visit: Visit, target: Target, options: Reach): Promise<Point> {
  const { document, handle } = target;
  if (target.point) {
    await visit.ask(await visit.mainDocument(), "firstPaint");
    return target.point;
  }
  const chain = outwards(document);
  const inner = await visit.ask(document, "reach", handle, options);
  if (chain.length === 1) return { x: inner.x, y: inner.y };
  const point = await throughFrames(visit, chain, inner, options.guard).catch((error: unknown) => {
    if (error instanceof EngineRefusal) return null;
    throw error;
  });
  if (point && !inner.scrolled && document.drawnAt === offsetOf(inner, point)) return point;
  if (!point) await visit.ask(document, "center", handle);
  await visit.ask(await visit.mainDocument(), "firstPaint");
  await redraw(visit, chain);
  const settled = await visit.ask(document, "reach", handle, options);
  const centered = await throughFrames(visit, chain, settled, options.guard);
  if (!centered) throw passing("its frame cannot be scrolled into view", target);
  document.drawnAt = offsetOf(settled, centered);
  return centered;
}

export async function click(action: Action, target: Target, options: ClickOptions = {}, did?: string): Promise<void> {
  const { visit } = action;
  const verb = options.doubleClick
    ? "double-clicked"
    : (options.button ?? "left") === "left"
      ? "clicked"
      : `${options.button}-clicked`;
  const place = target.point ? ` at ${target.point.x},${target.point.y}` : "";
  await attempt(visit, `${target.mention} cannot be clicked`, async (lastTry) => {
    const point = await reach(visit, target, { enabled: true, guard: true, lastTry });
    const chain = target.point ? [] : outwards(target.document);
    action.begin(did ?? `${verb} ${target.mention}${place}`, target);
    // Bringing a frame into view scrolls its page too, and that is no effect of the click.
    action.counts.scroll = !target.document.frame.parent;
    await clickAt(visit, point, options);
    if (target.line.role === "canvas") action.otherwise = async () => ["note: drawing is not seen; take a screenshot"];
    const verdicts = await Promise.all(chain.map((document) => visit.ask(document, "disarm").catch(ifGone)));
    if (verdicts[0] === "landed" || !verdicts.includes("stopped")) return;
    action.did.pop();
    throw passing("something else takes its place as the pointer arrives", target);
  });
}

export async function hover(action: Action, target: Target): Promise<void> {
  const { visit } = action;
  const point = await attempt(visit, `${target.mention} cannot be hovered`, (lastTry) =>
    reach(visit, target, { enabled: false, guard: false, lastTry }),
  );
  action.begin(`hovered over ${target.mention}`, target);
  action.start.needsFrame = true;
  await dispatch(visit, () => [mouse(visit, { type: "mouseMoved", ...point })]);
}
