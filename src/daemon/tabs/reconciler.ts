// Checking the inventory against the browsers.
import { ignore, LATE, within } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { Lane } from "../../core/lane.js";
import type { Parts } from "../parts.js";

const PATIENCE_MS = 5000;
/** A browser that has already been silent that long gets only a moment more from each who asks. */
const MOMENT_MS = 200;

export class Reconciler {
  known = true;
  /** All calls take turns here while the inventory is unknown. */
  readonly singleFile = new Lane();
  #asking: Promise<unknown> | undefined;

  constructor(readonly parts: Parts) {}

  /** A remote browser that is out of reach holds up no other, and so is no part of `known`. */
  get isComplete(): boolean {
    return this.known && this.parts.profiles.unknown().length === 0;
  }

  /** Drops the tabs that no browser has any more. Returns whether every browser answered. */
  async reconcile(): Promise<boolean> {
    const { profiles, allocator } = this.parts;
    this.#asking ??= Promise.all(profiles.running().map(([, browser]) => browser.reconcile().catch(ignore))).then(
      () => {
        this.#asking = undefined;
        if (this.known) return;
        this.known = true;
        allocator.wake();
      },
    );
    if ((await within(this.#asking, this.known ? PATIENCE_MS : MOMENT_MS)) === LATE) this.known = false;
    return this.known;
  }

  async require(): Promise<void> {
    if (await this.reconcile()) return;
    throw new Failure(
      "inventory_unknown",
      "the browser does not answer, so which tabs are open is unknown. Nothing was done. Try again shortly; if it stays so, the owner can run tabwarden stop.",
    );
  }
}
