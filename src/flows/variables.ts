// Putting variables and facts into a step. Secrets stay placeholders until they are typed.
import { foldName } from "../core/names.js";
import { PLACEHOLDER } from "../core/placeholders.js";
import { listOf, type Step, type Value } from "./steps.js";

export interface Placeholder {
  kind: string;
  name: string;
}

export type Variables = ReadonlyMap<string, Value>;

export function placeholdersIn(...values: (Value | undefined)[]): Placeholder[] {
  return values
    .flatMap(listOf)
    .flatMap((text) =>
      [...text.matchAll(PLACEHOLDER)].map(([, kind = "", name = ""]) => ({ kind: kind.toLowerCase(), name })),
    );
}

export function variablesIn(steps: readonly Step[]): string[] {
  const all = steps.flatMap(({ target, value }) => placeholdersIn(target, value));
  return [...new Set(all.filter(({ kind }) => kind === "var").map(({ name }) => name))];
}

/** The placeholder that is the whole of a value. */
export function solePlaceholder(value: Value | undefined): Placeholder | undefined {
  if (typeof value !== "string" || value.replace(PLACEHOLDER, "").trim() !== "") return undefined;
  const found = placeholdersIn(value);
  return found.length === 1 ? found[0] : undefined;
}

/** Gives a placeholder's value, or nothing to leave it as it is. */
export type Lookup = (placeholder: Placeholder) => Value | undefined;

export function expandText(text: string, lookup: Lookup, isUrl = false): string {
  return text.replace(PLACEHOLDER, (whole, kind: string, name: string, at: number) => {
    const value = lookup({ kind: kind.toLowerCase(), name });
    if (value === undefined) return whole;
    const plain = listOf(value).join(", ");
    // After the host, a value is one part of the address, whatever it holds.
    const isPart = isUrl && /[/?#]/.test(text.slice(0, at).replace(/^\s*https?:\/\//i, ""));
    return isPart ? encodeURIComponent(plain.toWellFormed()) : plain;
  });
}

export function expandValue(value: Value, lookup: Lookup): Value {
  const sole = solePlaceholder(value);
  const whole = sole && lookup(sole);
  // A list stays a list, where it is all of the value.
  if (Array.isArray(whole)) return whole;
  if (Array.isArray(value)) return value.flatMap((item) => listOf(expandValue(item, lookup)));
  return typeof value === "string" ? expandText(value, lookup) : value;
}

export function expandStep({ do: kind, target, value }: Step, lookup: Lookup): Step {
  const expanded =
    kind === "goto" && typeof value === "string"
      ? expandText(value, lookup, true)
      : value === undefined
        ? undefined
        : expandValue(value, lookup);
  return { do: kind, target: target && expandText(target, lookup), value: expanded };
}

export function variableNamed(vars: Variables, name: string): Value | undefined {
  return vars.get(name) ?? [...vars].find(([other]) => foldName(other) === foldName(name))?.[1];
}
