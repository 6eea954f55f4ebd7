// While the owner has the tab, tells the daemon what they type, so that it can be kept out of later results.
import { isEditingHost } from "./aria.js";
import { closest, focusedElement } from "./dom.js";
import type { OwnerInput } from "./protocol.js";
import { isPassword, trueValue } from "./world.js";

const MAX_VALUE = 1000;
const fieldNames = new WeakMap<Element, string>();

function reporter(): ((input: string) => void) | undefined {
  return (globalThis as { reportOwnerInput?: (input: string) => void }).reportOwnerInput;
}

function report(input: OwnerInput): void {
  reporter()?.(JSON.stringify(input));
}

function typedIn(field: Element): string | undefined {
  if (field instanceof HTMLInputElement)
    return /^(text|password|email|tel|number|url|search)$/.test(field.type) ? trueValue(field) : undefined;
  return field instanceof HTMLTextAreaElement ? field.value : closest(field, isEditingHost)?.textContent?.trim();
}

function onInput({ isTrusted, type }: Event): void {
  if (!isTrusted || !reporter()) return;
  const field = type === "input" ? focusedElement() : null;
  const value = field ? typedIn(field) : undefined;
  if (field && !fieldNames.has(field)) fieldNames.set(field, String(Math.random()));
  report({ byHand: true, ...(field && value && { field: fieldNames.get(field), value: value.slice(0, MAX_VALUE) }) });
}

/** A password manager fills a form without typing. */
function onSending({ target }: Event): void {
  if (!reporter() || !(target instanceof HTMLFormElement)) return;
  for (const field of Element.prototype.querySelectorAll.call(target, "input") as NodeListOf<HTMLInputElement>) {
    if (isPassword(field) || field.autocomplete === "one-time-code")
      report({ byHand: false, value: trueValue(field).slice(0, MAX_VALUE) });
  }
}

export function watchOwnerInput(): void {
  for (const type of ["input", "pointerup", "keyup"]) window.addEventListener(type, onInput, true);
  for (const type of ["submit", "formdata"]) window.addEventListener(type, onSending, true);
}
