// A guest's gestures pass the gate that an agent's do. They come as points and keys, with no look at the page before.
import { Failure } from "../core/errors.js";
import type { Point } from "../injected/protocol.js";
import { Gate } from "./gate.js";
import { passKeys } from "./key-gate.js";
import type { Key } from "./keys.js";
import { focused, type Target, toTarget } from "./locate.js";
import { type Permits, permit, placeOf } from "./permits.js";
import { introduceFrames, probe } from "./probe.js";
import { inEach } from "./screening.js";
import type { Visit } from "./visit.js";

function inBarredFrame(): Failure {
  return new Failure("policy", "that is in a frame which is not allowed, or has not loaded. It was not done.");
}

/** Brings the engine up to date, and leaves the agent's account of what has changed as it is. */
async function survey(visit: Visit): Promise<void> {
  const frames = visit.page.frames.all();
  await inEach(visit, async (document) => {
    await Promise.all([introduceFrames(document, frames), probe(document, { knownClosedRoots: 0 }, frames)]);
    await document.ask("walkAfresh");
  });
}

async function takerAt(visit: Visit, { x, y }: Point, guarded: boolean): Promise<Target> {
  let document = await visit.mainDocument();
  for (let point = { x, y }; ; ) {
    const target = toTarget(visit, document, await visit.ask(document, "byPoint", point));
    const control = await visit.ask(document, "factsOf", target.handle);
    if (!control.frame)
      return { ...target, control: guarded ? await visit.ask(document, "aimAt", target.handle) : control };
    const inner = visit.page.frames.readable(control.frame);
    if (!inner) throw inBarredFrame();
    point = await visit.ask(document, "intoFrame", control.frame, point);
    document = inner;
  }
}

/** Returns once the click may be sent, with its target. The page stops it if another control gets in the way. */
export async function passClick(visit: Visit, point: Point, verb: string): Promise<Target> {
  const gate = new Gate(visit, "click", verb);
  for (;;) {
    await survey(visit);
    // The bar in a window is the owner's, and so is its Pause button.
    await visit.step(async () => visit.page.window?.makeWay(point));
    const taker = await takerAt(visit, point, true);
    if (await gate.opens(taker)) return taker;
  }
}

/** A drag is a press on what it starts from too. Selecting text within a field is no drag. */
export async function passGuestDrag(visit: Visit, permits: Permits, from: Point, to: Point): Promise<Target> {
  await survey(visit);
  const [start, end] = [await takerAt(visit, from, false), await takerAt(visit, to, false)];
  const isInField = start.control?.field && start.document === end.document && start.handle === end.handle;
  for (const document of isInField ? [] : new Set([start.document, end.document])) {
    const action = `drag ${start.mention} to ${end.mention}`;
    const place = await placeOf(visit, document);
    await permit(visit, permits, document, { tool: "drag", place, action, targets: [start, end] });
  }
  return passClick(visit, from, "drag from");
}

/** Returns once the keys, or the text that they stand for, may be sent. */
export async function passGuestKeys(visit: Visit, keys: readonly Key[], text: string): Promise<void> {
  const { frames, host } = visit.page;
  const look = async (): Promise<Target | undefined> => focused(visit, await visit.mainDocument(), true);
  let focus = await look();
  const isPlainTyping = focus?.control?.field && focus.control.field.type !== "iframe" && keys.at(-1)?.key !== "Enter";
  if (!isPlainTyping) {
    await survey(visit);
    focus = await look();
  }
  if (focus?.control?.frame && !frames.readable(focus.control.frame)) throw inBarredFrame();
  host.sites.checkTyped(text, focus?.document.frame.url ?? visit.page.url);
  // With Alt, the live view's character works no access key: it reaches the page as a shortcut, or as typed.
  const judged = keys.at(-1)?.key === "Enter" ? keys : keys.filter(({ key }) => key !== "Alt");
  await passKeys(visit, judged, { focus });
}
