// Preparing form controls for input, and reading them back.
import { nearest } from "../core/nearest.js";
import { clip, quote, squash } from "../core/text.js";
import { checkedOf, isDisabled, isReadOnly, roleOf } from "./aria.js";
import { allRoots, focusedElement, holds } from "./dom.js";
import { approach, noteEdit } from "./edits.js";
import { arm } from "./guard.js";
import { hold } from "./handles.js";
import { briefly } from "./lines.js";
import { controlOf } from "./locate.js";
import { nodeFor } from "./observation.js";
import type { ControlKind, FieldState, Held } from "./protocol.js";
import { Refusal } from "./refusal.js";
import { nextTask } from "./waits.js";
import { isConcealed, isPassword, noteReplacement, trueValue } from "./world.js";

/** Inputs that take no typed text, with the form that their value has. */
const PRESET_FORMATS: Record<string, string | undefined> = {
  date: "2026-03-31",
  time: "14:30",
  "datetime-local": "2026-03-31T14:30",
  month: "2026-03",
  week: "2026-W14",
  color: "#ff8800",
  range: "a number within its range",
};
/** Chromium lays out once per inserted line, which takes minutes for thousands of them. */
const MAX_INSERTED_LINES = 40;

function isTextControl(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function kindOf(element: Element): ControlKind {
  if (/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roleOf(element))) return "toggle";
  const control = controlOf(element);
  if (control instanceof HTMLSelectElement) return "select";
  if (control instanceof HTMLInputElement) {
    if (control.type === "checkbox" || control.type === "radio") return "toggle";
    if (PRESET_FORMATS[control.type]) return "preset";
    return /^(button|submit|reset|image|file)$/.test(control.type) ? "other" : "text";
  }
  return control instanceof HTMLTextAreaElement || (control as HTMLElement).isContentEditable ? "text" : "other";
}

function editable(element: Element): HTMLElement {
  const control = controlOf(element);
  if (isDisabled(control)) throw new Refusal("not_actionable", "it is disabled", { transient: true });
  if (isReadOnly(control)) throw new Refusal("not_actionable", "it is read-only; if it has a picker, click it");
  approach(control);
  return control as HTMLElement;
}

/** Tells the page of a value that was set without typing. */
export function announce(element: Element): void {
  const control = controlOf(element);
  noteEdit(control);
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** An editor of a long text draws only the lines in view, and a tall blank for the rest. */
function hasGap(editor: Element): boolean {
  return [...editor.children].some(
    (child) => child.childNodes.length === 0 && child.localName === "div" && child.clientHeight > 100,
  );
}

export function readField(element: Element): FieldState {
  const control = controlOf(element);
  const secret = isPassword(control);
  if (kindOf(element) === "toggle")
    return { value: String(checkedOf(element.hasAttribute("aria-checked") ? element : control)), secret };
  if (control instanceof HTMLSelectElement)
    return { value: [...control.selectedOptions].map(labelOf).join(", "), secret };
  const concealed = isConcealed(control);
  if (!isTextControl(control))
    return {
      value: (control as HTMLElement).innerText.replace(/\n$/, ""),
      secret,
      concealed,
      rich: true,
      partial: hasGap(control),
    };
  const value = control instanceof HTMLInputElement ? trueValue(control) : control.value;
  const { maxLength, selectionStart: start, selectionEnd: end } = control;
  return {
    value,
    secret,
    concealed,
    purpose: [control.getAttribute("autocomplete"), control.name, control.id].join(" "),
    ...(maxLength >= 0 && { maxLength }),
    ...(start !== null && end !== null && { selection: [start, end] }),
  };
}

/** Puts most of a text of many lines in at the caret, and returns the rest, which real input then announces. */
function insertBulk(control: HTMLElement, text: string): string {
  if (control instanceof HTMLInputElement || text.split("\n", MAX_INSERTED_LINES + 1).length <= MAX_INSERTED_LINES)
    return text;
  const room = control instanceof HTMLTextAreaElement && control.maxLength > 0 ? control.maxLength : text.length;
  const rest = [...text.slice(0, room).slice(-2)].at(-1) ?? "";
  const bulk = text.slice(0, Math.min(room, text.length) - rest.length);
  if (control instanceof HTMLTextAreaElement) {
    control.setRangeText(bulk, control.selectionStart, control.selectionEnd, "end");
    return rest;
  }
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  const range = getSelection()?.getRangeAt(0);
  // An editor takes the paste itself; a plain editable element does not.
  if (!control.dispatchEvent(paste)) return "";
  if (range) {
    const lines = Object.assign(document.createElement("span"), { innerText: bulk });
    range.deleteContents();
    range.insertNode(lines);
    getSelection()?.collapse(lines, lines.childNodes.length);
  }
  return rest;
}

export interface TypingOptions {
  replace: boolean;
  /** The text goes in at once, and not key by key. */
  atOnce: boolean;
}

/** Focuses a text field and guards it. Returns the text that is left to send as input. */
export async function beginTyping(element: Element, text: string, { replace, atOnce }: TypingOptions): Promise<string> {
  const control = editable(element);
  const hasFocus = (): boolean => {
    const focused = focusedElement();
    return holds(control, focused) || (control.isContentEditable && focused !== null && holds(focused, control));
  };
  if (control instanceof HTMLInputElement && control.type === "number" && Number.isNaN(Number(text))) {
    throw new Refusal("bad_input", "it takes a number, such as 12.5");
  }
  // A frame's editable body counts as focused while another frame has the keyboard.
  if (!hasFocus() || control === document.body) {
    control.focus({ preventScroll: true });
    await nextTask();
  }
  if (replace && isTextControl(control)) control.select();
  else if (replace) getSelection()?.selectAllChildren(control);
  if (!hasFocus()) {
    const focused = focusedElement();
    throw new Refusal(
      "not_actionable",
      `it does not keep the focus, which went to ${focused ? briefly(nodeFor(focused)) : "the page"}`,
    );
  }
  // A field may turn read-only as it takes the focus.
  editable(element);
  if (replace) noteReplacement(control, text);
  arm("text", hasFocus);
  return atOnce ? insertBulk(control, text) : text;
}

/** Returns the value as the field writes it. */
export async function setPreset(element: Element, value: string): Promise<string> {
  const input = editable(element) as HTMLInputElement;
  const trial = Object.assign(input.cloneNode() as HTMLInputElement, { value: value.trim() });
  const accepted =
    input.type === "range"
      ? Number(trial.value) === Number(value)
      : input.type === "color"
        ? trial.value === value.trim().toLowerCase()
        : trial.value !== "" || value.trim() === "";
  const bounds =
    input.type === "range" ? ` (${input.min || 0} to ${input.max || 100}, in steps of ${input.step || 1})` : "";
  if (!accepted)
    throw new Refusal("bad_input", `a ${input.type} field takes a value like ${PRESET_FORMATS[input.type]}${bounds}`);
  input.focus({ preventScroll: true });
  // A component that redraws on focus would put its old value back.
  await nextTask();
  input.value = trial.value;
  return input.value;
}

function labelOf(option: HTMLOptionElement): string {
  return squash(option.label);
}

function findOption(select: HTMLSelectElement, wanted: string): HTMLOptionElement {
  const options = [...select.options];
  const tests: ((option: HTMLOptionElement) => boolean)[] = [
    (option) => labelOf(option) === squash(wanted),
    (option) => option.value === wanted,
    (option) => labelOf(option).toLowerCase() === squash(wanted).toLowerCase(),
  ];
  const matches = tests.map((test) => options.filter(test)).find((found) => found.length > 0) ?? [];
  const [match] = matches;
  const asked = quote(clip(wanted, 80));
  if (!match) {
    const near = nearest(wanted, options.map(labelOf), { limit: 8 }).map((label) => quote(clip(label, 60)));
    throw new Refusal("not_found", `it has no option ${asked}; the nearest are ${near.join(", ") || "none"}`);
  }
  if (matches.some(({ value }) => value !== match.value)) {
    const values = matches.slice(0, 8).map(({ value }) => quote(clip(value, 60)));
    throw new Refusal(
      "ambiguous",
      `several of its options are called ${asked}; pass one of the values ${values.join(", ")}`,
    );
  }
  if (match.matches(":disabled")) throw new Refusal("not_actionable", `its option ${asked} is disabled`);
  return match;
}

/** Returns what the select should now hold. Its list is a window of the browser's own, out of reach of input events. */
export function chooseOptions(element: Element, values: string[]): string {
  const select = editable(element) as HTMLSelectElement;
  if (!select.multiple && values.length !== 1) throw new Refusal("bad_input", "it takes exactly one option");
  const chosen = values.map((value) => findOption(select, value));
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  return readField(select).value;
}

/** The file input that an element stands for or, with none given, the document's file inputs. */
export function fileInputs(element: Element | undefined): (Held & { multiple: boolean })[] {
  const selector = "input[type=file]";
  const candidates = element
    ? [controlOf(element, selector)]
    : allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
  const inputs = candidates.filter((input): input is HTMLInputElement => input.matches(selector)).slice(0, 10);
  if (element && inputs.some(isDisabled)) throw new Refusal("not_actionable", "it is disabled");
  return inputs.map((input) => ({ ...hold(nodeFor(input)), multiple: input.multiple }));
}
