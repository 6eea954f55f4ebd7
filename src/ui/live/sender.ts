import type { LiveInput } from "../../dashboard/table.js";
import { act } from "../common/actions.js";

const MAX_DELTA = 100_000;

export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent): number {
  return (altKey ? 1 : 0) | (ctrlKey ? 2 : 0) | (metaKey ? 4 : 0) | (shiftKey ? 8 : 0);
}

function sum(a: number, b: number): number {
  return Math.max(-MAX_DELTA, Math.min(a + b, MAX_DELTA));
}

/** Sends a tab's input in order. Presses go at once; moves and wheel turns are merged while others are under way. */
export class Sender {
  #move: LiveInput | undefined;
  #wheel: Extract<LiveInput, { kind: "wheel" }> | undefined;
  #underWay = 0;

  constructor(readonly tab: string) {}

  send(...presses: LiveInput[]): void {
    const events = [this.#move, this.#wheel, ...presses].filter((event) => event !== undefined);
    this.#move = this.#wheel = undefined;
    if (events.length === 0) return;
    this.#underWay++;
    void act("tab.input", { tab: this.tab, events }).then(() => {
      if (--this.#underWay === 0) this.send();
    });
  }

  glide(event: LiveInput): void {
    if (event.kind === "wheel") {
      const { deltaX = 0, deltaY = 0 } = this.#wheel ?? {};
      this.#wheel = { ...event, deltaX: sum(deltaX, event.deltaX), deltaY: sum(deltaY, event.deltaY) };
    } else this.#move = event;
    if (this.#underWay === 0) this.send();
  }
}
