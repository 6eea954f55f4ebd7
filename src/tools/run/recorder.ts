// Follows a run that is to be saved, and keeps what only the live page knows: its address, and its names for things.
import { Failure } from "../../core/errors.js";
import type { Recorded } from "../../flows/recording.js";
import type { Kind } from "../../flows/steps.js";
import type { Purpose } from "../../injected/protocol.js";
import { isFleeting, lastingTarget } from "../../page/lasting-target.js";
import { locate } from "../../page/locate.js";
import type { Visit } from "../../page/visit.js";
import type { CheckedStep } from "./check.js";
import type { RunObserver } from "./sequence.js";

const PURPOSES: Partial<Record<Kind, Purpose>> = {
  click: "point",
  doubleclick: "point",
  hover: "point",
  upload: "upload",
  read: "read",
  scroll: "read",
};

export class Recorder implements RunObserver {
  readonly isWhole = true;
  readonly #steps: Recorded[];
  #start: string | undefined;

  constructor(readonly checked: readonly CheckedStep[]) {
    this.#steps = checked.map(({ written }) => ({ ...written }));
  }

  /** Why the steps could not be replayed, if so. */
  get obstacle(): string | undefined {
    const index = this.#steps.findIndex(({ target }) => target !== undefined && isFleeting(target));
    if (index >= 0) return `the target of step ${index + 1} has no name or selector that would find it again`;
    return this.#start?.startsWith("http") === false
      ? "it did not begin on a web page; start it with a goto"
      : undefined;
  }

  get steps(): Recorded[] {
    return this.#start === undefined ? this.#steps : [{ do: "goto", value: this.#start }, ...this.#steps];
  }

  async beforeStep(index: number, visit: Visit): Promise<void> {
    const step = this.#steps[index];
    if (index === 0 && step?.do !== "goto") this.#start = visit.page.url;
    const target = this.checked[index]?.step.target;
    if (!step || target === undefined) return;
    // A selector makes a poor name for a variable.
    if (!isFleeting(target) && !(step.do === "fill" && /[#[>]|^\./.test(target))) return;
    const purpose = PURPOSES[step.do] ?? "fill";
    try {
      const element = await locate(visit, target, purpose);
      if (isFleeting(step.target ?? "")) step.target = (await lastingTarget(visit, element, purpose)) ?? target;
      step.label = element.line.name;
    } catch (error) {
      // The step itself is about to say what is wrong with its target.
      if (!(error instanceof Failure)) throw error;
    }
  }
}
