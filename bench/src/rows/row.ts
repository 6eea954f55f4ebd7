import type { Connection } from "../connection.js";
import type { Instance } from "../instance.js";
import type { Site } from "../site/site.js";

export interface Sample {
  ms: number;
  calls: number;
  /** Of text in the replies. */
  bytes: number;
  /** Of the tool's whole process tree, in bytes. */
  memory?: number | undefined;
}

/** A line of the table. */
export interface Measure {
  label: string;
  /** The largest share of the best peer's time that passes. */
  target?: number;
  /** Likewise, of its calls or of its bytes. */
  costTarget?: number;
  memoryTarget?: number;
  /** How many actions a trial has, if the line is shown as a rate. */
  actions?: number;
}

/** The targets for one action, and for a job of many. */
export const ONE_ACTION: Omit<Measure, "label"> = { target: 0.7 };
export const WHOLE_JOB: Omit<Measure, "label"> = { target: 0.5, costTarget: 0.33 };

export interface Row {
  /** Its name in `--only`. */
  id: string;
  measures: Measure[];
  /** Each trial gets a copy of the tool that has not been started, and no other runs meanwhile. */
  fresh?: boolean;
  warmUps: number;
  runs: number;
  /** Does the job once, and gives a sample for each measure. Throws if the outcome is wrong. */
  trial(instance: Instance, site: Site): Promise<Sample[]>;
}

/** Starts the clock. The function returned gives what has been spent since. */
export function stopwatch(mcp: Connection): () => Sample {
  const { calls, bytes } = mcp;
  const start = performance.now();
  return () => ({ ms: performance.now() - start, calls: mcp.calls - calls, bytes: mcp.bytes - bytes });
}

/** How a whole job is timed. Its scripted twin runs after it, and so needs no warm-up. */
export function jobPlan(id: string, measure: Measure, scripted: boolean): Omit<Row, "trial"> {
  return { id, measures: [measure], warmUps: scripted ? 0 : 1, runs: 3 };
}
