// What keeps a task's calls waiting besides the browser: the owner, or the queue for a tab.
import { Signal } from "../core/deadline.js";
import type { Call } from "./call.js";
import type { Tab } from "./tabs/tab.js";

export interface Hold {
  /** The request's id, which the call's `pending` answer takes as its own. */
  id: string;
  /** Completes "waiting for …", and says what can end the wait. */
  text(): string;
  /** The agent has to hear of it now, and not only when `wait_budget` runs out. */
  isUrgent(): boolean;
  call?: Call | undefined;
  /** A tab whose calls it holds up, whether or not one of them caused it. */
  tab?: Tab | undefined;
}

export class Holds {
  /** Also to be notified when a hold becomes urgent. */
  readonly changed = new Signal();
  readonly #holds = new Set<Hold>();

  get any(): boolean {
    return this.#holds.size > 0;
  }

  get count(): number {
    return this.#holds.size;
  }

  /** The tab that a request is about. */
  tabOf(id: string): Tab | undefined {
    const hold = [...this.#holds].find((one) => one.id === id);
    return hold?.tab ?? hold?.call?.tab;
  }

  has(id: string): boolean {
    return [...this.#holds].some((hold) => hold.id === id);
  }

  async during<T>(hold: Hold, work: Promise<T>): Promise<T> {
    const tab = hold.tab ?? hold.call?.tab;
    this.#holds.add(hold);
    tab?.refreshBar();
    this.changed.notify();
    try {
      return await work;
    } finally {
      this.#holds.delete(hold);
      tab?.refreshBar();
      this.changed.notify();
    }
  }

  /** What holds up a call or one of its steps. A navigation that awaits its turn is about to end what holds its tab. */
  on({ root, tab, intent }: Call): Hold[] {
    return [...this.#holds].filter(
      (hold) =>
        hold.call?.root === root ||
        hold.tab?.call?.root === root ||
        (hold.tab !== undefined && hold.tab === tab && intent.need !== "departure" && intent.need !== "dialog"),
    );
  }
}
