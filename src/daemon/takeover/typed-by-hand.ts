import { pushBounded } from "../../core/bounded.js";
import type { OwnerInput } from "../../injected/protocol.js";

const MAX_VALUES = 80;

/** What a person has typed, as whole values. */
export class TypedByHand {
  readonly #typed: { field: string | undefined; value: string }[] = [];

  hear({ field, value }: OwnerInput): void {
    if (!value) return;
    // Key by key, a value replaces its own beginning.
    const last = this.#typed.findLast((one) => field !== undefined && one.field === field);
    if (last && value.startsWith(last.value)) last.value = value;
    else if (last?.value.startsWith(value) && last.value.length === value.length + 1) last.value = value;
    else pushBounded(this.#typed, { field, value }, MAX_VALUES);
  }

  take(): string[] {
    return this.#typed.splice(0).map(({ value }) => value);
  }
}
