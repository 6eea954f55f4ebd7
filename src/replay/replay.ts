// `tabwarden playbook run`: the entry of a bundle that the command loads only for it.

import { describeError } from "../core/errors.js";
import { quote } from "../core/text.js";
import { Playbooks, variablesFor } from "../flows/playbooks.js";
import { describeStep, listOf, type Value } from "../flows/steps.js";
import { Home } from "../store/home.js";
import { DaemonClient } from "../wire/client.js";
import { splitContinuation } from "../wire/continuation.js";
import type { CommandOutcome } from "../wire/messages.js";
import type { ReplayRequest } from "../wire/replay.js";
import { runBatch } from "./batch.js";
import { checkRuns, finalResult, type Job } from "./job.js";
import { shownValues } from "./results.js";

/** A name given twice makes a list. */
function parseVars(pairs: readonly string[]): Map<string, Value> {
  const vars = new Map<string, Value>();
  for (const pair of pairs) {
    const at = pair.indexOf("=");
    const [name, value] = [pair.slice(0, at).trim(), pair.slice(at + 1)];
    vars.set(name, vars.has(name) ? [...listOf(vars.get(name)), value] : value);
  }
  return vars;
}

async function dryRun(job: Job): Promise<CommandOutcome> {
  const { name, playbook } = job;
  const vars = variablesFor(playbook, job.given);
  const [fault] = (await checkRuns(job, [{ steps: playbook.steps, vars }])).faults;
  const values = shownValues(vars);
  const lines = [
    ...playbook.steps.map((step, index) => `${index + 1}. ${describeStep(step)}`),
    ...Object.entries(values).map(([one, value]) => `${one} = ${quote(value)}`),
    fault ? `bad_input: ${fault}` : "the steps are in order; nothing was run",
  ];
  return {
    json: { playbook: name, dryRun: true, ok: !fault, fault, vars: values, steps: playbook.steps },
    lines,
    status: fault ? 1 : 0,
  };
}

/** A named agent keeps the page to go on from. Otherwise the run has a task of its own, which ends with it. */
async function runOnce({ name, given, home, identity, isNamed }: Job): Promise<CommandOutcome> {
  const client = new DaemonClient(
    home,
    isNamed ? identity : { ...identity, agent: `playbook-${process.pid}`, lasting: false },
  );
  try {
    const { status, text } = await finalResult(client, "browser_run", {
      playbook: name,
      vars: Object.fromEntries(given),
    });
    let whole = text;
    // Its cursors end with its task.
    for (let part = splitContinuation(whole); part.next; part = splitContinuation(whole)) {
      const rest = await client.call(part.next.tool, part.next.input);
      whole = `${part.text}\n${rest.text.replace(/^t\d+ .*\n/, "")}`;
    }
    if (!isNamed && !text.startsWith("crash: ")) await client.call("browser_close", {});
    return {
      json: { playbook: name, status, isError: status === "error", text: whole },
      lines: [whole],
      status: status === "ok" ? 0 : 1,
    };
  } finally {
    client.close();
  }
}

async function start(request: ReplayRequest): Promise<CommandOutcome> {
  const { name, options } = request;
  const home = new Home();
  const playbook = new Playbooks(home).read(name);
  const job = { ...request, playbook, home, given: parseVars(options.var ?? []) };
  // Refuses a variable that the playbook lacks.
  variablesFor(playbook, job.given);
  if (options.csv !== undefined) return runBatch(job, options.csv);
  return options.dryRun ? dryRun(job) : runOnce(job);
}

export function replay(request: ReplayRequest): Promise<CommandOutcome> {
  // The command's bundle has a `Failure` of its own, and would not know this one's.
  return start(request).catch((error: unknown) => Promise.reject(new Error(describeError(error))));
}
