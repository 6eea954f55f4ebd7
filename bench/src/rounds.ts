import { setTimeout as sleep } from "node:timers/promises";
import type { Instance } from "./instance.js";
import type { Measure, Row, Sample } from "./rows/row.js";
import type { Site } from "./site/site.js";
import { type Summary, summarize } from "./statistics.js";

/** Lets one browser finish painting, and tabwarden take its timeline's picture, before the next is timed. */
const PAUSE_MS = 250;

export interface Line extends Measure {
  row: string;
  runs: number;
  /** By tool id. */
  tools: Record<string, Summary>;
}

/** Runs a row in rounds of one trial for each tool. The order rotates, so that no tool is always first. */
export async function runRow(row: Row, runs: number, instances: Instance[], site: Site): Promise<Line[]> {
  const trials = new Map(instances.map((instance): [Instance, Sample[][]] => [instance, []]));
  for (let round = 0; round < row.warmUps + runs; round++) {
    const first = round % instances.length;
    for (const instance of [...instances.slice(first), ...instances.slice(0, first)]) {
      await sleep(PAUSE_MS);
      const samples = await row.trial(instance, site).catch((error: Error) => {
        throw new Error(`${row.id}, ${instance.tool.id}: ${error.message}`);
      });
      if (round >= row.warmUps) trials.get(instance)?.push(samples);
    }
  }
  return row.measures.map((measure, index) => {
    const tools = [...trials].map(([{ tool }, all]) => [tool.id, summarize(all.flatMap((one) => one[index] ?? []))]);
    return { row: row.id, ...measure, runs, tools: Object.fromEntries(tools) };
  });
}
