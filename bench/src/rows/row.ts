import type { Connection } from "../connection.js";
import type { Instance } from "../instance.js";
import type { Site } from "../site/site.js";

export interface Sample {
  ms: number;
  calls: number;
  /** Of text in the replies. */
  bytes: number;
}

/** A line of the table. */
export interface Measure {
  label: string;
  /** The largest share of a baseline's time that passes. */
  target?: number;
}

export interface Row {
  /** Its name in `--only`. */
  id: string;
  measures: Measure[];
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
