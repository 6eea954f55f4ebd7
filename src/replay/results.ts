// What became of the rows, for the terminal, for programs and for a spreadsheet.
import writeFileAtomic from "write-file-atomic";
import { clip, count, MASK, quote, tail } from "../core/text.js";
import { csvText } from "../flows/csv.js";
import { isSensitiveName } from "../flows/recording.js";
import type { RowIdentity } from "../flows/row-history.js";
import type { Row, Sheet } from "../flows/sheet.js";
import { listOf } from "../flows/steps.js";
import type { Variables } from "../flows/variables.js";

export type Status = "done" | "failed" | "in_doubt" | "ready" | "not_run";

export interface Outcome {
  status: Status;
  /** Some of it may have reached the site. */
  sent: boolean;
  message: string;
  output: string;
  /** It is from the journal, and not from this command. */
  earlier?: boolean;
  hidden?: string[];
}

export interface PlannedRow {
  row: Row;
  identity: RowIdentity;
  vars: Variables;
  outcome: Outcome;
}

/** Tells the variables whose values are not to be shown: by their names, or since a row typed one as a password. */
function secrecyOf(rows: readonly PlannedRow[]): (name: string) => boolean {
  const typed = new Set(rows.flatMap(({ outcome }) => outcome.hidden ?? []));
  return (name) => typed.has(name) || isSensitiveName(name);
}

export function shownValues(vars: Variables, isSecret = isSensitiveName): Record<string, string> {
  return Object.fromEntries([...vars].map(([name, value]) => [name, isSecret(name) ? MASK : listOf(value).join(", ")]));
}

export function rowLine({ row, outcome: { status, message, earlier } }: PlannedRow): string {
  return `line ${row.line}: ${status.replace("_", " ")}${earlier ? " (earlier)" : ""}${message && `: ${tail(message)}`}`;
}

export function previewLine(planned: PlannedRow): string {
  const values = Object.entries(shownValues(planned.row.values)).map(
    ([name, value]) => `${name}=${quote(clip(value, 200))}`,
  );
  return `${rowLine(planned)}${planned.outcome.status === "ready" ? `: ${values.join(" ")}` : ""}`;
}

export function tally(rows: readonly PlannedRow[]): Record<Status, number> {
  const counts = { done: 0, failed: 0, in_doubt: 0, ready: 0, not_run: 0 };
  for (const { outcome } of rows) counts[outcome.status]++;
  return counts;
}

export function summaryLine(rows: readonly PlannedRow[]): string {
  const earlier = rows.filter(({ outcome }) => outcome.earlier && outcome.status === "done").length;
  const parts = Object.entries(tally(rows))
    .filter(([, amount]) => amount > 0)
    .map(
      ([status, amount]) =>
        `${amount} ${status.replace("_", " ")}${status === "done" && earlier > 0 ? ` (${earlier} earlier)` : ""}`,
    );
  return `${count(rows.length, "row")}: ${parts.join(", ")}`;
}

export function rowsJson(rows: readonly PlannedRow[]): object[] {
  const isSecret = secrecyOf(rows);
  return rows.map(({ row, outcome: { status, sent, message, output, earlier = false } }, index) => {
    return {
      row: index + 1,
      line: row.line,
      status,
      sent,
      earlier,
      message,
      output,
      vars: shownValues(row.values, isSecret),
    };
  });
}

export function writeResults(path: string, { header, feeds, delimiter }: Sheet, rows: readonly PlannedRow[]): void {
  const isSecret = secrecyOf(rows);
  const hidden = header.cells.map((heading, index) => isSensitiveName(heading) || isSecret(feeds[index] ?? ""));
  const lines = rows.map(({ row, outcome: { status, message, output } }) => [
    String(row.line),
    // A file left by a killed command cannot tell what became of these; the journal can.
    status === "ready" ? "unfinished" : status,
    ...hidden.map((isHidden, index) => (isHidden ? MASK : (row.cells[index] ?? ""))),
    message,
    output,
  ]);
  writeFileAtomic.sync(path, csvText([["line", "status", ...header.cells, "message", "output"], ...lines], delimiter), {
    fsync: false,
  });
}
