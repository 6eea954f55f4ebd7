// From what a model sent to a tool's input. Models quote booleans and numbers, and send lists as JSON text.
import * as z from "zod";
import { Failure } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { nearest } from "../core/nearest.js";
import { clip, quote } from "../core/text.js";
import type { Tool } from "./define.js";

export class Misuse extends Failure {
  constructor(message: string, details?: readonly string[]) {
    super("bad_input", message, details);
  }
}

const ALIASES = new Map(
  Object.entries({
    ref: "target",
    startRef: "startTarget",
    endRef: "endTarget",
    provider: "providers",
    ids: "id",
    newTab: "new_tab",
    variables: "vars",
    saveAs: "save_as",
  }),
);
/** Playwright MCP's arguments that change nothing here. */
const IGNORED = new Set(["element", "startElement", "endElement", "scale"]);
/** And those that are not here, with what does their job. */
const MISSING = new Map([
  [
    "browser_snapshot boxes",
    "for an element's box, call browser_evaluate with a target and (e) => e.getBoundingClientRect()",
  ],
  ["browser_tabs isolatedContext", "for separate logins pass profile, which keeps them afterwards"],
]);
const MAX_REPAIRS = 4;

export const commonInput = {
  tab: z.string().trim().optional(),
  agent: z.string().trim().min(1).max(64).optional(),
};

type Fields = Record<PropertyKey, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null;
}

const DROP = Symbol("drop");

function converted(expected: string, value: unknown): unknown {
  if (expected === "string") return typeof value === "number" || typeof value === "boolean" ? String(value) : undefined;
  if (expected === "array" && typeof value !== "string") return value === undefined ? undefined : [value];
  if (typeof value !== "string") return undefined;
  const json = parseJson(expected === "boolean" ? value.toLowerCase() : value);
  if (expected === "array") return Array.isArray(json) ? json : /^\s*\[?\s*\{/.test(value) ? json && [json] : [value];
  return typeof json === ({ int: "number", record: "object" }[expected] ?? expected) ? json : undefined;
}

/** What the value was plainly meant to be. */
function repaired(issue: z.core.$ZodIssue, value: unknown): unknown {
  // Some clients fill every optional argument with null or "".
  if (value === null || value === "") return DROP;
  if (issue.code === "invalid_type") return converted(issue.expected, value);
  if (issue.code !== "invalid_value") return undefined;
  return issue.values.find((allowed) => String(allowed).toLowerCase() === String(value).trim().toLowerCase());
}

function repair(input: Fields, issue: z.core.$ZodIssue): boolean {
  const at = (path: PropertyKey[]): unknown =>
    path.reduce<unknown>((inner, key) => (isFields(inner) ? inner[key] : undefined), input);
  if (issue.code === "unrecognized_keys") {
    const fields = at(issue.path) as Fields;
    const known = issue.keys.filter(
      (key) =>
        IGNORED.has(key) || ALIASES.has(key) || fields[key] === null || (key === "boxes" && fields[key] === false),
    );
    for (const key of known) {
      const alias = ALIASES.get(key);
      if (alias) fields[alias] ??= fields[key];
      delete fields[key];
    }
    return known.length > 0;
  }
  const [holder, key = ""] = [at(issue.path.slice(0, -1)), issue.path.at(-1)];
  const value = isFields(holder) ? repaired(issue, holder[key]) : undefined;
  if (!isFields(holder) || value === undefined) return false;
  if (value === DROP) delete holder[key];
  else holder[key] = value;
  return true;
}

function describe(issue: z.core.$ZodIssue, tool: Tool): string {
  const name = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const instead = MISSING.get(`${tool.name} ${key}`);
    if (instead) return `Playwright MCP's ${key} is not supported; ${instead}`;
    const [meant] = nearest(key, issue.path.length === 0 ? Object.keys(tool.input.shape) : [], { tolerance: 0.6 });
    return `${quote(clip(key, 40))} is not an argument${name ? ` of ${name}` : ""}${meant ? ` (did you mean ${meant}?)` : ""}`;
  }
  if (issue.input === undefined && issue.code !== "custom") return `${name} is missing`;
  if (issue.code === "invalid_type" && /^\s*[[{]/.test(typeof issue.input === "string" ? issue.input : ""))
    return `${name} is not valid JSON of type ${issue.expected}`;
  if (issue.code === "invalid_value") return `${name} must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type")
    return `${name} must be of type ${issue.expected === "int" ? "integer" : issue.expected}`;
  if (issue.code === "too_big" && Array.isArray(issue.input))
    return `${name} has ${issue.input.length} items, and one call takes at most ${issue.maximum}`;
  return name ? `${name}: ${issue.message}` : issue.message;
}

const schemas = new WeakMap<Tool, z.ZodType>();

export function parseInput(tool: Tool, raw: unknown): { tab?: string | undefined; agent?: string | undefined } {
  const schema = schemas.get(tool) ?? tool.input.safeExtend(commonInput).strict();
  schemas.set(tool, schema);
  const given = raw ?? {};
  if (!isFields(given) || Array.isArray(given))
    throw new Misuse(`the arguments of ${tool.name} must be a JSON object. Nothing was done.`);
  const input = structuredClone(given);
  for (let repairs = 0; ; repairs++) {
    const parsed = schema.safeParse(input, { reportInput: true });
    if (parsed.success) return parsed.data as Fields;
    const { issues } = parsed.error;
    if (repairs < MAX_REPAIRS && issues.filter((issue) => repair(input, issue)).length > 0) continue;
    const problems = issues.slice(0, 5).map((issue) => describe(issue, tool));
    const takes = Object.keys(tool.input.shape).join(", ") || "no arguments";
    throw new Misuse(`${problems.join("; ")}. Nothing was done. ${tool.name} takes ${takes}.`);
  }
}
