// Tells the daemon what the owner types in a takeover, and their passwords in a window, to keep it out of results.
import { isEditingHost } from "./aria.js";
import { closest, focusedElement } from "./dom.js";
import type { OwnerInput } from "./protocol.js";
import { isPassword, trueValue } from "./world.js";

const MAX_VALUE = 1000;
const fieldNames = new WeakMap<Element, string>();

/** Each is there once the daemon has listened for it. */
const daemon = globalThis as Partial<Record<"reportOwnerInput" | "reportWindowPassword", (input: string) => void>>;

function isHeard(): boolean {
  return Boolean(daemon.reportOwnerInput ?? daemon.reportWindowPassword);
}

function report(input: OwnerInput, isSecret: boolean): void {
  daemon.reportOwnerInput?.(JSON.stringify(input));
  if (isSecret) daemon.reportWindowPassword?.(JSON.stringify(input));
}

export function holdsSecret(field: Element): boolean {
  return isPassword(field) || (field instanceof HTMLInputElement && field.autocomplete.includes("one-time-code"));
}

function typedIn(field: Element): string | undefined {
  if (field instanceof HTMLInputElement)
    return /^(text|password|email|tel|number|url|search)$/.test(field.type) ? trueValue(field) : undefined;
  return field instanceof HTMLTextAreaElement ? field.value : closest(field, isEditingHost)?.textContent?.trim();
}

function onInput({ isTrusted, type }: Event): void {
  if (!isTrusted || !isHeard()) return;
  const field = type === "input" ? focusedElement() : null;
  const isSecret = field !== null && holdsSecret(field);
  const value = field && (isSecret || daemon.reportOwnerInput) ? typedIn(field) : undefined;
  if (field && !fieldNames.has(field)) fieldNames.set(field, String(Math.random()));
  report(
    { byHand: true, ...(field && value && { field: fieldNames.get(field), value: value.slice(0, MAX_VALUE) }) },
    isSecret,
  );
}

/** A password manager fills a form without typing. */
function onSending({ target }: Event): void {
  if (!isHeard() || !(target instanceof HTMLFormElement)) return;
  for (const field of Element.prototype.querySelectorAll.call(target, "input") as NodeListOf<HTMLInputElement>) {
    if (holdsSecret(field)) report({ byHand: false, value: trueValue(field).slice(0, MAX_VALUE) }, true);
  }
}

export function watchOwnerInput(): void {
  for (const type of ["input", "pointerup", "keyup"]) window.addEventListener(type, onInput, true);
  for (const type of ["submit", "formdata"]) window.addEventListener(type, onSending, true);
}
