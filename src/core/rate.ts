import { setBounded } from "./bounded.js";

const MAX_TRACKED = 2000;

/** Lets each of many parties do `burst` things at once, and `perSecond` from then on. */
export class Rate {
  readonly #allowances = new Map<string, { left: number; at: number }>();

  constructor(
    readonly burst: number,
    readonly perSecond: number,
  ) {}

  /** Whether the party may do one more thing now, which counts as `cost` things. If so, it is counted. */
  take(party = "", cost = 1): boolean {
    const now = performance.now();
    const last = this.#allowances.get(party) ?? { left: this.burst, at: now };
    const left = Math.min(this.burst, last.left + ((now - last.at) / 1000) * this.perSecond);
    setBounded(this.#allowances, party, { left: left >= cost ? left - cost : left, at: now }, MAX_TRACKED);
    return left >= cost;
  }
}
