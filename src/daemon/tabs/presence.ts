// Whether a person is at work in a tab, in the window or through the live view.
import { type Deadline, Signal } from "../../core/deadline.js";
import { quote } from "../../core/text.js";
import type { Observation, OwnerInput } from "../../injected/protocol.js";
import type { Person } from "../../page/give-way.js";
import type { Call } from "../call.js";
import { TypedByHand } from "../takeover/typed-by-hand.js";
import { takenOver } from "./register.js";
import type { Tab } from "./tab.js";

const QUIET_MS = 2000;
/** A button's release goes unheard if a menu or a dialog takes it. */
const LONGEST_PRESS_MS = 30_000;
const LONGEST_WAIT_MS = 86_400_000;

export class Presence implements Person {
  touches = 0;
  readonly moved = { focus: false, view: false };
  readonly #left = new Signal();
  readonly #passwords = new TypedByHand();
  #timer: NodeJS.Timeout | undefined;
  #isPressing = false;
  #touchesSeen = 0;
  #touchesTold = 0;
  /** Who gave the last input. */
  #who = "the owner";

  constructor(readonly tab: Tab) {}

  get held(): boolean {
    return this.#timer !== undefined;
  }

  /** A person just gave input in this tab. Not for a bare move of the pointer. */
  touch(guest?: string): void {
    const { tab, held } = this;
    this.#who = guest === undefined ? "the owner" : `the guest ${quote(guest)}`;
    this.touches++;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.end(), this.#isPressing ? LONGEST_PRESS_MS : QUIET_MS).unref();
    tab.touch();
    if (!held) tab.parts.dashboard.refresh();
  }

  button(isDown: boolean, guest?: string): void {
    if (!isDown && !this.#isPressing) return;
    this.#isPressing = isDown;
    this.touch(guest);
  }

  dragged(): void {
    if (this.#isPressing) this.touch();
  }

  /** The person has stopped, or has handed the tab back. */
  end(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#isPressing = false;
    this.#maskPasswords();
    this.tab.touch();
    this.tab.parts.dashboard.refresh();
    this.#left.notify();
  }

  typedPassword(input: OwnerInput): void {
    if (this.held || this.touches !== this.#touchesTold) this.#passwords.hear(input);
  }

  noteLook(sightings: readonly Observation[]): void {
    if (this.touches === this.#touchesSeen) return;
    this.#touchesSeen = this.touches;
    for (const { first, focusMoved, scrolled, changes } of sightings) {
      this.moved.focus ||= first || focusMoved;
      this.moved.view ||= first || scrolled || changes.length > 0;
    }
  }

  /** Whether they stopped within the time. */
  stopsWithin(ms: number, deadline?: Deadline): Promise<boolean> {
    return this.#left.until(() => !this.held, ms, deadline);
  }

  async untilGone(deadline: Deadline, call: Call | undefined = this.tab.call): Promise<void> {
    const { tab } = this;
    const { task, parts } = tab;
    const text = (): string => `${this.#who}, who has touched ${tab.id}, to stop using it for ${QUIET_MS / 1000} s`;
    while (this.held) {
      const hold = { id: parts.nextRequestId(), text, isUrgent: () => false, call, tab };
      await task.holds.during(hold, this.stopsWithin(LONGEST_WAIT_MS, deadline));
      parts.pause.check(task, call);
      if (tab.takeover) throw takenOver(tab);
    }
  }

  /** For a result of this tab, before it is masked. */
  takeNotice(): string[] {
    this.moved.focus = this.moved.view = false;
    this.#maskPasswords();
    if (this.touches === this.#touchesTold) return [];
    this.#touchesTold = this.touches;
    return [`note: ${this.#who} touched this page since your last result; it may not be as you left it`];
  }

  #maskPasswords(): void {
    for (const value of this.#passwords.take()) this.tab.task.redactor.add(value, true);
  }
}
