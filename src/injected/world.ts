// This world has prototypes of its own. Changing them here gives the role and name library the view that we
// need, and the page never sees it.
import { MASK } from "../core/text.js";
import { textOfContent } from "./generated.js";

const closedRoots = new WeakMap<Element, ShadowRoot>();
const formerPasswords = new WeakSet<Element>();
/** The fields that were given a secret, each with the plain text that has since replaced it. */
const concealed = new WeakMap<Element, string | undefined>();
let labelIndex = new Map<Node, Map<Element, HTMLLabelElement[]>>();

function replaceGetter<T extends object>(
  prototype: T,
  name: string,
  replacement: (self: T, native: (self: T) => unknown) => unknown,
): (self: T) => unknown {
  const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
  const native = (self: T): unknown => descriptor?.get?.call(self);
  Object.defineProperty(prototype, name, {
    ...descriptor,
    get(this: T): unknown {
      return replacement(this, native);
    },
  });
  return native;
}

replaceGetter(
  Element.prototype,
  "shadowRoot",
  (element, native) => native(element) ?? closedRoots.get(element) ?? null,
);

for (const prototype of [Element.prototype, Text.prototype]) {
  replaceGetter<Element | Text>(prototype, "assignedSlot", (node, native) => {
    const root = node.parentElement && closedRoots.get(node.parentElement);
    if (!root) return native(node);
    return [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ?? null;
  });
}

// A field's value becomes part of the name of whatever holds it, such as a table cell or a label.
const nativeValue = replaceGetter(HTMLInputElement.prototype, "value", (input, native) => {
  const value = native(input);
  return value && isPassword(input) ? MASK : value;
});

// The browser's own `labels` walks the whole document for every control.
for (const { prototype } of [HTMLInputElement, HTMLButtonElement, HTMLSelectElement, HTMLTextAreaElement]) {
  replaceGetter<Element>(prototype, "labels", labelsOf);
}

const nativeStyle = getComputedStyle;

// The library takes a `content` value for one plain string, without escapes or alternative text.
function styleForNaming(element: Element, pseudo?: string | null): CSSStyleDeclaration {
  const style = nativeStyle(element, pseudo);
  if (!pseudo) return style;
  const text = style.content === "none" || style.display === "none" ? "" : textOfContent(style.content);
  return { content: text ? `"${text}"` : "none", display: text && style.display } as CSSStyleDeclaration;
}

/** Runs the library's naming, which alone gets simplified styles for pseudo-elements. */
export function whileNaming(work: () => string): string {
  window.getComputedStyle = styleForNaming;
  try {
    return work();
  } finally {
    window.getComputedStyle = nativeStyle;
  }
}

export function labelsOf(control: Element): HTMLLabelElement[] {
  const root = control.getRootNode() as ParentNode & Node;
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    for (const label of root.querySelectorAll("label")) {
      if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
    labelIndex.set(root, index);
  }
  return index.get(control) ?? [];
}

export function forgetLabels(): void {
  labelIndex = new Map();
}

export function revealClosedRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

/** A field stays a password field when a "show password" button changes its type. */
export function rememberPassword(element: Element): void {
  formerPasswords.add(element);
}

export function contentOf(field: Element): string {
  if (field instanceof HTMLInputElement) return trueValue(field);
  return field instanceof HTMLTextAreaElement ? field.value : (field as HTMLElement).innerText.replace(/\n$/, "");
}

/** The field counts as a password field from now on: a secret less its last letter would not be recognised. */
export function conceal(field: Element): void {
  concealed.set(field, undefined);
}

/** It shows this text and no other, since an undo could bring the secret back. */
export function noteReplacement(field: Element, text: string): void {
  if (concealed.has(field)) concealed.set(field, text);
}

export function isConcealed(element: Element): boolean {
  return concealed.has(element) && concealed.get(element) !== contentOf(element);
}

export function isPassword(element: Element): boolean {
  if (isConcealed(element)) return true;
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password") rememberPassword(element);
  return (
    formerPasswords.has(element) ||
    /(current|new)-password/.test(element.autocomplete) ||
    !["none", ""].includes(getComputedStyle(element).getPropertyValue("-webkit-text-security"))
  );
}

/** The value, even of a password field. */
export function trueValue(input: HTMLInputElement): string {
  return String(nativeValue(input));
}
