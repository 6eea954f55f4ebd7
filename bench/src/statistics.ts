import type { Sample } from "./rows/row.js";

export interface Summary {
  median: number;
  quartiles: [number, number];
  /** Means for one trial. */
  calls: number;
  bytes: number;
  /** The median, on rows that measure it. */
  memory?: number | undefined;
  /** Every time, in the order taken. */
  times: number[];
}

/** Interpolates between the two nearest values. */
export function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const below = sorted[Math.floor(position)] ?? Number.NaN;
  const above = sorted[Math.ceil(position)] ?? Number.NaN;
  return below + (above - below) * (position % 1);
}

export function summarize(samples: Sample[]): Summary {
  const times = samples.map(({ ms }) => ms);
  const memories = samples.flatMap(({ memory }) => memory ?? []);
  const mean = (key: "calls" | "bytes"): number =>
    samples.reduce((sum, sample) => sum + sample[key], 0) / samples.length;
  return {
    median: quantile(times, 0.5),
    quartiles: [quantile(times, 0.25), quantile(times, 0.75)],
    calls: mean("calls"),
    bytes: mean("bytes"),
    memory: memories.length > 0 ? quantile(memories, 0.5) : undefined,
    times,
  };
}

export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
