// A playbook run once for each row of a CSV file, across the project's tabs.
import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import { Failure, messageOf } from "../core/errors.js";
import { Journal } from "../flows/journal.js";
import { type Sheet, stepsFor } from "../flows/sheet.js";
import { realPathOrSelf } from "../store/home.js";
import { DaemonClient } from "../wire/client.js";
import type { CommandOutcome } from "../wire/messages.js";
import { finalResult, type Job } from "./job.js";
import { applyHistory, checkRows, loadSheet } from "./plan.js";
import { type PlannedRow, previewLine, rowLine, rowsJson, summaryLine, tally, writeResults } from "./results.js";

const MAX_AT_ONCE = 16;
/** Each of these rows is spent, so a site that is down must not be given the whole file. */
const MAX_SPENT_IN_A_ROW = 10;
const WRITE_EVERY_MS = 1000;

class Batch {
  readonly #attempt = randomBytes(8).toString("hex");
  /** Why no more rows are begun. */
  stopped: string | undefined;
  hasLostDaemon = false;
  #spent = 0;

  constructor(
    readonly job: Job,
    readonly journal: Journal,
    readonly client: DaemonClient,
  ) {}

  async run(rows: readonly PlannedRow[], atOnce: number, progress: (row: PlannedRow) => void): Promise<void> {
    const waiting = rows.values();
    const work = async (): Promise<void> => {
      for (const row of waiting) {
        if (this.stopped) row.outcome.status = "not_run";
        else progress(await this.#runRow(row));
      }
    };
    await Promise.all(Array.from({ length: Math.min(atOnce, MAX_AT_ONCE) }, work));
  }

  async #runRow(planned: PlannedRow): Promise<PlannedRow> {
    const { row, identity, vars } = planned;
    const input = {
      ...identity,
      steps: stepsFor(this.job.playbook.steps, row.values),
      vars: Object.fromEntries(vars),
      columns: [...row.values.keys()],
      journal: this.journal.id,
      attempt: this.#attempt,
    };
    const { text } = await finalResult(this.client, "browser_run_row", input, `line ${row.line}: `);
    const entry = this.journal.read(identity.key);
    const [message = ""] = text.split("\n");
    planned.outcome =
      entry && (entry.sent || entry.attempt === this.#attempt)
        ? entry
        : { ...planned.outcome, status: "failed", message };
    const { sent, status } = planned.outcome;
    if (sent) this.#spent = status === "done" ? 0 : this.#spent + 1;
    if (this.#spent >= MAX_SPENT_IN_A_ROW)
      this.stopped ??= `${this.#spent} rows in turn were sent and did not go through`;
    if (message.startsWith("paused: ")) this.stopped ??= "agents are paused";
    this.hasLostDaemon ||= /^crash: the daemon|^not_found: you have no pending call/.test(message);
    if (this.hasLostDaemon) this.stopped ??= "the daemon went away";
    return planned;
  }
}

function nextSteps(rows: readonly PlannedRow[]): string[] {
  const open = rows.filter(({ outcome }) => outcome.status !== "done");
  const held = open.filter(({ outcome }) => outcome.sent).map(({ row }) => row.line);
  return [
    ...(open.length > held.length ? ["--resume runs the rows of which nothing was sent"] : []),
    ...(held.length > 0
      ? [
          `check the site for line ${held.slice(0, 20).join(", ")}${held.length > 20 ? ", …" : ""}; --resume --retry LINE sends such a row again`,
        ]
      : []),
  ];
}

function resultsWriter(path: string, sheet: Sheet, rows: readonly PlannedRow[]): () => string | undefined {
  return () => {
    try {
      return void writeResults(path, sheet, rows);
    } catch (error) {
      return `${path} cannot be written (${messageOf(error)}). Close it, or pass --out`;
    }
  };
}

async function execute(batch: Batch, rows: PlannedRow[], limit: number, write: () => unknown): Promise<void> {
  const ready = rows.filter(({ outcome }) => outcome.status === "ready");
  for (const row of rows) if (!ready.includes(row) && row.outcome.status !== "done") console.error(rowLine(row));
  const interrupt = (): void => {
    if (batch.stopped) return void batch.client.call("browser_close", {});
    batch.stopped = "interrupted";
    console.error("finishing the rows under way; interrupt again to cut them short");
  };
  process.on("SIGINT", interrupt);
  let [finished, writtenAt] = [0, performance.now()];
  await batch.run(ready, limit, (row) => {
    console.error(`[${++finished}/${ready.length}] ${rowLine(row)}`);
    if (performance.now() - writtenAt < WRITE_EVERY_MS) return;
    write();
    writtenAt = performance.now();
  });
  process.off("SIGINT", interrupt);
}

export async function runBatch(job: Job, file: string): Promise<CommandOutcome> {
  const { name, home, identity, options } = job;
  const path = realPathOrSelf(resolve(file));
  const sheet = loadSheet(job, file);
  const { rows, limit } = await checkRows(job, sheet);
  const journal = Journal.of(home, name, path);
  const outcome = (lines: string[], more: object): CommandOutcome => {
    const counts = tally(rows);
    const status = counts.failed + counts.in_doubt + counts.not_run > 0 ? 1 : 0;
    return {
      lines,
      status,
      json: { playbook: name, ok: status === 0, counts, ...more, notes: sheet.notes, rows: rowsJson(rows) },
    };
  };
  const plan = (): void => {
    sheet.notes.push(...applyHistory(job, journal, rows));
    for (const note of sheet.notes) console.error(`note: ${note}`);
  };
  if (options.dryRun) {
    plan();
    return outcome([...rows.map(previewLine), `${summaryLine(rows)}; nothing was run`], { dryRun: true });
  }

  const results = resolve(options.out ?? `${file.replace(/\.(csv|tsv|txt)$/i, "")}.results.csv`);
  if (realPathOrSelf(results) === path)
    throw new Failure("bad_input", "--out is the file of rows itself. Nothing was done.");
  const write = resultsWriter(results, sheet, rows);
  // One task for all rows, so that one approval can cover them; the same for each command on this file.
  const agent = `playbook-${name.slice(0, 40)}-${journal.mark}`;
  const batch = new Batch(job, journal, new DaemonClient(home, { ...identity, agent, lasting: false }));
  try {
    // Before the journal is read, so that nothing else writes to it.
    await job.send("playbook begin", { agent });
    plan();
    const unwritable = write();
    if (unwritable) throw new Failure("error", `${unwritable}. No row was run.`);
    await execute(batch, rows, limit, write);
    if (!batch.hasLostDaemon) await batch.client.call("browser_close", {});
  } finally {
    batch.client.close();
  }
  const stopped = batch.stopped ? [`stopped early: ${batch.stopped}`] : [];
  const lines = [...stopped, summaryLine(rows), write() ?? `results: ${results}`, ...nextSteps(rows)];
  return outcome(lines, { results, stopped: batch.stopped ?? null });
}
