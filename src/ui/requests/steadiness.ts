// A card that has just appeared or moved takes no answer: the press may have been meant for what was there before.
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Cell } from "../common/cell.js";

const STEADY_MS = 700;
const LOOK_MS = 50;
const MOVING_KEYS = /^[jk]$/i;
/** The events of a page that has just come before the owner. */
export const unsettling: Set<string> = new Set(["focus", "pageshow", "visibilitychange"]);

export class Steadiness {
  readonly isSteady = new Cell(false);
  #movedAt = performance.now();
  #press: { at: number } | undefined;
  #lastKey: KeyboardEvent | undefined;
  #isTyping = false;
  #last = { place: "", scrollY: 0, height: 0 };

  constructor(readonly buttons: RefObject<HTMLElement | null>) {}

  readonly unsettle = (): void => {
    this.#movedAt = performance.now();
    this.isSteady.set(false);
  };

  /** Returns the function that stops it. */
  start(): () => void {
    const stop = new AbortController();
    const { signal } = stop;
    const press = (event: Event): void => {
      if (event instanceof KeyboardEvent && event.repeat) return;
      this.#press = { at: event.timeStamp };
      if (event instanceof KeyboardEvent && event.key.length === 1) this.#noteKey(event);
    };
    for (const type of unsettling) addEventListener(type, this.unsettle, { signal });
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, press, { signal, capture: true });
    // A screen reader's click has no press of its own, and must not be judged by an old one.
    for (const type of ["pointerup", "pointercancel", "keyup"])
      addEventListener(type, () => this.#release(), { signal, capture: true });
    addEventListener("blur", () => this.#release(), { signal });
    const timer = setInterval(() => this.look(), LOOK_MS);
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }

  /** Whether the press that led to this event began on a card that had stood still, and still does. */
  admits(event: Event): boolean {
    this.look();
    if (event === this.#lastKey && this.#isTyping) return false;
    return (this.#press?.at ?? event.timeStamp) - this.#movedAt >= STEADY_MS;
  }

  look(): void {
    const element = this.buttons.current;
    if (!element) return;
    const boxes = [...element.querySelectorAll("button")].map((button) => button.getBoundingClientRect());
    const place = boxes.map(({ x, y }) => `${Math.round(x + scrollX)},${Math.round(y + scrollY)}`).join();
    const now = { place, scrollY, height: document.documentElement.scrollHeight };
    // The owner's own scrolling is no surprise. A scroll that comes of the page's shrinking is.
    const wasPulled = now.scrollY !== this.#last.scrollY && now.height < this.#last.height;
    const isCovered = document.hidden || element.closest("[inert]") || document.querySelector("dialog[open]");
    if (place !== this.#last.place || wasPulled || isCovered) this.unsettle();
    else this.isSteady.set(performance.now() - this.#movedAt >= STEADY_MS);
    this.#last = now;
  }

  /** A page that opens by itself may catch the rest of a sentence, whose letters are no answers. */
  #noteKey(event: KeyboardEvent): void {
    const last = this.#lastKey;
    const follows = last !== undefined && event.timeStamp - last.timeStamp < STEADY_MS;
    const wasShortcut = last?.key === event.key || MOVING_KEYS.test(last?.key ?? "");
    this.#isTyping = follows && (this.#isTyping || !wasShortcut);
    this.#lastKey = event;
  }

  #release(): void {
    const released = this.#press;
    // A touch's click comes a moment after its end.
    setTimeout(() => {
      if (this.#press === released) this.#press = undefined;
    }, STEADY_MS);
  }
}

export function useSteadiness(buttons: RefObject<HTMLElement | null>): Steadiness {
  const steadiness = useMemo(() => new Steadiness(buttons), [buttons]);
  useLayoutEffect(() => steadiness.start(), [steadiness]);
  useLayoutEffect(() => steadiness.look());
  return steadiness;
}
