import { createHash } from "node:crypto";

/** A stream of choices that follows from a seed and a name alone, whatever other streams draw meanwhile. */
export class Random {
  #drawn = 0;

  constructor(
    readonly seed: number,
    readonly name: string,
  ) {}

  /** A whole number from 0 up to, and without, `bound`. */
  below(bound: number): number {
    return (
      createHash("sha256")
        .update(`${this.seed} ${this.name} ${this.#drawn++}`)
        .digest()
        .readUInt32BE() % bound
    );
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length || 1)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}

/** Each key as many times as its weight. */
export function deckOf<K extends string>(weights: Record<K, number>): K[] {
  return (Object.keys(weights) as K[]).flatMap((key) => Array<K>(weights[key]).fill(key));
}
