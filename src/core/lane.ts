import type { Deadline } from "./deadline.js";
import { Failure } from "./errors.js";

const MAX_WAITING = 100;

/** Runs calls one at a time, in the order in which they came: those of a tab, say. */
export class Lane {
  #last: Promise<void> = Promise.resolve();
  #length = 0;

  get busy(): boolean {
    return this.#length > 0;
  }

  /** Resolves once the calls that are here now have left. */
  get drained(): Promise<void> {
    return this.#last;
  }

  async run<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (this.#length > MAX_WAITING) {
      throw new Failure(
        "queue_full",
        `${MAX_WAITING} calls already wait for this tab. Nothing was done. Let them finish first.`,
      );
    }
    const before = this.#last;
    let leave = (): void => {};
    const left = new Promise<void>((resolve) => {
      leave = resolve;
    });
    // A call that gives up while it waits must not let the next one overtake the call that is running.
    this.#last = before.then(() => left);
    this.#length++;
    try {
      await deadline.race(before);
      return await work();
    } finally {
      this.#length--;
      leave();
    }
  }
}
