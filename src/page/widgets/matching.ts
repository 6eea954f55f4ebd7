// Which option a value means. On doubt, none.
import type { ErrorCode } from "../../core/errors.js";
import { parseJson } from "../../core/json.js";
import { nearest } from "../../core/nearest.js";
import { clip, quote, squash } from "../../core/text.js";
import type { Choice } from "../../injected/widgets/messages.js";

/** Text, or the items of a multi-select, a group of checkboxes or a tag input. */
export type Value = string | readonly string[];

export interface Match<T> {
  found: T[];
  /** The value is the whole of an option, so no search would turn up a better one. */
  exact: boolean;
}

export function fold(text: string): string {
  return squash(text).normalize("NFKD").replace(/\p{M}/gu, "").replace(/[’‘]/g, "'").toLowerCase();
}

/** "Berlin, Germany (BER)" has three. */
export function segmentsOf(label: string): string[] {
  return label
    .split(/,\s|[()[\]|·<>]|\s[-–—/]\s/)
    .map((segment) => segment.replace(/^[\p{So}\p{Cf}\p{M}\s]+/u, "").trim())
    .filter(Boolean);
}

export function match<T extends Choice>(wanted: string, options: readonly T[]): Match<T> {
  const key = fold(wanted);
  const exactWays: ((option: T) => boolean)[] = [
    ({ label }) => label === squash(wanted),
    ({ label }) => fold(label) === key,
    ({ value }) => value === wanted,
  ];
  // What follows a comma only qualifies: "Georgia" is not "Atlanta, Georgia".
  const partWay = ({ label, title = label }: T): boolean =>
    [title, ...segmentsOf(label.replace(/,\s[^()[\]|·<>]*?(?=$|[()[\]|·<>]|\s[-–—/]\s)/g, ""))].some(
      (part) => fold(part) === key,
    );
  const ways = [...exactWays, partWay].map((way) => options.filter(way));
  const index = ways.findIndex((found) => found.length > 0);
  const found = ways[index] ?? [];
  // A list may repeat an option, under "Popular" and in its place.
  const repeated = found.every(({ value }) => value !== undefined && value === found[0]?.value);
  return { found: repeated ? found.slice(0, 1) : found, exact: index >= 0 && index < exactWays.length };
}

function listed(options: readonly Choice[]): string {
  return options.map(({ label }) => quote(clip(label, 60))).join(", ");
}

export function nearestOf(wanted: string, options: readonly Choice[]): string {
  const distinct = [...new Map(options.map((option) => [option.label, option])).values()].filter(({ label }) => label);
  return listed(nearest(wanted, distinct, { spell: ({ label }) => label, limit: 8 }));
}

/** Why a value does not pick out one option that can be chosen. */
export function faultOf(
  wanted: string,
  found: readonly Choice[],
  all: readonly Choice[],
): [ErrorCode, string] | undefined {
  const asked = quote(clip(wanted, 80));
  const near = found.length === 0 ? nearestOf(wanted, all) : "";
  if (found.length === 0) return ["not_found", `has no option ${asked}${near ? `; the nearest are ${near}` : ""}`];
  if (found.length > 1) return ["ambiguous", `has several options for ${asked}: ${listed(found.slice(0, 8))}`];
  return found[0]?.disabled ? ["not_actionable", `has the option ${asked} disabled`] : undefined;
}

/** The items of a list, or of a JSON array in a string. */
export function listIn(value: Value): string[] | undefined {
  if (typeof value !== "string") return [...value];
  if (!/^\s*\[.*\]\s*$/s.test(value)) return undefined;
  const items = parseJson(value) as unknown[] | undefined;
  return items?.every((item) => typeof item === "string" || typeof item === "number") ? items.map(String) : undefined;
}

/** A value as items. A comma within a known label, as in "Korea, Republic of", separates nothing. */
export function itemsOf(value: Value, known: readonly Choice[]): string[] {
  const given = listIn(value);
  const parts = given ? [] : String(value).split(",");
  const labels = new Set(known.map(({ label }) => fold(label)));
  const items = given ?? [];
  while (parts.length > 0) {
    const last = parts.slice(0, 8).findLastIndex((_, index) => labels.has(fold(parts.slice(0, index + 1).join())));
    items.push(parts.splice(0, Math.max(0, last) + 1).join());
  }
  return [...new Set(items.map((item) => item.trim()).filter(Boolean))];
}

export function textOf(value: Value): string {
  return typeof value === "string" ? value : value.join(", ");
}

/** What a value says of a checkbox or a switch. */
export function truthOf(value: Value): boolean | undefined {
  if (/^(true|on|yes|y|checked|1)$/i.test(textOf(value).trim())) return true;
  return /^(false|off|no|n|unchecked|0)$/i.test(textOf(value).trim()) ? false : undefined;
}
