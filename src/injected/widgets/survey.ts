// The document's fields as a person counts them: one a widget, however many elements it is made of.
import { closest, holds, matches, parentOf, selfAndAncestors } from "../dom.js";
import { isEditingHost, labelsOf } from "../kit.js";
import {
  ancestors,
  floats,
  hasBorder,
  hasPointer,
  hidesItself,
  inside,
  referenced,
  textOf,
  textsIn,
  within,
} from "./looks.js";

export interface Field {
  /** The element that is operated and named. */
  face: Element;
  /** The hidden control that holds the widget's value for its form. */
  native: Element | undefined;
  /** What is drawn as the control: the face, or the border around a bare input and its chosen values. */
  frame: Element;
  /** The largest part of the page that holds no other field. */
  region: Element;
  /** The radio buttons, checkboxes or boxes of a field that has several. */
  members: Element[];
  /** Only its label and its cursor say that it is a list. */
  unmarked?: boolean;
}

const ROLES = "textbox searchbox combobox listbox spinbutton slider checkbox radio switch".split(" ");
export const CONTROL = [
  "input:not([type=button], [type=submit], [type=reset], [type=image]), select, textarea",
  "[contenteditable]:not([contenteditable=false]), [aria-haspopup=listbox]",
  ...ROLES.map((role) => `[role=${role}]`),
].join();
export const RADIO = "input[type=radio], [role=radio]";
export const TOGGLE = `${RADIO}, input[type=checkbox], [role=checkbox], [role=switch]`;
export const SLIDER = "input[type=range], [role=slider]";
export const COMBOBOX =
  "[role=combobox], [aria-haspopup=listbox], [role=listbox][aria-haspopup], [aria-autocomplete=list], [aria-autocomplete=both]";
const BOUNDARY = "form, body, fieldset, dialog, [role=dialog], details, [role=tabpanel]";
const MAX_CONTROLS = 3000;

/** Its labels, also where the browser sees none: on a hidden input, or on a `div`. */
export function labelsFor(element: Element): Element[] {
  const root = element.getRootNode() as ParentNode;
  const labels = labelsOf(element);
  if (labels.length > 0 || !element.id) return labels;
  return [...root.querySelectorAll(`label[for="${CSS.escape(element.id)}"]`)];
}

/** A code editor takes its keys through a text area that nobody sees. */
export function isKeySink(element: Element): boolean {
  if (!matches(element, "textarea:not([name], [aria-hidden=true], [type=search])")) return false;
  const style = getComputedStyle(element);
  const tiny = style.opacity === "0" || Number.parseFloat(style.width) <= 2 || parentOf(element)?.clientHeight === 0;
  return style.display !== "none" && style.position === "absolute" && tiny;
}

function isConcealed(control: Element): boolean {
  if (matches(control, "[aria-hidden=true], input[type=hidden]")) return true;
  // These hide their input and are operated through what is drawn for it.
  if (matches(control, `${TOGGLE}, ${SLIDER}, input[type=file], input[role=combobox]`) || isKeySink(control))
    return false;
  return hidesItself(control) || (matches(control, "[tabindex='-1']") && getComputedStyle(control).opacity === "0");
}

/** A box after a label, which shows one text and takes clicks, as a hand-made select does. */
function isUnmarkedList(box: Element): boolean {
  const label = box.previousElementSibling;
  if (!(label instanceof HTMLLabelElement) || label.control || !matches(box, "div, span")) return false;
  const texts = textsIn(box, floats).filter(({ data }) => /[\p{L}\d]/u.test(data));
  const shown = texts.length === 1 ? parentOf(texts[0] as Text) : null;
  const others = `${CONTROL}, a, button, [role=button]`;
  const isPlain = [box, ...within(box)].every((part) => !matches(part, others) || matches(part, "[type=hidden]"));
  return shown !== null && hasPointer(shown) && isPlain;
}

function isControl(element: Element): boolean {
  if (matches(element, CONTROL)) return true;
  return matches(element, "button[aria-haspopup]") ? labelsFor(element).length > 0 : isUnmarkedList(element);
}

function isPartOfAnother(control: Element, popups: ReadonlySet<Element>): boolean {
  const parent = parentOf(control);
  if (inside(parent, `${COMBOBOX}, [role=listbox], [role=toolbar]`)) return true;
  if (matches(control, "[contenteditable]:not([role])") && !isEditingHost(control)) return true;
  if (closest(control, (element) => popups.has(element))) return true;
  const isList = matches(control, "[role=listbox]:not([aria-haspopup])");
  return isList && [control, ...ancestors(control, 2)].some((element) => floats(element) || hidesItself(element));
}

/** For each element, how many fields would show if it did. */
function countFields(faces: readonly Element[]): Map<Element, number> {
  const counts = new Map<Element, number>();
  for (const face of faces) {
    for (const element of selfAndAncestors(face)) {
      counts.set(element, (counts.get(element) ?? 0) + 1);
      if (element !== face && getComputedStyle(element).display === "none") break;
    }
  }
  return counts;
}

function frameOf(face: Element, around: readonly Element[]): Element {
  if (isKeySink(face)) return ancestors(face, 3).find((element) => element.clientHeight > 10) ?? face;
  if (!matches(face, `input, textarea, [contenteditable]`) || matches(face, TOGGLE) || hasBorder(face)) return face;
  const unlabelled = around.slice(0, 4).filter((element) => !matches(element, "label, :has(label)"));
  return unlabelled.find(hasBorder) ?? unlabelled.at(-1) ?? face;
}

export class Survey {
  readonly fields: Field[];
  readonly #counts: Map<Element, number>;
  /** Hidden controls that no widget has claimed yet. */
  readonly #spare: Set<Element>;

  constructor() {
    const controls = within(document.documentElement, `${CONTROL}, button[aria-haspopup], label + *`)
      .filter(isControl)
      .slice(0, MAX_CONTROLS);
    const popups = new Set(
      controls
        .filter((control) => matches(control, COMBOBOX))
        .flatMap((control) =>
          [...referenced(control, "aria-controls"), ...referenced(control, "aria-owns")].filter(
            (popup) => !holds(popup, control),
          ),
        ),
    );
    const concealed = new Set(controls.filter(isConcealed));
    this.#spare = new Set([...concealed].filter((control) => matches(control, "input, select, textarea")));
    const faces = controls.filter((control) => !concealed.has(control) && !isPartOfAnother(control, popups));
    this.#counts = countFields(faces);
    const fields = new Map(faces.map((face) => [face, this.#fieldOf(face)]));
    for (const native of this.#spare) {
      const face = this.#standInFor(native);
      if (face) fields.set(native, { face, native, frame: face, region: face, members: [] });
    }
    this.fields = controls.flatMap((control) => fields.get(control) ?? []);
  }

  fieldsIn(element: Element): number {
    return this.#counts.get(element) ?? 0;
  }

  /** The ancestors that hold no fields but these many, from the nearest. */
  around(element: Element, fields = 1): Element[] {
    const all = ancestors(element, 7);
    const end = all.findIndex((ancestor) => this.fieldsIn(ancestor) > fields || matches(ancestor, BOUNDARY));
    return end < 0 ? all : all.slice(0, end);
  }

  #fieldOf(face: Element): Field {
    const around = this.around(face);
    const frame = frameOf(face, around);
    const native = this.#nativeFor(face, around);
    if (native) this.#spare.delete(native);
    const unmarked = !matches(face, `${CONTROL}, button`);
    return { face, native, frame, region: around.at(-1) ?? frame, members: [], unmarked };
  }

  #nativeFor(face: Element, around: readonly Element[]): Element | undefined {
    const isWidget = matches(face, `${COMBOBOX}, :not(input, select, textarea)`);
    // What has a name sends its own value, unless it only searches.
    if (matches(face, `select, input:is([type=checkbox], [type=radio])${isWidget ? "" : ", [name]"}`)) return undefined;
    const fits = (native: Element | null, follows: boolean): native is Element => {
      if (!native || !this.#spare.has(native)) return false;
      if (matches(native, TOGGLE) !== matches(face, TOGGLE)) return false;
      if (labelsFor(native).length > 0) return isWidget || labelsFor(face).length === 0;
      // A hidden input that merely comes first is more likely a token of the form's.
      return matches(native, "[type=hidden]") ? follows || native.hasAttribute("placeholder") : isWidget;
    };
    const own = matches(face, "input, textarea") ? undefined : within(face, CONTROL).find((one) => fits(one, true));
    if (own) return own;
    for (const level of [face, ...around]) {
      const { previousElementSibling: before, nextElementSibling: after } = level;
      if (fits(before, false)) return before;
      if (fits(after, true)) return after;
    }
    return around[0] && within(around.slice(0, 3).at(-1) ?? face, CONTROL).find((one) => fits(one, true));
  }

  /** What is drawn for a hidden control by a widget that has no roles. */
  #standInFor(native: Element): Element | undefined {
    const next = native.nextElementSibling;
    if (!next || hidesItself(next) || this.fieldsIn(next) > 0 || inside(native, "[role=toolbar]")) return undefined;
    if (!native.hasAttribute("name") && labelsFor(native).length === 0) return undefined;
    if (matches(native, "textarea")) return matches(next, "iframe") ? next : within(next, "iframe")[0];
    if (!(native instanceof HTMLSelectElement) || matches(next, "label")) return undefined;
    const text = textOf(next);
    const echoes = [...native.selectedOptions].some(({ label }) => label && text.includes(label.trim()));
    return echoes || matches(next, "[tabindex], :has([tabindex])") ? next : undefined;
  }
}
