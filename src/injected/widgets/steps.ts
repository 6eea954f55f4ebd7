// What the steps of a run need of a document, beyond the single tools.
import { focusedElement, holds, matches, selfAndAncestors } from "../dom.js";

const FOCUSABLE = "input:not([type=hidden]), textarea, select, button, a[href], [tabindex], [contenteditable]";
/** Such an id is made up anew on each load. */
const GENERATED = /\d{3}|[:«]|^(react|mui|radix|ember)/;

export function takeFocus(element: Element): boolean {
  const inner = matches(element, FOCUSABLE) ? element : (element.querySelector(FOCUSABLE) ?? element);
  if (inner instanceof HTMLElement || inner instanceof SVGElement) inner.focus();
  return holds(element, focusedElement());
}

/** Takes the focus from a plain text field of a form. Says whether it is one. */
export function leaveFormText(element: Element): boolean {
  const isText = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (!isText || !element.form || matches(element, "[type=search], [role], [aria-autocomplete]")) return false;
  element.blur();
  return true;
}

function ownSelectors(element: Element): string[] {
  const attribute = (name: string): string => {
    const value = element.getAttribute(name);
    return value && !(name === "id" && GENERATED.test(value)) ? `[${name}=${JSON.stringify(value)}]` : "";
  };
  const [testId, id, name, value] = ["data-testid", "id", "name", "value"].map(attribute);
  const isChoice = matches(element, "[type=radio], [type=checkbox], button");
  return [testId, id, name, name && isChoice && value && name + value].flatMap((one) =>
    one ? element.localName + one : [],
  );
}

/** Selectors that may find the element on another load of its page, the sturdiest first. */
export function selectorsFor(element: Element): string[] {
  const path: string[] = [];
  for (const current of selfAndAncestors(element)) {
    const [own] = current === element ? [] : ownSelectors(current);
    const peers = [...(current.parentNode?.children ?? [])].filter((other) => other.localName === current.localName);
    path.unshift(own ?? current.localName + (peers.length > 1 ? `:nth-of-type(${peers.indexOf(current) + 1})` : ""));
    if (own || !current.parentElement || current === document.body) break;
  }
  return [...ownSelectors(element), path.join(" > ")];
}
