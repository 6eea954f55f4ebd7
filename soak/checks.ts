// The verdicts, from evidence alone.
import type { Action, Trace } from "./ledger.js";

export interface Evidence {
  actions: Action[];
  halted: string | undefined;
  /** How often the site got each write. */
  writes: ReadonlyMap<string, number>;
  audit: { element?: string; tool: string; outcome: string }[];
  chain: { ok: boolean; lines: number };
  checkpoints: ReadonlySet<string>;
  facts: ReadonlySet<string>;
  tabs: { limit: number; most: number };
  /** Second daemons and browsers at the end, and whatever outlived `tabwarden stop`. */
  strays: string[];
  /** The lines of daemon.log that are not a start. */
  complaints: string[];
  /** One daemon's resident bytes, at even steps of `actions`; `NaN` once it has died. */
  stretch: { actions: number; resident: number[] };
}

export interface Check {
  name: string;
  verdict: "ok" | "FAIL" | "not judged";
  found: string;
  faults: string[];
}

/** Flat: the median of a stretch's last third is at most 5% above that of its middle third. The first is warm-up. */
const FLAT = { growth: 0.05, leastActions: 3000 };
/** A project keeps at least its newest megabyte of checkpoints, which holds this many of the soak's. */
const CHECKPOINTS_KEPT = 500;
/** An action fails only through a kill, which costs each agent a call or two. */
const LEAST_DONE = 0.5;
/** What a killed process may cause: a loss, or a request that went with its daemon. */
const AFTER_A_KILL = new Set(["ok", "unanswered", "crash", "not_found"]);

function check(name: string, found: string, faults: string[]): Check {
  return { name, verdict: faults.length > 0 ? "FAIL" : "ok", found, faults };
}

function describe({ id, tool, outcome, text }: Action): string {
  return `${id} (${tool}, ${outcome}): ${JSON.stringify(text)}`;
}

function done({ actions }: Evidence, trace: Trace): Action[] {
  return actions.filter((action) => action.trace === trace && action.outcome === "ok");
}

function progress({ actions, halted, complaints }: Evidence): Check {
  const ok = actions.filter(({ outcome }) => outcome === "ok").length;
  return check("the work goes on", `${ok} of ${actions.length} actions done`, [
    ...(halted ? [halted] : []),
    ...(ok < actions.length * LEAST_DONE ? ["most actions failed"] : []),
    ...complaints.map((line) => `daemon.log: ${line}`),
    ...actions.filter(({ outcome }) => !AFTER_A_KILL.has(outcome)).map(describe),
  ]);
}

function once({ actions, writes }: Evidence): Check {
  const doubted = actions.filter(({ trace, outcome }) => trace === "write" && outcome !== "ok");
  const arrived = doubted.filter(({ id }) => writes.has(id));
  const sent = new Set(actions.map(({ id }) => id));
  return check(
    "no action runs twice",
    `${writes.size} writes arrived, ${arrived.length} of ${doubted.length} cut short`,
    [
      ...[...writes].filter(([, times]) => times > 1).map(([id, times]) => `${id} arrived ${times} times`),
      ...[...writes.keys()].filter((id) => !sent.has(id)).map((id) => `${JSON.stringify(id)} was never sent`),
    ],
  );
}

function truthful(evidence: Evidence): Check {
  const { actions, writes } = evidence;
  const reported = done(evidence, "write");
  const denied = actions.filter(({ tool, text }) => tool !== "run" && /Nothing was done|not carried out/.test(text));
  return check("what is reported is so", `${reported.length} writes reported as done`, [
    ...reported.filter(({ id }) => !writes.has(id)).map((action) => `never arrived: ${describe(action)}`),
    ...denied.filter(({ id }) => writes.has(id)).map((action) => `arrived: ${describe(action)}`),
  ]);
}

function audited({ actions, audit, chain }: Evidence): Check {
  const lines = new Set(audit.map(({ element, outcome }) => `${element} ${outcome}`));
  const answered = actions.filter(({ outcome }) => outcome !== "unanswered" && outcome !== "pending");
  return check("no audit line is lost", `${answered.length} answered actions, in a chain of ${chain.lines} lines`, [
    ...(chain.ok ? [] : ["the chain is broken"]),
    ...answered.filter(({ id, outcome }) => !lines.has(`${id} ${outcome}`)).map(describe),
  ]);
}

function kept(evidence: Evidence): Check {
  const checkpoints = done(evidence, "checkpoint").slice(-CHECKPOINTS_KEPT);
  const facts = done(evidence, "fact");
  return check("no checkpoint or fact is lost", `${checkpoints.length} checkpoints, ${facts.length} facts`, [
    ...checkpoints.filter(({ id }) => !evidence.checkpoints.has(id)).map(describe),
    ...facts.filter(({ id }) => !evidence.facts.has(id)).map(describe),
  ]);
}

function limited({ tabs: { limit, most } }: Evidence): Check {
  return check("the limit holds", `at most ${most} pages alive at once`, [
    ...(most > limit ? [`the limit is ${limit}`] : []),
    ...(most === 0 ? ["no page answered a roll call"] : []),
  ]);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function flat({ stretch: { actions, resident } }: Evidence): Check {
  const third = resident.length / 3;
  const medians = [0, 1, 2].map((part) => median(resident.slice(part * third, (part + 1) * third)));
  const [, middle = 0, last = 0] = medians;
  const growth = last / middle - 1;
  const thirds = medians.map((bytes) => (bytes / 2 ** 20).toFixed(1)).join(", ");
  const found = `${thirds} MB in the thirds of ${actions} actions (${(growth * 100).toFixed(1)}%)`;
  const name = "the daemon's memory is flat";
  if (resident.some(Number.isNaN)) return check(name, found, ["the daemon died, though it was not killed"]);
  if (actions < FLAT.leastActions) return { name, verdict: "not judged", found, faults: [] };
  return check(name, found, growth <= FLAT.growth ? [] : [`it may grow by ${FLAT.growth * 100}%`]);
}

function tidy({ strays }: Evidence): Check {
  return check("no process is left", `${strays.length} left`, strays);
}

export function judge(evidence: Evidence): Check[] {
  return [progress, once, truthful, audited, kept, limited, tidy, flat].map((one) => one(evidence));
}
