// Where guests point in shared tabs, for the owner's live view.
import type { Pointer } from "../../dashboard/views.js";
import type { Parts } from "../parts.js";
import type { Guest } from "./guest.js";

const GATHER_MS = 40;

type Place = Pick<Pointer, "tab" | "x" | "y">;

export class Pointers {
  readonly #places = new Map<Guest, Place>();
  #isDue = false;

  constructor(readonly parts: Parts) {}

  move(guest: Guest, place: Place | null): void {
    if (place) this.#places.set(guest, place);
    else this.#places.delete(guest);
    this.tell();
  }

  tell(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      this.parts.dashboard.broadcast("pointers", this.#shown());
    }, GATHER_MS).unref();
  }

  #shown(): Pointer[] {
    return [...this.#places].flatMap(([guest, place]) => {
      const tab = this.parts.tabs.get(place.tab);
      return tab && guest.sees(tab) ? { guest: guest.id, name: guest.name, ...place } : [];
    });
  }
}
