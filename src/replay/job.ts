// What a replay works from, and its two ways to the daemon.
import type { Playbook } from "../flows/playbooks.js";
import type { Step } from "../flows/steps.js";
import type { Variables } from "../flows/variables.js";
import type { Home } from "../store/home.js";
import type { DaemonClient } from "../wire/client.js";
import type { CallResult } from "../wire/messages.js";
import type { ReplayRequest } from "../wire/replay.js";

const CHECKED_AT_ONCE = 100;

export interface Job extends ReplayRequest {
  playbook: Playbook;
  given: Variables;
  home: Home;
}

export interface Checked {
  /** For each run, what is wrong with its steps. */
  faults: (string | null)[];
  /** How many tabs the project may have. */
  limit: number;
}

/** A few at a time, so that the daemon's other agents are not kept waiting. */
export async function checkRuns({ send }: Job, runs: readonly { steps: Step[]; vars: Variables }[]): Promise<Checked> {
  const all: Checked = { faults: [], limit: 1 };
  for (let from = 0; from < runs.length; from += CHECKED_AT_ONCE) {
    const some = runs
      .slice(from, from + CHECKED_AT_ONCE)
      .map(({ steps, vars }) => ({ steps, vars: Object.fromEntries(vars) }));
    const { faults, limit } = (await send("playbook check", { runs: some })).json as Checked;
    all.faults.push(...faults);
    all.limit = limit;
  }
  return all;
}

/** Waits through `pending`, and says on standard error what for. */
export async function finalResult(client: DaemonClient, tool: string, input: object, who = ""): Promise<CallResult> {
  let result = await client.call(tool, input);
  let told = "";
  while (result.status === "pending") {
    const [, id, what = ""] = /^pending (r\d+): (.*?)(?: It goes on by itself.*)?$/s.exec(result.text) ?? [];
    if (what !== told) console.error(who + what.replace(/Tell them: they answer/, "The owner answers"));
    told = what;
    result = await client.call("browser_wait_for", { id });
  }
  return result;
}
