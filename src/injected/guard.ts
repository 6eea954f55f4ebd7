// A page can change between the check and the input. The guard checks again as the input arrives, and stops it if
// it would land on something else.

export type Verdict = "landed" | "stopped" | "unseen";

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];
const TEXT_EVENTS = ["keydown", "keypress", "beforeinput"];
// If the daemon never asks for the verdict, the guard must not go on to block a person.
const LAPSES_AFTER_MS = 5000;

let armed: { events: string[]; accepts(event: Event): boolean; verdict: Verdict; at: number } | undefined;

function check(event: Event): void {
  if (!armed || !event.isTrusted || !armed.events.includes(event.type)) return;
  if (performance.now() - armed.at > LAPSES_AFTER_MS) return;
  armed.at = performance.now();
  // A click is judged by where it goes down: the page may well redraw before it comes up.
  const judged = armed.verdict === "stopped" || (armed.verdict === "landed" && armed.events === POINTER_EVENTS);
  if (!judged) armed.verdict = armed.accepts(event) ? "landed" : "stopped";
  if (armed.verdict === "landed") return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function arm(input: "pointer" | "text", accepts: (event: Event) => boolean): void {
  const events = input === "pointer" ? POINTER_EVENTS : TEXT_EVENTS;
  for (const type of events) window.addEventListener(type, check, true);
  armed = { events, accepts, verdict: "unseen", at: performance.now() };
}

/** The same check, for text that the engine inserts itself. */
export function admitsText(): boolean {
  if (armed?.events !== TEXT_EVENTS) return true;
  if (armed.verdict !== "stopped") armed.verdict = armed.accepts(new Event("beforeinput")) ? "landed" : "stopped";
  return armed.verdict === "landed";
}

export function disarm(): Verdict {
  const verdict = armed?.verdict ?? "unseen";
  armed = undefined;
  return verdict;
}

let lastDragOver: DragEvent | undefined;

export function watchDrag(): void {
  lastDragOver = undefined;
  window.addEventListener("dragover", noteDragOver, true);
}

function noteDragOver(event: DragEvent): void {
  lastDragOver = event;
}

/** Whether the page, or a field of it, would take what was last dragged over it. */
export function takesDrop(): boolean {
  const target = lastDragOver?.target;
  const files = lastDragOver?.dataTransfer?.types.includes("Files");
  const field = target instanceof Element && target.matches(files ? "input[type=file]" : ":read-write");
  return lastDragOver?.defaultPrevented === true || field;
}
