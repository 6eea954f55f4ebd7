// Clicking and hovering, once the target is known to be within the pointer's reach.
import type { ControlFacts } from "../core/activation.js";
import type { Point } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { DocumentGone, EngineRefusal, ifGone, type PageDocument } from "./document.js";
import { Gate } from "./gate.js";
import { giveWay, isDisturbed, stopIfDisturbed, stopIfMoved } from "./give-way.js";
import { type ClickOptions, clickAt, dispatch, mouse } from "./input.js";
import { attempt, byPoint, type Target, toTarget } from "./locate.js";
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

export async function throughFrames(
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
  const { x, y } = await aim(visit, target, options);
  return { x, y };
}

type Aim = Point & { control?: ControlFacts };

/** An element can be found again once a person has stopped, and a point cannot. */
async function aim(visit: Visit, target: Target, options: Reach): Promise<Aim> {
  if (target.point) {
    stopIfDisturbed(visit);
    stopIfMoved(visit, "view");
  }
  for (;;) {
    await giveWay(visit);
    const found = await findPoint(visit, target, options);
    const { window } = visit.page;
    if (window) await visit.step(() => window.makeWay(found));
    if (target.point || !isDisturbed(visit)) return found;
  }
}

async function findPoint(visit: Visit, target: Target, options: Reach): Promise<Aim> {
  const { document, handle } = target;
  if (target.point) {
    await visit.ask(await visit.mainDocument(), "firstPaint");
    return { ...target.point, control: options.guard ? await visit.ask(document, "aimAt", handle) : undefined };
  }
  const chain = outwards(document);
  const inner = await visit.ask(document, "reach", handle, options);
  if (chain.length === 1) return inner;
  const point = await throughFrames(visit, chain, inner, options.guard).catch((error: unknown) => {
    if (error instanceof EngineRefusal) return null;
    throw error;
  });
  if (point && !inner.scrolled && document.drawnAt === offsetOf(inner, point)) return { ...inner, ...point };
  if (!point) await visit.ask(document, "center", handle);
  await visit.ask(await visit.mainDocument(), "firstPaint");
  await redraw(visit, chain);
  const settled = await visit.ask(document, "reach", handle, options);
  const centered = await throughFrames(visit, chain, settled, options.guard);
  if (!centered) throw passing("its frame cannot be scrolled into view", target);
  document.drawnAt = offsetOf(settled, centered);
  return { ...settled, ...centered };
}

async function atPoint(visit: Visit, point: Point): Promise<Target> {
  return { ...(await byPoint(visit, await visit.mainDocument(), point)), point };
}

/** The target as it is after a wait for the owner. If the page has drawn it anew, that is the one of the same name. */
async function afterWait(visit: Visit, target: Target): Promise<Target> {
  const { document, handle, line, point } = target;
  if (point) return atPoint(visit, point);
  if (!line.name || (await visit.ask(document, "isPresent", handle))) return target;
  const { total, found } = await visit.ask(document, "search", line.name, "point");
  return total === 1 && found[0]?.line.role === line.role ? toTarget(visit, document, found[0]) : target;
}

/** Where the click would go, and what would take it. A click on a frame's box is taken by something within it. */
async function aimClick(visit: Visit, target: Target, lastTry: boolean): Promise<{ point: Point; taker: Target }> {
  const { x, y, control } = await aim(visit, target, { enabled: true, guard: true, lastTry });
  if (!control?.frame || target.point) return { point: { x, y }, taker: { ...target, control } };
  return aimClick(visit, await atPoint(visit, { x, y }), lastTry);
}

/** What would take the second press of a double click. Nothing does if the first has made the page leave. */
async function secondTaker(visit: Visit, first: Target, point: Point): Promise<Target | undefined> {
  if (visit.page.navigation.destination || first.document.gone) return undefined;
  try {
    const target = await atPoint(visit, point);
    return { ...target, control: await visit.ask(target.document, "factsOf", target.handle) };
  } catch (error) {
    return error instanceof EngineRefusal ? undefined : ifGone(error);
  }
}

export async function click(action: Action, given: Target, options: ClickOptions = {}, did?: string): Promise<void> {
  const { visit } = action;
  const { button = "left", doubleClick } = options;
  const verb = doubleClick ? "double-click" : button === "left" ? "click" : `${button}-click`;
  const place = given.point ? ` at ${given.point.x},${given.point.y}` : "";
  const gate = new Gate(visit, "click", verb);
  let target = given;

  async function tryClick(lastTry: boolean): Promise<boolean> {
    const { point, taker } = await aimClick(visit, target, lastTry);
    if (!(await gate.opens(taker))) {
      target = await afterWait(visit, target);
      return false;
    }
    const chain = taker.point ? [taker.document] : outwards(taker.document);
    action.begin(did ?? `${verb}ed ${target.mention}${place}`, target);
    // Bringing a frame into view scrolls its page too, and that is no effect of the click.
    action.counts.scroll = !target.document.frame.parent;
    let heldBack: Target | undefined;
    await clickAt(visit, point, options, async () => {
      const second = await secondTaker(visit, taker, point);
      if (second && !gate.opensAgain(taker, second)) heldBack = second;
      return second !== undefined && !heldBack;
    });
    visit.page.host.person.moved.focus = false;
    if (target.line.role === "canvas") action.otherwise = async () => ["note: drawing is not seen; take a screenshot"];
    const verdicts = await Promise.all(chain.map((document) => visit.ask(document, "disarm").catch(ifGone)));
    if (verdicts[0] === "landed" || !verdicts.includes("stopped")) {
      if (heldBack) action.did.push(`note: only one click was sent; a second, on ${heldBack.mention}, needs the owner`);
      return true;
    }
    action.did.pop();
    if (target.point) target = await atPoint(visit, target.point);
    throw passing("something else takes its place as the pointer arrives", target);
  }

  while (!(await attempt(visit, `${given.mention} cannot be clicked`, tryClick)));
}

/** A drag that starts and ends on one control is a click on it. Returns once such a drag may be made. */
export async function passDrag(visit: Visit, start: Target, end: Target): Promise<void> {
  const gate = new Gate(visit, "click", "drag within");
  const takerOf = async (target: Target): Promise<Target> => {
    const { taker } = await attempt(visit, `${target.mention} cannot be dragged`, (lastTry) =>
      aimClick(visit, target, lastTry),
    );
    await Promise.all(outwards(taker.document).map((document) => visit.ask(document, "disarm")));
    return taker;
  };
  for (;;) {
    const [to, from] = [await takerOf(end), await takerOf(start)];
    const isSame = from.document === to.document && from.control?.handle === to.control?.handle;
    if (!isSame || (await gate.opens(from))) return;
  }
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
