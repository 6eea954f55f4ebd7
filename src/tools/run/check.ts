// All that can be known to be wrong with a run before its first step.
import { Failure } from "../../core/errors.js";
import { nearest } from "../../core/nearest.js";
import { clip, count, quote } from "../../core/text.js";
import { listOf, readStep, type Step, type Value } from "../../flows/steps.js";
import {
  expandStep,
  expandValue,
  type Lookup,
  placeholdersIn,
  type Variables,
  variableNamed,
} from "../../flows/variables.js";
import { parseChord } from "../../page/keys.js";
import { normalizeUrl } from "../../policy/urls.js";
import type { ProjectFiles } from "../../store/project-files.js";
import type { Knowledge } from "../memory-access.js";
import { Misuse } from "../parse.js";

export interface CheckedStep {
  /** As its author wrote it. */
  written: Step;
  /** With its variables and facts put in. */
  step: Step;
}

interface Surroundings {
  memory: Knowledge;
  files: ProjectFiles;
}

const MAX_FAULTS = 40;
const KINDS = ["var", "fact", "secret"];

function wrong(message: string): Failure {
  return new Failure("bad_input", message);
}

function suggestion(name: string, known: readonly string[]): string {
  const [meant] = nearest(name, known, { tolerance: 0.5 });
  return meant ? ` (did you mean ${meant}?)` : "";
}

function placeholderFaults(step: Step, vars: Variables, { memory }: Surroundings): Failure[] {
  const typed = step.do === "fill" ? step.value : undefined;
  const untyped = placeholdersIn(step.target, typed === undefined ? step.value : undefined);
  const misplaced = untyped.some(({ kind }) => kind === "secret");
  const missing = placeholdersIn(step.target, step.value).flatMap(({ kind, name }) => {
    const named = quote(clip(name, 64));
    if (kind === "var")
      return wrong(
        `the variable ${named} has no value${suggestion(name, [...vars.keys()])}; pass it in vars, or with --var`,
      );
    if (kind === "fact") return new Failure("not_found", memory.facts.whyMissing(name));
    const [meant] = nearest(kind, KINDS, { tolerance: 0.4 });
    if (kind !== "secret") return meant ? wrong(`{{${kind}:…}} is no placeholder; did you mean {{${meant}:…}}?`) : [];
    const names = memory.secretNames();
    const next = 'the owner stores it with "tabwarden secret set"';
    return names.includes(name)
      ? []
      : new Failure("not_found", `there is no secret ${named}${suggestion(name, names)}; ${next}`);
  });
  return misplaced ? [...missing, wrong("a secret can only be the value of a fill")] : missing;
}

function checkValue({ do: kind, target, value }: Step, { memory, files }: Surroundings): void {
  if (target !== undefined && !target.trim()) throw wrong("its target is empty");
  if (Array.isArray(value) && kind !== "fill" && kind !== "upload") throw wrong(`${kind} takes one value, not a list`);
  const text = String(value ?? "").trim();
  if (kind === "goto") memory.admit(normalizeUrl(text));
  if (kind === "press") parseChord(String(value));
  if (kind === "upload") for (const path of listOf(value)) files.readable(path);
  if (kind === "dialog" && !/^(accept|dismiss|true|false)$/i.test(text)) throw wrong("dialog takes accept or dismiss");
  if ((kind === "wait" || kind === "expect") && !target && !text) throw wrong(`${kind} needs a text that is not empty`);
  const seconds = kind === "wait" ? secondsIn(value) : undefined;
  if (seconds !== undefined && !(seconds >= 0 && seconds <= 600)) throw wrong("wait takes 0 to 600 seconds");
}

/** A wait for some time, as against one for a text: a number, or a duration such as `2s`. */
export function secondsIn(value: Value | undefined): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s)$/.exec(String(value)) ?? [];
  if (amount !== undefined) return Number(amount) / (unit === "ms" ? 1000 : 1);
  return typeof value === "number" ? value : undefined;
}

function valueFaults(step: Step, surroundings: Surroundings): Failure[] {
  try {
    checkValue(step, surroundings);
    return [];
  } catch (error) {
    if (error instanceof Failure) return [error];
    throw error;
  }
}

function refusal(faults: readonly { number: number; fault: Failure }[]): Failure {
  const lines = faults.map(({ number, fault }) => `step ${number}: ${fault.message.replace(/ Nothing was \w+\./, "")}`);
  const rest = lines.length > MAX_FAULTS ? [`… and ${lines.length - MAX_FAULTS} more`] : [];
  const codes = new Set(faults.map(({ fault }) => fault.code));
  const [code = "bad_input"] = codes.size === 1 ? codes : [];
  const message = `the steps have ${count(faults.length, "fault")}. Nothing was done. Mend them, and send the run again:`;
  const details = [...lines.slice(0, MAX_FAULTS), ...rest];
  return code === "bad_input" ? new Misuse(message, details) : new Failure(code, message, details);
}

/** The steps, ready to run. If any is wrong, throws a failure that lists every fault. */
export function checkSteps(raw: readonly unknown[], vars: Variables, surroundings: Surroundings): CheckedStep[] {
  const fact: Lookup = ({ kind, name }) => (kind === "fact" ? surroundings.memory.facts.find(name) : undefined);
  const lookup: Lookup = (placeholder) => {
    const value = placeholder.kind === "var" ? variableNamed(vars, placeholder.name) : undefined;
    return value === undefined ? fact(placeholder) : expandValue(value, fact);
  };
  const checked: CheckedStep[] = [];
  const faults = raw.flatMap((given, index) => {
    const { step: written, faults: shape } = readStep(given);
    let found = shape.map(wrong);
    if (written) {
      const step = expandStep(written, lookup);
      found = placeholderFaults(step, vars, surroundings);
      if (found.length === 0) found = valueFaults(step, surroundings);
      checked.push({ written, step });
    }
    return found.map((fault) => ({ number: index + 1, fault }));
  });
  if (faults.length > 0) throw refusal(faults);
  return checked;
}
