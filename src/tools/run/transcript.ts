// What a run has to tell: a line a step, the evidence that matters, the last changes, and what earlier steps left.
import { count } from "../../core/text.js";
import { describeStep, type Step } from "../../flows/steps.js";
import type { StepResult } from "../define.js";

const CHANGE = /^(?:[+~-] +- |… and (?:\d+ )?more)/;
const MAX_CHANGES = 40;
/** A name, a hint or a text, which a bare `list` or `row` lacks. */
const SAYS_SOMETHING = /"|: /;
const MAX_EARLIER = 20;
const MAX_UNDONE = 12;
const MAX_READ_CHARACTERS = 1_000_000;

/** What a line of a difference and the same line of a snapshot have in common. */
function keyOf(line: string): string {
  return /\[ref=e\d+\]/.exec(line)?.[0] ?? line.replace(/^[+~-]? *- /, "");
}

export class Transcript {
  readonly lines: string[] = [];
  /** What the steps of kind `read` gave. */
  readonly readings: string[] = [];
  /** The last step that acted led to a page that the agent has not seen. */
  isOnNewPage = false;
  #changes: string[] = [];
  /** The lines that steps other than fills have brought up on this page. */
  readonly #added = new Set<string>();

  get hasAdditions(): boolean {
    return this.#added.size > 0 && !this.isOnNewPage;
  }

  /** Those of the page's lines that a step brought up, and that `changes` does not tell. */
  earlierAdditions(page: readonly string[]): string[] {
    const told = new Set(this.changes.map(keyOf));
    const left = page.filter(
      (line) => this.#added.has(keyOf(line)) && !told.has(keyOf(line)) && SAYS_SOMETHING.test(line),
    );
    if (left.length === 0) return [];
    const rest =
      left.length > MAX_EARLIER ? [`  … and ${left.length - MAX_EARLIER} more; browser_snapshot has them`] : [];
    const shown = left.slice(0, MAX_EARLIER).map((line) => `  ${line.trim().replace(/(?<=\]):$/, "")}`);
    return ["earlier steps added:", ...shown, ...rest];
  }

  get changes(): string[] {
    const kept = this.#changes.slice(-MAX_CHANGES);
    return kept.length < this.#changes.length
      ? ["… earlier changes are left out; browser_snapshot has the page", ...kept]
      : kept;
  }

  async add(number: number, step: Step, { since, report }: Pick<StepResult, "since" | "report">): Promise<void> {
    const end = report.lines.findIndex((line) => line.startsWith("effect: "));
    const [did, effect, evidence] =
      end < 0
        ? [report.lines, undefined, []]
        : [report.lines.slice(0, end), report.lines[end], report.lines.slice(end + 1)];
    this.since(since);
    const told = step.do === "read" ? [describeStep(step), ...did] : did;
    this.lines.push(`${number}. ${told[0] ?? describeStep(step)}`, ...told.slice(1));
    if (step.do === "read" || step.do === "review") await this.#addBody(step, report.body ?? []);
    if (effect === undefined) return;

    const isFill = step.do === "fill" || step.do === "upload";
    const isPlain = isFill ? /changed|none/.test(effect) : step.do === "goto" && /navigated/.test(effect);
    if (!isPlain) this.lines.push(effect);
    if (!isFill || report.body) [this.isOnNewPage, this.#changes] = [report.body !== undefined, []];
    if (report.body) this.#added.clear();
    if (!isFill) for (const line of evidence) if (line.startsWith("+ ")) this.#added.add(keyOf(line));
    // That a field holds its value goes without saying.
    this.#sort(evidence.filter((line) => !isFill || !CHANGE.test(line) || line.startsWith("+")));
  }

  /** Takes what the page did by itself, between two steps. */
  since(lines: readonly string[]): void {
    if (lines.some((line) => line.startsWith("navigated to "))) [this.isOnNewPage, this.#changes] = [true, []];
    this.#sort(lines);
  }

  #sort(lines: readonly string[]): void {
    for (const line of lines) {
      if (CHANGE.test(line)) this.#changes.push(line);
      else if (!line.startsWith("focus: ")) this.lines.push(line);
    }
  }

  async #addBody(step: Step, body: AsyncIterable<string> | Iterable<string>): Promise<void> {
    let size = 0;
    for await (const line of body) {
      size += line.length;
      if (size > MAX_READ_CHARACTERS) return void this.lines.push("note: cut here; browser_read has all of it");
      // Indented, so that a numbered list in the page cannot pass for steps.
      this.lines.push(line && `  ${line}`);
      if (step.do === "read") this.readings.push(line);
    }
  }
}

export function notDoneLine(steps: readonly Step[], from: number): string[] {
  const left = steps.slice(from).map((step, index) => `${from + index + 1}. ${describeStep(step)}`);
  const rest = left.length > MAX_UNDONE ? `; and ${count(left.length - MAX_UNDONE, "more step")}` : "";
  return left.length > 0 ? [`not done: ${left.slice(0, MAX_UNDONE).join("; ")}${rest}`] : [];
}
