// From the steps of a run that succeeded to a playbook, which holds no password and no token.

import { foldName } from "../core/names.js";
import { escapeRegExp, MASK } from "../core/text.js";
import { isPrivateUrl, sanitizeUrl } from "../policy/sanitize.js";
import { isTokenLike } from "../policy/tokens.js";
import type { Playbook } from "./playbooks.js";
import { listOf, type Step, type Value } from "./steps.js";
import { placeholdersIn, type Variables, variablesIn } from "./variables.js";

/** A step as the agent wrote it, with a lasting target in place of a ref or a point. */
export interface Recorded extends Step {
  /** What the page calls the field that it set. */
  label?: string | undefined;
}

const SENSITIVE_LABEL =
  /pass(word|code|phrase|wort|wd)|\bpwd?\b|\bpin\b|\botp\b|cv[vc]|secret|token|api.?key|card.?(number|no)|(security|verification|one.?time|recovery).?code|\bssn\b|social security|\biban\b/i;
const CARD_NUMBER = /^(\d[ -]?){13,19}$/;
/** Stands in for the host while the parts of an address are judged one by one. */
const ANY_SITE = "https://example.com";

export function isSensitiveName(name: string): boolean {
  return SENSITIVE_LABEL.test(name.replaceAll("_", " "));
}

class Recording {
  readonly vars = new Map<string, Value | undefined>();
  /** The typed texts that became variables, to be found again in what later steps look for. */
  readonly typed = new Map<string, string>();

  constructor(used: readonly string[]) {
    for (const name of used) this.vars.set(name, undefined);
  }

  declare(label: string, fallback?: Value): string {
    const words = label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["value"];
    const stem = words.slice(0, 5).join("_");
    const taken = new Set([...this.vars.keys()].map(foldName));
    let name = stem;
    for (let number = 2; taken.has(foldName(name)); number++) name = `${stem}_${number}`;
    this.vars.set(name, fallback);
    return `{{var:${name}}}`;
  }
}

function isOpen(text: string): boolean {
  return placeholdersIn(text).length === 0;
}

function pathWithoutTokens(path: string, isHidden: (text: string) => boolean, recording: Recording): string {
  const segments = path.split("/");
  const masked = sanitizeUrl(ANY_SITE + path)
    .slice(ANY_SITE.length)
    .split("/");
  // A sign-in route is masked as a whole, though only its key need go.
  const isRoute = masked.length === 2 && masked[1] === MASK;
  const isKey = (segment: string, index: number): boolean =>
    isRoute ? isTokenLike(segment) || /^(?=.*\d).{6,}/.test(segment) : Boolean(masked[index]?.includes(MASK));
  return segments
    .map((segment, index) =>
      isOpen(segment) && (isKey(segment, index) || isHidden(segment)) ? recording.declare("token") : segment,
    )
    .join("/");
}

/** Each private part becomes a variable without a default, so that a replay asks for it. */
function withoutTokens(url: string, isHidden: (text: string) => boolean, recording: Recording): string {
  const [, start = "", path = "", query, fragment] =
    /^((?:\w+:\/\/)?[^/?#]*)([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s.exec(url.trim()) ?? [];
  const isPrivate = (part: string): boolean => isOpen(part) && (isPrivateUrl(ANY_SITE + part) || isHidden(part));
  const pairs = query?.split("&").map((pair) => {
    if (!isPrivate(`/?${pair}`)) return pair;
    const [name = ""] = pair.includes("=") ? pair.split("=") : [];
    return name ? `${name}=${recording.declare(name)}` : recording.declare("token");
  });
  const isRoute = /^!?\/[a-z/-]*$/i.test(fragment ?? "");
  return [
    start.replace(/[^/]*@/, ""),
    pathWithoutTokens(path, isHidden, recording),
    pairs ? `?${pairs.join("&")}` : "",
    fragment === undefined || (!isRoute && isPrivate(`/#${fragment}`)) ? "" : `#${fragment}`,
  ].join("");
}

function withVariables(text: string, typed: ReadonlyMap<string, string>): string {
  if (!isOpen(text) || typed.size === 0) return text;
  const literals = [...typed.keys()].sort((a, b) => b.length - a.length);
  const any = literals.map(escapeRegExp).join("|");
  return text.replace(
    new RegExp(`(?<![\\p{L}\\p{N}])(?:${any})(?![\\p{L}\\p{N}])`, "gu"),
    (found) => typed.get(found) ?? found,
  );
}

/**
 * If the run used no variables, each value that it typed becomes one, with that value as its default. If it did, its
 * author has said what varies, and the rest stays as written. `isHidden` tells a text that holds a password or a secret.
 */
export function recordPlaybook(
  steps: readonly Recorded[],
  given: Variables,
  isHidden: (text: string) => boolean,
): Playbook {
  const recording = new Recording(variablesIn(steps));
  const choseVariables = recording.vars.size > 0;

  function filled(value: Value, label: string): Value {
    const texts = listOf(value);
    const isText = typeof value !== "boolean" && texts.some(Boolean);
    const literal = texts
      .join(" ")
      .replace(/\{\{[^{}]*\}\}/g, "")
      .trim();
    const isSensitive =
      isHidden(literal) ||
      isSensitiveName(label) ||
      CARD_NUMBER.test(literal) ||
      (!/[\s@]/.test(literal) && isTokenLike(literal));
    if (isText && literal && isSensitive) return recording.declare(label);
    if (!texts.every(isOpen)) return value;
    const [passed] = [...given].find(([, other]) => isText && String(other) === String(value)) ?? [];
    if (choseVariables && passed === undefined) return value;
    const placeholder = passed === undefined ? recording.declare(label, value) : `{{var:${passed}}}`;
    if (passed !== undefined) recording.vars.set(passed, undefined);
    if (isText && literal.length > 2 && !/^(true|false|yes|off)$/i.test(literal))
      recording.typed.set(literal, placeholder);
    return placeholder;
  }

  function keptValue({ do: kind, target = "", value, label = target }: Recorded): Value | undefined {
    if (value === undefined) return undefined;
    if (kind === "goto") return withoutTokens(String(value), isHidden, recording);
    if (kind === "fill") return filled(value, label);
    if (typeof value !== "string") return value;
    if (isHidden(value)) return recording.declare("text");
    return kind === "expect" || kind === "wait" ? withVariables(value, recording.typed) : value;
  }

  const kept = steps.map((step) => ({
    do: step.do,
    target: step.target && isHidden(step.target) ? recording.declare("target") : step.target,
    value: keptValue(step),
  }));
  return { steps: kept, vars: new Map(variablesIn(kept).map((name) => [name, recording.vars.get(name)])) };
}
