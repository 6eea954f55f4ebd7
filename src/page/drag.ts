// Dragging between two elements, and dropping from outside the page.
import type { Protocol } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Point } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { EngineRefusal } from "./document.js";
import { Interrupted, stopIfDisturbed } from "./give-way.js";
import { dispatch, mouse } from "./input.js";
import { attempt, type Target } from "./locate.js";
import { type Permits, permit, placeOf, receiverOf } from "./permits.js";
import { passDrag, reach } from "./pointer.js";
import { carry, ifBarred } from "./upload.js";
import type { Visit } from "./visit.js";

const STEPS = 10;
/** Past the distance at which browsers and libraries take a press for a drag. */
const FIRST_STEP_PX = 8;
const ANY_OPERATION = 1 | 2 | 16;

function pointOf(visit: Visit, target: Target, what: string): Promise<Point> {
  return attempt(visit, `${target.mention} ${what}`, (lastTry) =>
    reach(visit, target, { enabled: true, guard: false, lastTry }),
  );
}

function dragEvent(
  visit: Visit,
  type: Protocol.Input.DispatchDragEventRequest["type"],
  at: Point,
  data: Protocol.Input.DragData,
): Promise<void> {
  return dispatch(visit, () => [
    visit.page.session.send("Input.dispatchDragEvent", { type, ...at, data }).catch(ifBarred),
  ]);
}

/** A pressed pointer. Once the page starts a native drag, its moves go on as drag events. */
class Grip {
  #data: Protocol.Input.DragData | undefined;
  #entered = false;
  readonly stopListening: () => void;

  constructor(
    readonly visit: Visit,
    public at: Point,
  ) {
    this.stopListening = visit.page.session.on("Input.dragIntercepted", ({ data }) => {
      this.#data = data;
    });
  }

  async moveTo(to: Point): Promise<void> {
    const { visit } = this;
    this.at = to;
    if (!this.#data)
      await dispatch(visit, () => [
        mouse(visit, { type: "mouseMoved", ...to, button: "left", buttons: 1, force: 0.5 }),
      ]);
    else
      await dragEvent(visit, this.#entered ? "dragOver" : "dragEnter", to, this.#data).then(() => {
        this.#entered = true;
      });
    // Libraries follow the pointer a frame at a time.
    await visit.ask(await visit.mainDocument(), "nextFrame");
  }

  /** Lets go without a drop. A plain press has no such end, and is left to the person's next move. */
  cancel(): void {
    const data = this.#data;
    if (data)
      this.visit.page.session.send("Input.dispatchDragEvent", { type: "dragCancel", ...this.at, data }).catch(ignore);
  }

  async release(): Promise<void> {
    const { visit, at } = this;
    if (this.#data) await dragEvent(visit, "drop", at, this.#data);
    else
      await dispatch(visit, () => [
        mouse(visit, { type: "mouseReleased", ...at, button: "left", buttons: 0, clickCount: 1 }),
      ]);
  }
}

/** Where the end target is now. What is being dragged may lie over it, and then its first place stands. */
async function destination(visit: Visit, end: Target, known: Point): Promise<Point> {
  try {
    return await reach(visit, end, { enabled: false, guard: false, lastTry: true });
  } catch (error) {
    if (error instanceof EngineRefusal) return known;
    throw error;
  }
}

/** The page that it is taken from gets input too, so a drag between two sites is judged for each. */
export async function permitDrag(visit: Visit, permits: Permits, start: Target, end: Target): Promise<void> {
  const judged = new Set<string>();
  for (const document of [receiverOf(visit, end), receiverOf(visit, start)]) {
    const place = await placeOf(visit, document);
    const { origin } = new URL(place);
    if (judged.has(origin)) continue;
    judged.add(origin);
    await permit(visit, permits, document, {
      tool: "drag",
      place,
      action: `drag ${start.mention} to ${end.mention}`,
      targets: [start, end],
    });
  }
}

export async function drag(action: Action, start: Target, end: Target): Promise<void> {
  const { visit } = action;
  const { session } = visit.page;
  const endBefore = await pointOf(visit, end, "cannot be dropped on");
  await passDrag(visit, start, end);
  const from = await pointOf(visit, start, "cannot be dragged");
  await visit.step(() => session.send("Input.setInterceptDrags", { enabled: true }));
  const grip = new Grip(visit, from);
  try {
    action.begin(`dragged ${start.mention} to ${end.mention}`, start);
    action.start.needsFrame = true;
    await dispatch(visit, () => [
      mouse(visit, { type: "mouseMoved", ...from }),
      mouse(visit, { type: "mousePressed", ...from, button: "left", buttons: 1, clickCount: 1, force: 0.5 }),
    ]);
    const angle = Math.atan2(endBefore.y - from.y, endBefore.x - from.x);
    const lifted = { x: from.x + FIRST_STEP_PX * Math.cos(angle), y: from.y + FIRST_STEP_PX * Math.sin(angle) };
    await grip.moveTo(lifted);
    const { touches } = visit;
    stopIfDisturbed(visit);
    const to = await destination(visit, end, endBefore);
    if (visit.touches !== touches) throw new Interrupted();
    for (let step = 1; step <= STEPS; step++) {
      await grip.moveTo({
        x: lifted.x + ((to.x - lifted.x) * step) / STEPS,
        y: lifted.y + ((to.y - lifted.y) * step) / STEPS,
      });
    }
    // A drop is accepted only after a `dragover` on its target.
    await grip.moveTo(to);
    await grip.release();
  } catch (error) {
    if (error instanceof Interrupted) grip.cancel();
    throw error;
  } finally {
    grip.stopListening();
    session.send("Input.setInterceptDrags", { enabled: false }).catch(ignore);
  }
}

function dropRefused(target: Target): Failure {
  return new Failure(
    "not_actionable",
    `${target.mention} does not accept a drop. Nothing was dropped. For a file input, use browser_file_upload.`,
  );
}

export async function drop(
  action: Action,
  target: Target,
  files: string[],
  items: Record<string, string>,
  what: string,
): Promise<void> {
  const { visit } = action;
  const point = await pointOf(visit, target, "cannot be dropped on");
  const carried = await carry(visit, target.document, files);
  if (carried) {
    action.begin(`dropped ${what} on ${target.mention}`, target);
    if (await visit.step(() => carried.dropOn(target.handle, items))) return;
    throw dropRefused(target);
  }
  const data = {
    files,
    items: Object.entries(items).map(([mimeType, text]) => ({ mimeType, data: text })),
    dragOperationsMask: ANY_OPERATION,
  };
  await visit.ask(target.document, "watchDrag");
  await dragEvent(visit, "dragEnter", point, data);
  await dragEvent(visit, "dragOver", point, data);
  // The browser would open a file that no handler takes, in place of the page.
  if (!(await visit.ask(target.document, "takesDrop"))) {
    await dragEvent(visit, "dragCancel", point, data);
    throw dropRefused(target);
  }
  action.begin(`dropped ${what} on ${target.mention}`, target);
  await dragEvent(visit, "drop", point, data);
}
