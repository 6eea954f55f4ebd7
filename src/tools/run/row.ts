// One row of `playbook run --csv`: a run in a spare tab, with its journal kept by the daemon, which outlives the command.
import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import { type Entry, JOURNAL_ID, type Journal, ROW_KEY } from "../../flows/journal.js";
import { MAX_STEPS, maySubmit } from "../../flows/steps.js";
import { variablesIn } from "../../flows/variables.js";
import { writes } from "../../page/evidence.js";
import type { Exchange } from "../../page/network.js";
import type { Visit } from "../../page/visit.js";
import { defineTool, type Tool } from "../define.js";
import { inSpareTab } from "../spare-tab.js";
import { type CheckedStep, checkSteps } from "./check.js";
import { type RunObserver, Sequence } from "./sequence.js";
import { toVariables, varsInput } from "./tool.js";
import { type Caused, effectOf, hasSent } from "./verdict.js";

const MAX_MESSAGE = 1000;
const MAX_OUTPUT = 8000;
/** A step that ends in one of these, with no request made, sent no input or had it turned down by the page. */
const NOT_SENT = new Set([
  "not_found",
  "ambiguous",
  "not_actionable",
  "not_applied",
  "stale_ref",
  "bad_input",
  "denied",
  "policy",
]);

const input = z.object({
  steps: z.array(z.unknown()).min(1).max(MAX_STEPS),
  vars: varsInput,
  /** The variables that come from the row. */
  columns: z.array(z.string()),
  journal: z.string().regex(JOURNAL_ID),
  key: z.string().regex(ROW_KEY),
  attempt: z.string().max(40),
  cells: z.array(z.string().max(40)).max(20_000),
});

/** A gateway that gave up waiting cannot know what the site did. */
function isRefusal(exchange: Exchange): boolean {
  const { status = 0 } = exchange;
  return writes(exchange) && status >= 400 && ![502, 504, 520, 524].includes(status);
}

class RowJournal implements RunObserver {
  readonly isUnwatched = true;
  readonly isWhole = true;
  #sent = false;
  /** The site answered the last step that sent anything with a refusal. */
  #wasRefused = false;
  #isMarked = false;
  /** Before this step nothing of the row is on the page: a sign-in or a menu submits no row. */
  readonly #first: number;
  readonly #lastSubmit: number;

  constructor(
    readonly journal: Journal,
    readonly row: z.output<typeof input>,
    readonly steps: readonly CheckedStep[],
    readonly redact: (text: string) => string,
  ) {
    this.#first = steps.findIndex(({ written }) => variablesIn([written]).some((name) => row.columns.includes(name)));
    this.#lastSubmit = steps.findLastIndex(({ step }) => maySubmit(step));
  }

  beforeStep(index: number, visit: Visit): void {
    if (this.#sent || !this.#maySend(index)) return;
    // A row that is cut short while its click waits for the owner has not been sent.
    if (index <= this.#lastSubmit) visit.onInput = () => this.#mark(index);
    else this.#mark(index);
  }

  afterStep(index: number, caused: Caused, failure: Failure | undefined): void {
    const effect = effectOf(caused);
    const hasMoved = effect !== undefined && effect !== "changed" && effect !== "none";
    const pages = caused.exchanges.filter(({ type }) => type === "Document");
    // A list may submit its form as soon as it is set.
    if (!this.#sent && !this.#isMarked && index >= this.#first && pages.some(writes)) this.#mark(index);
    if (!this.#isMarked) return;
    const isHarmless = failure
      ? NOT_SENT.has(failure.code) &&
        caused.ended === true &&
        !hasMoved &&
        !pages.some((one) => one.status !== undefined)
      : index < this.#lastSubmit && !(hasMoved && this.#hasFilled(index));
    this.#sent ||= hasSent(caused) || !isHarmless;
    if (hasSent(caused)) this.#wasRefused = failure?.code === "not_applied" || caused.exchanges.some(isRefusal);
    if (this.#sent) return;
    this.#isMarked = false;
    this.#write({ status: "failed", sent: false, message: "it was cut short before anything was sent", output: "" });
  }

  end(failure: string | undefined, output: string): void {
    const sent = this.#sent || this.#isMarked;
    const status = failure === undefined ? "done" : sent && !this.#wasRefused ? "in_doubt" : "failed";
    this.#write({ status, sent: sent || failure === undefined, message: failure ?? "", output });
  }

  /** Throws if another command has got to the row. */
  checkOwn(): void {
    const entry = this.journal.read(this.row.key);
    if (entry?.sent && (entry.attempt !== this.row.attempt || !(this.#isMarked || this.#sent)))
      throw new Failure("repeated", "this row has been submitted already. It was not sent again.");
  }

  /** With nothing left to click, the page may save each field as it is set. */
  #maySend(index: number): boolean {
    const step = this.steps[index]?.step;
    if (!step || index < Math.min(this.#first, this.#lastSubmit)) return false;
    return (
      maySubmit(step) ||
      (index > this.#lastSubmit && ["fill", "upload", "goto"].includes(step.do) && index >= this.#first)
    );
  }

  #hasFilled(index: number): boolean {
    return this.steps
      .slice(Math.max(0, this.#first), index)
      .some(({ step }) => step.do === "fill" || step.do === "upload");
  }

  #mark(index: number): void {
    const message = `the run was cut short at or after step ${index + 1}, which may have submitted it`;
    this.#write({ status: "in_doubt", sent: true, message, output: "" });
    this.#isMarked = true;
  }

  #write(entry: Omit<Entry, "attempt" | "cells" | "hidden">): void {
    const { key, attempt, cells, columns, vars } = this.row;
    const hidden = columns.filter((name) => this.redact(String(vars[name])) !== String(vars[name]));
    const other = this.journal.read(key);
    if (other?.sent && other.attempt !== attempt) this.checkOwn();
    this.journal.write(key, { ...entry, attempt, cells, hidden });
  }
}

/** The failure's own line, and what the page said of the fields. */
function summaryOf({ code, message, details }: Failure): string {
  const remarks = details.filter((line) =>
    /^- ".*\((differs|required|invalid)|^request: .* (4|5|failed)|^[+~] +- (alert|status)/.test(line),
  );
  return [`${code}: ${message}`, ...remarks].join(" ").replace(/ \[ref=e\d+\]/g, "");
}

/** It is the command's way in, and is not listed to agents. */
export const rowTool: Tool = defineTool({
  name: "browser_run_row",
  description: "Run a playbook's steps for one row of a CSV file.",
  effect: "write",
  input,
  intent: () => ({ need: "steps", keepsTab: true }),
  async run(row, context) {
    const { memory } = context;
    const checked = checkSteps(row.steps, toVariables(row.vars), context);
    const steps = checked.map(({ step }) => step);
    const journal = new RowJournal(memory.journal(row.journal), row, checked, memory.redact);
    journal.checkOwn();
    return inSpareTab(context, String(steps.find((step) => step.do === "goto")?.value ?? ""), async (tab) => {
      const sequence = new Sequence(steps, context, tab, journal);
      const output = (): string => clip(sequence.transcript.readings.map(memory.redact).join("\n").trim(), MAX_OUTPUT);
      try {
        await sequence.run();
      } catch (error) {
        if (error instanceof Failure) journal.end(clip(memory.redact(summaryOf(error)), MAX_MESSAGE), output());
        throw error;
      }
      journal.end(undefined, output());
      return { lines: ["the row is done"] };
    });
  },
});
