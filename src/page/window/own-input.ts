// Tells a person's input from the agent's: both are trusted events, so the agent's are counted off.
import { pushBounded } from "../../core/bounded.js";
import type { InputKind } from "../../injected/protocol.js";

/** For clocks that are read in two processes. */
const SLACK_MS = 250;
const MAX_KEPT = 2000;

/**
 * An event that was sent makes at most one report, however late, and is dated before its acknowledgement. If a
 * person's event is counted off in its place, the agent's is left over, and the person is noticed all the same.
 */
export class OwnInput {
  readonly #unreported: { kind: InputKind; until: number }[] = [];

  sent(kind: InputKind, acknowledged: Promise<unknown>): void {
    const event = { kind, until: Number.POSITIVE_INFINITY };
    const close = (): void => {
      event.until = Date.now() + SLACK_MS;
    };
    pushBounded(this.#unreported, event, MAX_KEPT);
    acknowledged.then(close, close);
  }

  /** Whether the agent accounts for an event that the browser made at this time. */
  explains(kind: InputKind, at: number): boolean {
    const index = this.#unreported.findIndex((event) => event.kind === kind && at <= event.until);
    if (index >= 0) this.#unreported.splice(index, 1);
    return index >= 0;
  }
}
