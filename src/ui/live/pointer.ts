// The mouse, the wheel and a finger on the live picture, as input in the page's own pixels.
import type { LiveInput } from "../../dashboard/table.js";
import type { Viewport } from "./live-picture.js";
import { modifiersOf, type Sender } from "./sender.js";

type PointerInput = Extract<LiveInput, { kind: "pointer" }>;

export interface Surface {
  element: HTMLElement;
  viewport: Viewport;
  sender: Sender;
  /** Until the owner has stepped in, a pointer that only crosses the picture must not disturb the agent's own. */
  wantsHover(): boolean;
  takeKeyboard(): void;
}

const BUTTONS = ["left", "middle", "right"] as const;
const LINE_PX = 40;
const TAP_SLOP_PX = 8;
const HOLD_MS = 400;

function pointOf({ element, viewport }: Surface, { clientX, clientY }: MouseEvent): { x: number; y: number } {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: ((clientX - left) / width) * viewport.width, y: ((clientY - top) / height) * viewport.height };
}

function passMouse(surface: Surface, signal: AbortSignal): void {
  const { element, sender, viewport } = surface;
  let isPressed = false;
  const inputOf = (type: PointerInput["type"], event: MouseEvent): PointerInput => ({
    kind: "pointer",
    type,
    ...pointOf(surface, event),
    button: type === "move" ? (event.buttons & 1 ? "left" : "none") : (BUTTONS[event.button] ?? "none"),
    buttons: event.buttons & 31,
    clickCount: type === "move" ? 0 : Math.min(event.detail || 1, 3),
    modifiers: modifiersOf(event),
  });
  const down = (event: MouseEvent): void => {
    if (!BUTTONS[event.button]) return;
    event.preventDefault();
    isPressed = true;
    surface.takeKeyboard();
    sender.send({ ...inputOf("move", event), button: "none", buttons: 0 }, inputOf("down", event));
  };
  const move = (event: MouseEvent): void => {
    const isOver = event.target instanceof Node && element.contains(event.target);
    if (isPressed || (isOver && surface.wantsHover())) sender.glide(inputOf("move", event));
  };
  const up = (event: MouseEvent): void => {
    if (!isPressed) return;
    isPressed = event.buttons !== 0;
    sender.send(inputOf("up", event));
  };
  const wheel = (event: WheelEvent): void => {
    event.preventDefault();
    const unit = [1, LINE_PX, viewport.height][event.deltaMode] ?? 1;
    const turn = { deltaX: event.deltaX * unit, deltaY: event.deltaY * unit };
    sender.glide({ kind: "wheel", ...pointOf(surface, event), ...turn, modifiers: modifiersOf(event) });
  };
  element.addEventListener("mousedown", down, { signal });
  // A drag goes on outside the picture.
  addEventListener("mousemove", move, { signal });
  addEventListener("mouseup", up, { signal });
  element.addEventListener("wheel", wheel, { signal, passive: false });
  element.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}

/** A tap clicks, a drag scrolls, and a drag after a hold drags. */
function passTouch(surface: Surface, signal: AbortSignal): void {
  const { element, sender } = surface;
  let touch: { first: PointerEvent; last: PointerEvent; gesture: "tap" | "scroll" | "drag" } | undefined;
  const inputOf = (type: PointerInput["type"], event: PointerEvent): PointerInput => ({
    kind: "pointer",
    type,
    ...pointOf(surface, event),
    button: "left",
    buttons: type === "up" ? 0 : 1,
    clickCount: type === "move" ? 0 : 1,
    modifiers: 0,
  });
  const press = (event: PointerEvent): void =>
    sender.send({ ...inputOf("move", event), button: "none", buttons: 0 }, inputOf("down", event));
  const on = (type: `pointer${"down" | "move" | "up" | "cancel"}`, listener: (event: PointerEvent) => void): void =>
    element.addEventListener(type, (event) => event.pointerType === "touch" && event.isPrimary && listener(event), {
      signal,
    });

  on("pointerdown", (event) => {
    // No mouse events follow.
    event.preventDefault();
    touch = { first: event, last: event, gesture: "tap" };
  });
  on("pointermove", (event) => {
    if (!touch) return;
    const { first, last } = touch;
    if (touch.gesture === "tap") {
      if (Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < TAP_SLOP_PX) return;
      touch.gesture = event.timeStamp - first.timeStamp > HOLD_MS ? "drag" : "scroll";
      if (touch.gesture === "drag") press(first);
    }
    touch.last = event;
    if (touch.gesture === "drag") return sender.glide(inputOf("move", event));
    const [from, to] = [pointOf(surface, last), pointOf(surface, event)];
    const turn = { deltaX: from.x - to.x, deltaY: from.y - to.y };
    sender.glide({ kind: "wheel", ...pointOf(surface, first), ...turn, modifiers: 0 });
  });
  on("pointerup", () => {
    if (touch?.gesture === "tap") press(touch.first);
    if (touch && touch.gesture !== "scroll") sender.send(inputOf("up", touch.last));
    touch = undefined;
  });
  on("pointercancel", () => {
    if (touch?.gesture === "drag") sender.send(inputOf("up", touch.last));
    touch = undefined;
  });
}

export function passPointer(surface: Surface, signal: AbortSignal): void {
  passMouse(surface, signal);
  passTouch(surface, signal);
}
