// Whether a person is at work in a tab.

const quietMs = 2000;

export class Presence {
  #lastInputAt = Number.NEGATIVE_INFINITY;

  /** Whether the tab's agent has to wait. */
  get held(): boolean {
    return performance.now() - this.#lastInputAt < quietMs;
  }

  /** A person just gave input in this tab. Not for a bare move of the pointer. */
  touch(): void {
    this.#lastInputAt = performance.now();
  }
}
