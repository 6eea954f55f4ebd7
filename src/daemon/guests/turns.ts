// Guests take turns in a tab, or one could move the focus after another's key was judged.
import { Deadline, ignore } from "../../core/deadline.js";
import { LONGEST_MS } from "../../core/duration.js";
import { Lane } from "../../core/lane.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import { ForGuest } from "./refusals.js";

const turns = new WeakMap<Tab, Turns>();

export class Turns {
  /** The turn under way has asked the owner. */
  isAsking = false;
  readonly #lane = new Lane();
  #questions = 0;

  static in(tab: Tab): Turns {
    const known = turns.get(tab) ?? new Turns();
    turns.set(tab, known);
    return known;
  }

  /** What was given before or during a question was meant for a page that may since have changed, and is dropped. */
  async take(task: Task, deadline: Deadline, work: () => Promise<void>): Promise<void> {
    const questions = this.#questions;
    const check = (): void => {
      if (this.isAsking || this.#questions !== questions)
        throw new ForGuest("not_actionable", "a guest's request waits for the owner, so that input was not sent.");
    };
    check();
    await this.#lane.run(deadline, async () => {
      check();
      const watch = new Deadline();
      const earlier = task.holds.count;
      const noted = task.holds.changed
        .until(() => task.holds.count > earlier, LONGEST_MS, watch)
        .then(() => {
          this.isAsking = true;
          this.#questions++;
        }, ignore);
      try {
        await work();
      } finally {
        watch.abort(new Error("the turn is over"));
        await noted;
        this.isAsking = false;
      }
    });
  }
}
