// Which rows of a file are to be run, given what its journal says of earlier commands.
import { readFileSync, statSync } from "node:fs";
import { Failure, messageOf } from "../core/errors.js";
import { count } from "../core/text.js";
import { decode } from "../flows/csv.js";
import type { Entry, Journal } from "../flows/journal.js";
import { variablesFor } from "../flows/playbooks.js";
import { editedRows, identify } from "../flows/row-history.js";
import { readSheet, type Sheet, stepsFor } from "../flows/sheet.js";
import { checkRuns, type Job } from "./job.js";
import type { Outcome, PlannedRow } from "./results.js";

const MAX_BYTES = 20_000_000;
const EDITED = "it looks like an edit of a row that was submitted, so it was not run";

export function loadSheet({ playbook, given, options }: Job, path: string): Sheet {
  try {
    if (statSync(path).size > MAX_BYTES)
      throw new Failure("bad_input", "it is over 20 MB. Nothing was done. Split it.");
    const { text, guessed } = decode(readFileSync(path), options.encoding);
    const sheet = readSheet(text, playbook, given);
    if (sheet.rows.length === 0) throw new Failure("bad_input", "it has no rows under its header. Nothing was done.");
    if (guessed) sheet.notes.push(`it is not UTF-8, and was read as ${guessed}; --encoding names another`);
    return sheet;
  } catch (error) {
    if (error instanceof Failure) throw new Failure(error.code, `${path}: ${error.message}`);
    throw new Failure("not_found", `${path} cannot be read (${messageOf(error)}). Nothing was done.`);
  }
}

function unsent(status: Outcome["status"], message = ""): Outcome {
  return { status, sent: false, message, output: "" };
}

export async function checkRows(job: Job, sheet: Sheet): Promise<{ rows: PlannedRow[]; limit: number }> {
  const { playbook, given } = job;
  const runs = sheet.rows.map(({ values }) => ({
    steps: stepsFor(playbook.steps, values),
    vars: variablesFor(playbook, new Map([...given, ...values])),
  }));
  const { faults, limit } = await checkRuns(job, runs);
  // A missing fact is the playbook's fault, and not each row's.
  if (faults[0] && faults.every((fault) => fault === faults[0]))
    throw new Failure("bad_input", `${faults[0]} No row was run.`);
  const identities = identify(sheet.rows);
  const rows = sheet.rows.flatMap((row, index) => {
    const [identity, run, fault] = [identities[index], runs[index], row.fault ?? faults[index]];
    const outcome = fault ? unsent("failed", `bad_input: ${fault}`) : unsent("ready");
    return identity && run ? [{ row, identity, vars: run.vars, outcome }] : [];
  });
  const repeats = rows.filter(({ identity }) => !identity.key.endsWith("-1")).map(({ row }) => row.line);
  if (repeats.length > 0)
    sheet.notes.push(
      `line ${repeats.slice(0, 20).join(", ")}${repeats.length > 20 ? ", …" : ""} repeats an earlier row, and counts as a row of its own`,
    );
  return { rows, limit };
}

/** What the playbook submitted from the other file that has the most of these rows, as one saved under a new name has. */
function fromOtherFile(journal: Journal, rows: readonly PlannedRow[]): Map<string, Entry> {
  const keys = new Set(rows.map(({ identity }) => identity.key));
  const others = journal
    .siblings()
    .map((other) => ({ other, shared: other.keys().filter((key) => keys.has(key)).length }));
  const [best] = others.filter(({ shared }) => shared > 0).sort((a, b) => b.shared - a.shared);
  return new Map([...(best?.other.entries() ?? [])].filter(([, { sent }]) => sent));
}

/** Gives each row that is not to be run its outcome, and brings the journal in line. Returns notes for the user. */
export function applyHistory({ options }: Job, journal: Journal, rows: readonly PlannedRow[]): string[] {
  const { resume, again, dryRun, retry = [] } = options;
  const stray = retry.find((line) => !rows.some(({ row }) => row.line === line));
  if (stray !== undefined)
    throw new Failure("bad_input", `--retry names line ${stray}, on which no row starts. Nothing was done.`);
  const own = journal.entries();
  const other = own.size === 0 && !again ? fromOtherFile(journal, rows) : new Map<string, Entry>();
  const entries = again ? new Map<string, Entry>() : resume && own.size === 0 ? other : own;
  const submitted = rows.filter(({ identity }) => entries.get(identity.key)?.sent);
  if (submitted.length > 0 && !resume && !dryRun) {
    throw new Failure(
      "repeated",
      `an earlier command submitted ${submitted.length} of this file's ${count(rows.length, "row")}, or may have. Nothing was done. Pass --resume to run the others, or --again to submit every row once more.`,
    );
  }
  const edited =
    resume || submitted.length > 0
      ? editedRows(
          rows.map(({ identity }) => identity),
          entries,
        )
      : new Set();
  for (const planned of rows.filter(({ row }) => !retry.includes(row.line))) {
    const entry = entries.get(planned.identity.key);
    if (entry?.sent) planned.outcome = { ...entry, earlier: true };
    else if (edited.has(planned.identity.key)) planned.outcome = { ...unsent("in_doubt", EDITED), sent: true };
  }
  if (!dryRun) {
    if (entries === other) for (const [key, entry] of other) journal.write(key, entry);
    const retried = rows.filter(({ row }) => retry.includes(row.line)).map(({ identity }) => identity.key);
    for (const key of again ? own.keys() : retried) journal.forget(key);
  }
  const repeats = resume ? 0 : rows.filter(({ identity }) => other.has(identity.key)).length;
  return repeats > 0
    ? [`${count(repeats, "row")} went through this playbook before, from another file; --resume leaves such rows out`]
    : [];
}
