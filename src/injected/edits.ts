// What a person or an agent has changed in the document's fields. What the page sets by itself is no edit.
import { isEditingHost } from "./aria.js";
import { allRoots, closest, focusedElement, isVisible, matches } from "./dom.js";
import { labelsOf, trueValue } from "./world.js";

interface Edit {
  at: number;
  /** The field's state just before. */
  before: number;
}

const MAX_FIELDS = 500;
const MAX_EDITS = 200;
const GESTURE_LASTS_MS = 1000;
const NATIVE = "input, textarea, select";
const DRAWN_TOGGLE = "[role=checkbox], [role=switch], [role=radio]";
/** These keep their text apart from the hidden field that takes the keys. */
const CODE_EDITOR = ".monaco-editor, .CodeMirror, .ace_editor";

const edits = new Map<Element, Edit[]>();
const approached = new WeakMap<Element, number>();
const submissions = new WeakMap<Element, number>();
let gestureAt = 0;

function radiosLike(radio: HTMLInputElement): HTMLInputElement[] {
  if (!radio.name) return [radio];
  const all = (radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio]");
  return [...all].filter(({ name, form }) => name === radio.name && form === radio.form);
}

/** The element under which an edit is kept: one for a whole editor, or a whole group of radio buttons. */
function fieldOf(target: Element | null): Element | undefined {
  const found =
    closest(target, (element) => matches(element, CODE_EDITOR)) ??
    closest(target, (element) => matches(element, `${NATIVE}, ${DRAWN_TOGGLE}, label`) || isEditingHost(element));
  const field = found instanceof HTMLLabelElement ? (found.control ?? undefined) : found;
  return field instanceof HTMLInputElement && field.type === "radio" ? radiosLike(field)[0] : field;
}

function textOf(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ index }) => index).join();
  if (field instanceof HTMLTextAreaElement) return field.value;
  if (field instanceof HTMLInputElement) {
    if (field.type === "radio") return String(radiosLike(field).findIndex(({ checked }) => checked));
    return field.type === "checkbox" ? String(field.checked) : trueValue(field);
  }
  const formats = field.querySelectorAll("img, b, strong, i, em, a").length;
  return field.getAttribute("aria-checked") ?? `${formats} ${field.textContent?.trim()}`;
}

/** A hash, so that the history of a long text stays small and holds no password. */
function stateOf(field: Element): number {
  const text = textOf(field);
  let hash = text.length;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}

/** Call before a field is changed without real input. */
export function approach(target: Element | null): void {
  const field = fieldOf(target);
  if (field) approached.set(field, stateOf(field));
}

export function noteEdit(target: Element): void {
  // Input from a closed shadow root that was never probed comes from its host, whose state cannot be known.
  const field = fieldOf(target) ?? target;
  const history = edits.get(field) ?? [];
  history.push({ at: Date.now(), before: approached.get(field) ?? Number.NaN });
  if (history.length > MAX_EDITS) history.splice(1, 1);
  if (edits.size >= MAX_FIELDS) for (const known of edits.keys()) if (!known.isConnected) edits.delete(known);
  if (edits.size < MAX_FIELDS) edits.set(field, history);
}

function differsFromMarkup(field: Element): boolean {
  if (field instanceof HTMLSelectElement) {
    const hasDefault = field.type === "select-multiple" || [...field.options].some((one) => one.defaultSelected);
    return hasDefault
      ? [...field.options].some((one) => one.selected !== one.defaultSelected)
      : field.selectedIndex > 0;
  }
  if (field instanceof HTMLTextAreaElement) return field.value !== field.defaultValue;
  if (!(field instanceof HTMLInputElement)) return false;
  if (/^(checkbox|radio)$/.test(field.type)) return field.checked !== field.defaultChecked;
  // These two have a value where the markup gives none.
  return !/^(range|color)$/.test(field.type) && field.value !== field.defaultValue;
}

/** For a page that was in use before the engine came: whatever may have been entered counts as an edit. */
export function adoptInput(): void {
  const fields = allRoots().flatMap((root) => [...root.querySelectorAll(`${NATIVE}, [contenteditable]`)]);
  const { hasBeenActive } = navigator.userActivation;
  const focused = focusedElement();
  for (const field of fields) {
    if (!isVisible(field) || matches(field, ":disabled, [readonly]")) continue;
    // A framework keeps the markup in step with the value, and an editor has no markup to compare with.
    const isInUse = hasBeenActive && (isEditingHost(field) || (field === focused && matches(field, ":read-write")));
    const holdsText = Boolean(((field as HTMLInputElement).value ?? field.textContent)?.trim());
    if (differsFromMarkup(field) || matches(field, ":user-valid, :user-invalid") || (isInUse && holdsText))
      noteEdit(field);
  }
}

function targetOf(event: Event): Element | null {
  const [target] = event.composedPath();
  if (!(target instanceof Element)) return null;
  return target.shadowRoot?.activeElement ? focusedElement() : target;
}

function onGesture(event: Event): void {
  if (!event.isTrusted) return;
  const target = targetOf(event);
  approach(target);
  if (event.type === "focusin") return;
  gestureAt = Date.now();
  const field = fieldOf(target);
  // Editors and drawn toggles make the change themselves, and no `input` event follows.
  if (!field || matches(field, NATIVE)) return;
  if (event.type !== "pointerdown" || matches(field, DRAWN_TOGGLE)) noteEdit(field);
}

function onInput(event: Event): void {
  const target = targetOf(event);
  if (!event.isTrusted || !target) return;
  // A script's `click()` on a checkbox makes a trusted event too.
  if (Date.now() - gestureAt < GESTURE_LASTS_MS || matches(target, ":focus, [type=file]")) noteEdit(target);
}

function formOf(field: Element): Element | undefined {
  return (field as HTMLInputElement).form ?? closest(field, (element) => element instanceof HTMLFormElement);
}

function onSubmit({ target }: Event): void {
  if (target instanceof Element) submissions.set(target, Date.now());
}

function onReset({ target }: Event): void {
  for (const field of edits.keys()) if (formOf(field) === target) edits.delete(field);
}

export function watchEdits(): void {
  for (const type of ["focusin", "pointerdown", "keydown", "beforeinput", "paste"])
    window.addEventListener(type, onGesture, true);
  window.addEventListener("input", onInput, true);
  window.addEventListener("submit", onSubmit, true);
  window.addEventListener("reset", onReset, true);
}

function isSearchBox(field: Element): boolean {
  if (closest(field, (element) => matches(element, "search, [role=search], [role=searchbox], [type=search]")))
    return true;
  if (!(field instanceof HTMLInputElement) || field.type !== "text") return false;
  const labels = [field.placeholder, field.ariaLabel, ...labelsOf(field).map((label) => label.textContent)];
  return /^(q|query|search)$/i.test(field.name) || labels.some((label) => /^\s*(search|filter)\b/i.test(label ?? ""));
}

/** When the tab last sent a writing request that succeeded, and one that has not. */
export interface Writes {
  savedAt: number;
  unsavedAt: number;
}

export function hasUnsavedInput({ savedAt, unsavedAt }: Writes): boolean {
  return [...edits].some(([field, history]) => {
    if (!field.isConnected || isSearchBox(field)) return false;
    const form = formOf(field);
    const submittedAt = (form && submissions.get(form)) ?? 0;
    const refused = unsavedAt >= submittedAt || form?.querySelector("[aria-invalid=true]");
    const first = history.find(({ at }) => at > Math.max(savedAt, refused ? 0 : submittedAt));
    return first !== undefined && first.before !== stateOf(field);
  });
}
