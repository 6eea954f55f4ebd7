// Runs beside the engine, but only in a browser with a window: reports real input, and draws the bar.
import type { BarState, WindowInput } from "../protocol.js";
import { draw, followPointer, isOnPause, redraw } from "./bar.js";
import { mark, showMark } from "./mark.js";

const MODIFIER = /^(Alt|Control|Meta|Shift)$/;
const DRAG_REPORT_MS = 250;
const REST_OF_CLICK = ["mousedown", "mouseup", "click", "dblclick"];

const world = globalThis as { reportWindowInput?(input: string): void; inWindow?: object };
let isDown = false;
let isPausing = false;
let draggedAt = 0;
let lapse: ReturnType<typeof setTimeout> | undefined;

function report(kind: WindowInput["kind"], { timeStamp }: Event, onPause = false): void {
  // In this order, a delay between the two readings can only date the event earlier.
  const at = Date.now() - (performance.now() - timeStamp);
  world.reportWindowInput?.(JSON.stringify({ kind, at, onPause } satisfies WindowInput));
}

function keepFromPage(event: Event): void {
  if (!isPausing || !event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPress(event: PointerEvent): void {
  if (!event.isTrusted) return;
  isDown = true;
  isPausing = event.button === 0 && isOnPause(event);
  report("press", event, isPausing);
  keepFromPage(event);
}

function onRelease(event: Event): void {
  if (!event.isTrusted || !isDown) return;
  isDown = false;
  report("release", event);
  if (event.type === "pointerup") keepFromPage(event);
}

function onMove(event: MouseEvent): void {
  if (!event.isTrusted) return;
  if (event.type === "pointermove" && event.buttons === 0) onRelease(event);
  if (isDown && event.timeStamp - draggedAt > DRAG_REPORT_MS) {
    draggedAt = event.timeStamp;
    report("drag", event);
  }
  followPointer(event);
}

function onCancel(event: PointerEvent): void {
  // A mouse is cancelled as its native drag begins, and a finger as it begins to scroll.
  if (event.pointerType !== "mouse") onRelease(event);
}

function onKey(event: KeyboardEvent): void {
  if (!event.isTrusted) return;
  isPausing = false;
  if (!MODIFIER.test(event.key)) report("key", event);
}

function onWheel(event: Event): void {
  if (event.isTrusted) report("wheel", event);
}

function listen(): void {
  addEventListener("pointerdown", onPress, true);
  addEventListener("pointercancel", onCancel, true);
  addEventListener("keydown", onKey, true);
  addEventListener("wheel", onWheel, { capture: true, passive: true });
  addEventListener("DOMContentLoaded", redraw, true);
  addEventListener("resize", redraw);
  for (const type of ["pointerup", "dragend", "pagehide"]) addEventListener(type, onRelease, true);
  for (const type of ["pointermove", "pointerover", "drag"] as const) addEventListener(type, onMove, true);
  for (const type of REST_OF_CLICK) addEventListener(type, keepFromPage, true);
}

function show(state: BarState | null): void {
  clearTimeout(lapse);
  if (state?.lastsMs) lapse = setTimeout(show, state.lastsMs, null);
  listen();
  draw(state);
  showMark(state);
}

// A second set of listeners would report the agent's input twice, and one of the two would pass for a person's.
if (!world.inWindow) {
  // `document.open()` removes every listener.
  const rewrites = new MutationObserver(listen);
  const leave = (): void => {
    show(null);
    rewrites.disconnect();
    delete world.inWindow;
  };
  world.inWindow = { mark, show, leave };
  listen();
  rewrites.observe(document, { childList: true });
}
