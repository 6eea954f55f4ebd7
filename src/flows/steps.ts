// What a step is, and what can be wrong with its shape.
import { parseJson } from "../core/json.js";
import { nearest } from "../core/nearest.js";
import { clip, quote } from "../core/text.js";

export const KINDS = [
  "goto",
  "fill",
  "click",
  "doubleclick",
  "hover",
  "press",
  "scroll",
  "upload",
  "wait",
  "expect",
  "read",
  "review",
  "dialog",
] as const;
export const MAX_STEPS = 200;

export type Kind = (typeof KINDS)[number];
export type Value = string | number | boolean | string[];

export interface Step {
  do: Kind;
  target?: string | undefined;
  value?: Value | undefined;
}

type Use = "needed" | "optional" | "unused";

const SHAPES: Record<Kind, { target: Use; value: Use; valueIs?: string }> = {
  goto: { target: "unused", value: "needed", valueIs: "the URL" },
  fill: { target: "needed", value: "needed", valueIs: "what to set" },
  click: { target: "needed", value: "unused" },
  doubleclick: { target: "needed", value: "unused" },
  hover: { target: "needed", value: "unused" },
  press: { target: "optional", value: "needed", valueIs: "the key" },
  scroll: { target: "optional", value: "optional" },
  upload: { target: "optional", value: "needed", valueIs: "a path, or a list of paths" },
  wait: { target: "optional", value: "optional" },
  expect: { target: "optional", value: "optional" },
  read: { target: "optional", value: "unused" },
  review: { target: "optional", value: "unused" },
  dialog: { target: "unused", value: "needed", valueIs: "accept or dismiss" },
};

function aliases<T extends string>(words: Partial<Record<T, string>>): Map<string, T> {
  return new Map(
    Object.entries(words).flatMap(([meant, list]) =>
      String(list)
        .split(" ")
        .map((word) => [word, meant as T] as const),
    ),
  );
}

/** The words of the single tools and of test libraries, which models carry over into steps. */
const OTHER_KINDS = aliases<Kind>({
  goto: "navigate open visit",
  fill: "type select selectoption set choose check uncheck",
  doubleclick: "dblclick",
  press: "presskey",
  upload: "fileupload",
  wait: "waitfor",
  expect: "assert verify",
  dialog: "handledialog",
});
const OTHER_KEYS = aliases({
  do: "action type op",
  target: "ref selector label field name",
  value: "url text key values option path paths checked time seconds accept",
});
/** They only describe the step. */
const REMARKS = ["element", "description", "comment"];
/** So do these, beside one of the others, as in `browser_fill_form`. */
const BESIDE = new Map([
  ["type", ["do", "action"]],
  ["name", ["target", "ref", "selector"]],
  ["label", ["target", "ref", "selector"]],
]);
/** Without a value, these set a checkbox. */
const TICKS = new Map([
  ["check", true],
  ["uncheck", false],
]);

function wordOf(given: unknown): string {
  return typeof given === "string" ? given.toLowerCase().replace(/^\s*browser_|[\s_-]/g, "") : "";
}

export function isScalar(value: unknown): value is string | number | boolean {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

export function toValue(given: unknown): Value | undefined {
  if (isScalar(given)) return given;
  return Array.isArray(given) && given.every(isScalar) ? given.map(String) : undefined;
}

export function listOf(value: Value | undefined): string[] {
  return value === undefined ? [] : [value].flat().map(String);
}

export function clicks(kind: Kind | undefined): boolean {
  return kind === "click" || kind === "doubleclick";
}

/** Any of these may send a form. */
export function maySubmit({ do: kind }: Step): boolean {
  return clicks(kind) || kind === "press" || kind === "dialog";
}

/** A step in a few words. It leaves out what a fill would type. */
export function describeStep({ do: kind, target, value }: Step): string {
  const subject = kind === "fill" || kind === "upload" ? (target ?? value) : (value ?? target);
  return subject === undefined ? kind : `${kind} ${quote(clip(String(subject), 60))}`;
}

function kindOf(given: unknown, faults: string[]): Kind | undefined {
  const word = wordOf(given);
  const kind = KINDS.find((one) => one === word) ?? OTHER_KINDS.get(word);
  if (kind) return kind;
  const [meant] = nearest(word, KINDS, { tolerance: 0.5 });
  const hint = meant ? `did you mean ${meant}?` : `it is one of ${KINDS.join(", ")}`;
  faults.push(word ? `${quote(clip(word, 30))} is no kind of step; ${hint}` : `"do" is missing; ${hint}`);
  return undefined;
}

function fieldsOf(raw: object, faults: string[]): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [given, value] of Object.entries(raw)) {
    const isRemark = REMARKS.includes(given) || BESIDE.get(given)?.some((other) => other in raw);
    const key = OTHER_KEYS.get(given) ?? given;
    if (value === null || value === undefined || isRemark) continue;
    if (!["do", "target", "value"].includes(key))
      faults.push(`${quote(clip(key, 30))} is not a key of a step, which has do, target and value`);
    else if (fields.has(key) && fields.get(key) !== value) faults.push(`its ${key} is given twice`);
    else fields.set(key, /^(time|seconds)$/.test(given) && Number(value) >= 0 ? Number(value) : value);
  }
  return fields;
}

function shapeFaults({ do: kind, target, value }: Step): string[] {
  const shape = SHAPES[kind];
  const checks: [boolean, string][] = [
    [shape.target === "needed" && !target, `${kind} needs a target`],
    [shape.target === "unused" && target !== undefined, `${kind} takes no target`],
    [shape.value === "needed" && value === undefined, `${kind} needs a value: ${shape.valueIs}`],
    [shape.value === "unused" && value !== undefined, `${kind} takes no value; to set a control, use fill`],
    [(kind === "wait" || kind === "expect") && !target && value === undefined, `${kind} needs a value: the text`],
  ];
  return checks.filter(([holds]) => holds).map(([, fault]) => fault);
}

/** A step as it was meant, or what is wrong with it. */
export function readStep(given: unknown): { step?: Step; faults: string[] } {
  const raw = typeof given === "string" ? parseJson(given) : given;
  if (typeof raw !== "object" || raw === null || Array.isArray(raw))
    return { faults: ['it must be an object, such as {"do":"click","target":"Save"}'] };
  const faults: string[] = [];
  const fields = fieldsOf(raw, faults);
  const kind = kindOf(fields.get("do"), faults);
  const [givenTarget = "", givenValue] = [
    fields.get("target"),
    fields.get("value") ?? TICKS.get(wordOf(fields.get("do"))),
  ];
  if (!isScalar(givenTarget) || (givenValue !== undefined && toValue(givenValue) === undefined)) {
    const problem = isScalar(givenTarget)
      ? "value must be text, a number, true, false or a list"
      : "target must be text";
    return { faults: [...faults, `its ${problem}; in YAML, put quotes around {{…}}`] };
  }
  if (!kind) return { faults };
  // Some clients fill every optional argument with "".
  let value = givenValue === "" && kind !== "fill" && kind !== "expect" ? undefined : toValue(givenValue);
  let target = String(givenTarget).trim() || undefined;
  // A step with one argument may have it under the other name.
  if ((SHAPES[kind].target === "unused" || kind === "press") && value === undefined)
    [target, value] = [undefined, target];
  if ((clicks(kind) || kind === "hover") && target === undefined && typeof value === "string")
    [target, value] = [value, undefined];
  const step = { do: kind, target, value };
  faults.push(...shapeFaults(step));
  return faults.length > 0 ? { faults } : { step, faults };
}
