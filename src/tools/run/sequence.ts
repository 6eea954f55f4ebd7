// One run: its steps in turn, each down the call path, until the last or the first failure.
import { ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, count, quote } from "../../core/text.js";
import { clicks, describeStep, maySubmit, type Step } from "../../flows/steps.js";
import { ifGone } from "../../page/document.js";
import { type FieldState, reviewLines } from "../../page/form-review.js";
import { firstLines } from "../../page/lines.js";
import { parseRef } from "../../page/locate.js";
import { snapshotLines } from "../../page/observe.js";
import type { Visit } from "../../page/visit.js";
import type { StepResult, Tool, ToolContext, ToolReport } from "../define.js";
import { awaitAnswer, awaitLateSend, exchangesSince, leaveField } from "./aftermath.js";
import { FormWatch, hasRemark, type Reading } from "./form-watch.js";
import { callOf } from "./step-calls.js";
import { notDoneLine, Transcript } from "./transcript.js";
import {
  blockedPage,
  type Caused,
  cameBack,
  describeRequest,
  effectOf,
  failedRequest,
  openQuestion,
  refusedOnReturn,
  refusedSubmit,
  resetFields,
  sentToSignIn,
  unanswered,
} from "./verdict.js";

/** The longest timer that a last click is given to send its form. A replay has nobody to read a note. */
const LATE_SEND_MS = { run: 3000, whole: 10_000 };
const RETURNED_LINES = 200;
const SEARCHED_LINES = 400;
const SHOWN_LINES = 30;
const MAX_REMARKS = 20;
const TOGGLE_CLICK = /^clicked (checkbox|radio|switch|option)\b/;

/** Follows a run from outside: to record it, or to keep a journal. */
export interface RunObserver {
  /** Nobody will read the result, so the page need not be listed. */
  isUnwatched?: boolean;
  /** The steps stand for the whole job, so no question may be left open at their end. */
  isWhole?: boolean;
  /** With the page as the step will find it, before any input. */
  beforeStep?(index: number, visit: Visit): void | Promise<void>;
  afterStep?(index: number, caused: Caused, failure: Failure | undefined): void;
}

function acts(step: Step): boolean {
  return !["wait", "expect", "read", "review", "scroll", "hover"].includes(step.do);
}

/** The step is done, whatever becomes of the page while it is looked at. */
async function afterwards<T>(visit: Visit, look: () => Promise<T>): Promise<T | undefined> {
  if (visit.deadline.aborted) return undefined;
  return look().catch((error: unknown) =>
    visit.deadline.aborted || error instanceof Failure ? undefined : ifGone(error),
  );
}

export class Sequence {
  readonly transcript = new Transcript();
  readonly #form = new FormWatch();
  /** The form as last read. */
  #reading: Reading | undefined;
  #isUnread = false;
  #readBack = "";
  #remarks: FieldState[] = [];
  /** The last step that may have sent the form. Its answer may come during a later one. */
  #submit: Caused | undefined;
  #hasPage = false;
  #hasListed = false;
  /** The start of the page after the last step, if it takes that to tell what earlier steps have left on it. */
  #finalPage: string[] = [];

  constructor(
    readonly steps: readonly Step[],
    readonly context: ToolContext,
    public tab: string | undefined,
    readonly observer: RunObserver = {},
  ) {}

  /** Throws at the first failure, with all that was done. */
  async run(): Promise<ToolReport> {
    let last: StepResult | undefined;
    for (const [index, step] of this.steps.entries()) {
      const caused: Caused = { lines: [], exchanges: [], pageUrl: "" };
      try {
        last = await this.#take(index, step, caused);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        this.observer.afterStep?.(index, caused, error);
        throw await this.#stopped(index, step, error, caused.lines.length > 0);
      }
      this.observer.afterStep?.(index, caused, undefined);
    }
    const { transcript } = this;
    const lines = [...transcript.lines, ...this.#formLines()];
    if (!transcript.isOnNewPage)
      return { lines: [...lines, ...transcript.earlierAdditions(this.#finalPage), ...transcript.changes] };
    if (this.steps.at(-1)?.do === "read" || this.observer.isUnwatched) return { lines };
    // A later look at the page has spoilt the step's own listing.
    const own = !this.#hasListed && effectOf(last?.report ?? { lines: [] }) && last?.report.body;
    return { lines, body: own || (await this.#snapshot()) };
  }

  async #take(index: number, step: Step, caused: Caused): Promise<StepResult> {
    const { tool, input } = callOf(step);
    const before = this.#reading;
    const isFinal = !this.steps.slice(index + 1).some(acts);
    const isLast = index === this.steps.length - 1;
    const late: string[] = [];
    const result = await this.context.step(this.#watched(tool, index, step, caused, late), { ...input, tab: this.tab });
    this.tab = result.tab;
    caused.lines = result.report.lines.length > 0 ? result.report.lines : [describeStep(step)];
    await this.transcript.add(index + 1, step, result);
    this.transcript.since(late);

    const reading = this.#reading === before ? undefined : this.#reading;
    const isButton = maySubmit(step) && !TOGGLE_CLICK.test(caused.lines[0] ?? "");
    if (reading) this.#note(reading, isButton, effectOf(caused) === "navigated");
    else if (effectOf(caused) === "navigated") this.#remarks = [];
    const form = before && reading && { before: before.fields, after: reading.fields };
    const returned = isButton && isFinal && form && cameBack(caused, form) ? await this.#pageLines(RETURNED_LINES) : [];
    const [open] = isLast && this.#submit ? unanswered(this.#submit) : [];
    const mayAsk = this.steps[index + 1]?.do === "dialog" || (isLast && !this.observer.isWhole);
    const failure =
      (mayAsk ? undefined : openQuestion(caused)) ??
      (this.#submit && failedRequest(this.#submit, isFinal)) ??
      (acts(step) ? blockedPage(caused, isLast) : undefined) ??
      (isButton && isFinal && before ? sentToSignIn(caused, before.fields) : undefined) ??
      (isButton
        ? (refusedSubmit(caused, form, isFinal) ?? refusedOnReturn(caused, returned, before?.fields))
        : resetFields(reading?.reset ?? [])) ??
      (open &&
        new Failure(
          "timeout",
          `${describeRequest(open)} has had no answer. It may yet take effect; check the site before sending it again.`,
        ));
    if (!failure) return result;
    if (reading)
      this.#remarks = [...new Set([...(isButton ? [] : reading.reset), ...reading.fields.filter(hasRemark)])];
    throw failure;
  }

  /** The step's own tool, with the run's looks at the page before and after it. */
  #watched(tool: Tool, index: number, step: Step, caused: Caused, late: string[]): Tool {
    // Any ref names the run's tab, and one from another tab is refused before the first step.
    const refs =
      index > 0 ? [] : this.steps.map(({ target }) => target).filter((one) => parseRef(one ?? "") !== undefined);
    return {
      ...tool,
      intent(input) {
        const intent = tool.intent?.(input);
        return { ...intent, targets: [...(intent?.targets ?? []), ...refs] };
      },
      run: async (input, context) => {
        const { visit } = context;
        const { page } = visit;
        this.#hasPage = true;
        if (step.do === "fill") await this.#form.begin(visit);
        await this.observer.beforeStep?.(index, visit);
        const start = performance.now();
        caused.pageUrl = page.url;
        const noteExchanges = (): void => {
          caused.ended = !visit.deadline.aborted;
          caused.exchanges = exchangesSince(visit, start);
        };
        const report = await tool.run(input, context).finally(noteExchanges);
        late.push(...((await afterwards(visit, () => this.#stay(index, report, visit, start))) ?? []));
        noteExchanges();
        if (acts(step)) this.#submit = maySubmit(step) || !this.steps.slice(index + 1).some(acts) ? caused : undefined;
        if (step.do === "goto") [this.#submit, this.#reading] = [undefined, undefined];
        await afterwards(visit, () => this.#lookAfter(index, step, visit, late));
        if (index === this.steps.length - 1 && !report.body) await afterwards(visit, () => this.#listFinalPage(visit));
        return report;
      },
    };
  }

  async #stay(index: number, { lines }: ToolReport, visit: Visit, start: number): Promise<string[]> {
    const [step, next] = this.steps.slice(index);
    // What typing brought up, such as a list of results, may close when the field is left.
    const isQuietText = lines[0]?.startsWith("filled ") && !lines.some((line) => line.startsWith("+"));
    if (isQuietText && (!next || clicks(next.do) || next.do === "review")) return leaveField(visit, !clicks(next?.do));
    const endsForm = this.#reading && step && maySubmit(step) && (!next || next.do === "goto" || next.do === "read");
    return endsForm ? awaitLateSend(visit, start, LATE_SEND_MS[this.observer.isWhole ? "whole" : "run"]) : [];
  }

  async #lookAfter(index: number, step: Step, visit: Visit, late: string[]): Promise<void> {
    const next = this.steps[index + 1];
    const submit = this.#submit;
    this.#isUnread ||= step.do === "fill";
    if (submit && (!next || next.do === "goto")) late.push(...(await awaitAnswer(visit, submit)));
    const mayLeave = !next || maySubmit(next) || next.do === "goto";
    if (!(this.#isUnread && mayLeave) && !(maySubmit(step) && this.#reading)) return;
    this.#reading = await this.#form.read(visit);
    const { held } = this.#reading;
    if (this.#isUnread && held > 0) this.#readBack = `read back: ${count(held, "field")} held what was set`;
    this.#isUnread = false;
  }

  async #listFinalPage(visit: Visit): Promise<void> {
    if (this.observer.isUnwatched || !this.transcript.hasAdditions || visit.page.dialog) return;
    this.#finalPage = await firstLines(await snapshotLines(visit), SEARCHED_LINES);
  }

  #note({ fields, reset }: Reading, isButton: boolean, hasLeft: boolean): void {
    // A button that empties a form has most likely used it.
    const changed = isButton ? reset.filter(({ empty }) => !empty) : [];
    const wasUsed = isButton && reset.length > 0;
    const emptied = reset.slice(0, 3).map(({ label }) => quote(clip(label, 60)));
    if (changed.length > 0)
      this.transcript.lines.push(
        "note: that changed fields that were set:",
        ...reviewLines(changed.slice(0, MAX_REMARKS)),
      );
    else if (wasUsed)
      this.transcript.lines.push(
        `note: that emptied ${reset.length > 3 ? count(reset.length, "field") : emptied.join(", ")}`,
      );
    this.#remarks = hasLeft || wasUsed ? fields.filter(({ flagged }) => flagged) : fields.filter(hasRemark);
  }

  #formLines(): string[] {
    const remarks = reviewLines(this.#remarks.slice(0, MAX_REMARKS));
    const more =
      this.#remarks.length > MAX_REMARKS
        ? [`… and ${this.#remarks.length - MAX_REMARKS} more; a review step has them`]
        : [];
    return [
      ...(this.#readBack ? [this.#readBack] : []),
      ...(remarks.length > 0 ? ["fields to look at:", ...remarks, ...more] : []),
    ];
  }

  async #pageLines(most: number): Promise<string[]> {
    this.#hasListed = true;
    return firstLines(await this.#snapshot(), most).catch(() => []);
  }

  async #snapshot(): Promise<AsyncIterable<string> | Iterable<string>> {
    const result = await this.context.step("browser_snapshot", { tab: this.tab }).catch(ignore);
    return result?.report.body ?? [];
  }

  async #stopped(index: number, step: Step, { code, message, details }: Failure, wasDone: boolean): Promise<Failure> {
    const { transcript, steps } = this;
    const changes = wasDone && !transcript.isOnNewPage ? transcript.changes : [];
    const wantsPage = this.#hasPage && changes.length === 0 && !["unresponsive", "crash", "paused"].includes(code);
    const shown = wantsPage && !this.observer.isUnwatched ? await this.#pageLines(SHOWN_LINES) : changes;
    return new Failure(
      code,
      `the run stopped at step ${index + 1} of ${steps.length}, ${describeStep(step)}: ${message}`,
      [
        // A fill is a `browser_fill_form` of one field, whose count of fields would only confuse.
        ...details.filter((line) => !line.startsWith("stopped at field ")),
        ...(transcript.lines.length > 0 ? ["done:", ...transcript.lines] : ["done: no step"]),
        ...notDoneLine(steps, index + 1),
        ...this.#formLines(),
        ...(shown.length > 0 ? ["the page shows:", ...shown] : []),
      ],
    );
  }
}
