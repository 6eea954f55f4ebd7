import { setTimeout as sleep } from "node:timers/promises";
import { LATE, within } from "../../src/core/deadline.js";
import { Instance } from "./instance.js";
import { timeNavigation } from "./rows/navigate.js";
import type { Measure, Row, Sample } from "./rows/row.js";
import type { Site } from "./site/site.js";
import { type Summary, summarize } from "./statistics.js";
import type { Tool } from "./tools/tool.js";

/** Lets one browser finish painting, and tabwarden take its timeline's picture, before the next is timed. */
const PAUSE_MS = 250;
const TRIAL_LIMIT_MS = 180_000;

export interface Line extends Measure {
  row: string;
  runs: number;
  /** By tool id. A tool is in one of the two. */
  tools: Record<string, Summary>;
  failures: Record<string, string>;
}

/** A tool in the run, and the copy of it that stays running from row to row. */
export class Entrant {
  running: Instance | undefined;

  /** If it `mustWork`, its failure ends the run. */
  constructor(
    readonly tool: Tool,
    readonly chromium: string,
    readonly mustWork: boolean,
  ) {}

  async trial(row: Row, site: Site): Promise<Sample[]> {
    const isNew = !this.running;
    const instance = this.running ?? new Instance(this.tool, this.chromium);
    this.running = instance;
    if (isNew && !row.fresh) await timeNavigation(instance, site, () => instance.start());
    await sleep(PAUSE_MS);
    const samples = await row.trial(instance, site);
    if (row.fresh && this.running === instance) await this.stop();
    return samples;
  }

  async stop(): Promise<void> {
    const instance = this.running;
    this.running = undefined;
    await instance?.stop().catch((error) => console.error(`could not stop ${this.tool.id}: ${error}`));
  }
}

/** Runs a row in rounds of one trial for each tool. The order rotates, so that no tool is always first. */
export async function runRow(row: Row, runs: number, entrants: Entrant[], site: Site): Promise<Line[]> {
  const trials = new Map(entrants.map((entrant): [Entrant, Sample[][]] => [entrant, []]));
  const failures: Line["failures"] = {};
  for (let round = 0; round < row.warmUps + runs; round++) {
    const first = round % entrants.length;
    for (const entrant of [...entrants.slice(first), ...entrants.slice(0, first)]) {
      if (!trials.has(entrant)) continue;
      try {
        const samples = await within(entrant.trial(row, site), TRIAL_LIMIT_MS);
        if (samples === LATE) throw new Error(`no outcome in ${TRIAL_LIMIT_MS / 1000} s`);
        if (round >= row.warmUps) trials.get(entrant)?.push(samples);
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        if (entrant.mustWork) throw new Error(`${row.id}, ${entrant.tool.id}: ${message}`);
        console.error(`${row.id}, ${entrant.tool.id} failed: ${message}`);
        failures[entrant.tool.id] = message;
        trials.delete(entrant);
        // The next row gets a new copy.
        await entrant.stop();
      }
    }
  }
  return row.measures.map((measure, index) => {
    const tools = [...trials].map(([{ tool }, all]) => [tool.id, summarize(all.flatMap((one) => one[index] ?? []))]);
    return { row: row.id, ...measure, runs, tools: Object.fromEntries(tools), failures };
  });
}
