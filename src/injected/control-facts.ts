// What a click or a key press would set off. Every click pays for this, so each search is bounded.
import type { ButtonFacts, ControlFacts, FieldFacts, GroupFacts } from "../core/activation.js";
import { squash } from "../core/text.js";
import { CONTROL_ROLES, isEditingHost, nameOf, ownLabelOf, roleOf } from "./aria.js";
import {
  closest,
  elementAt,
  forEachChild,
  isElement,
  isRendered,
  matches,
  NEVER_RENDERED,
  selfAndAncestors,
} from "./dom.js";
import { arm } from "./guard.js";
import { holdElement } from "./handles.js";
import { currentTree } from "./observation.js";
import { frameIdOf } from "./registry.js";
import { labelsOf } from "./world.js";

export const BUTTON = "button, [role=button], input:is([type=submit], [type=image], [type=button])";
const FIELD = `textarea, select, input:not(${BUTTON}, [type=reset]), [contenteditable]:not([contenteditable=false])`;
const DIALOG =
  "dialog, [role$=dialog], [aria-modal=true], :is([class*=modal i], [class*=dialog i], [class*=popup i]):not(html, body, :has(main))";
const MARKUP = /^(class|id|name|title|src|href|formaction|onclick|hx-delete|data-.*(test|icon|action|method|qa).*)$/;
const MAX_FIELDS = 40;
const MAX_LEVELS = 6;

const attribute = (element: Element, name: string): string => Element.prototype.getAttribute.call(element, name) ?? "";

/** Visits rendered nodes in reading order, up to a number of them. `false` skips a node's content. */
function scan(root: Element, limit: number, visit: (node: Node) => boolean): void {
  let left = limit;
  const isDone = (): boolean => left <= 0;
  const step = (node: Node): void => {
    if (left-- <= 0 || (isElement(node) && NEVER_RENDERED.has(node.localName))) return;
    if (visit(node) && isElement(node)) forEachChild(node, step, isDone);
  };
  step(root);
}

export function textOf(root: Element, limit: number, skip = "select"): string {
  let text = "";
  const blocks = new Set<Node | null>();
  scan(root, limit, (node) => {
    if (blocks.has(node.previousSibling)) text += "\n";
    if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
    if (!isElement(node) || (node !== root && (matches(node, skip) || !isRendered(node)))) return false;
    const { display } = getComputedStyle(node);
    if (display === "inline" || display === "contents") return true;
    const isBlock = !/^inline|cell/.test(display);
    if (isBlock) blocks.add(node);
    text += isBlock ? "\n" : " ";
    return true;
  });
  return text.replace(/\s*\n\s*/g, "\n").trim();
}

function within(root: Element, selector: string, limit: number): Element[] {
  const found: Element[] = [];
  scan(root, limit, (node) => {
    if (isElement(node) && matches(node, selector)) found.push(node);
    return found.at(-1) !== node;
  });
  return found;
}

/** The control that takes a click on this element, if any does. */
function controlAround(hit: Element | null): Element | undefined {
  const { nodes } = currentTree();
  const isControl = (element: Element): boolean => CONTROL_ROLES.has(roleOf(element)) || matches(element, BUTTON);
  const nearest = closest(hit, (one) => isControl(one) || matches(one, "label") || nodes.get(one)?.actionable === true);
  if (!nearest || isControl(nearest)) return nearest;
  const outer = closest(nearest, (one) => matches(one, `${BUTTON}, label`));
  return (outer instanceof HTMLLabelElement ? outer.control : outer) ?? nearest;
}

function buttonFacts(button: Element): ButtonFacts {
  const role = roleOf(button);
  const parts = [button];
  scan(button, 8, (node) => node === button || (isElement(node) && parts.push(node) > 0));
  const markup = parts.flatMap((part) =>
    Element.prototype.getAttributeNames
      .call(part)
      .filter((name) => MARKUP.test(name))
      .map((name) => `${name}=${attribute(part, name).slice(0, 100)}`),
  );
  const name = (role && nameOf(button, role)) || textOf(button, 30) || parts.map(ownLabelOf).find(Boolean) || "";
  return { name: squash(name).slice(0, 200), markup: markup.join(" ") };
}

function fieldFacts(field: Element): FieldFacts {
  const words = (...names: string[]): string => names.map((name) => attribute(field, name)).join(" ");
  const label = `${labelsOf(field)[0]?.textContent ?? ""} ${words("aria-label", "placeholder", "data-placeholder", "title")}`;
  return {
    type:
      field instanceof HTMLInputElement ? field.type : matches(field, "select, iframe") ? field.localName : "editor",
    label: squash(label).slice(0, 100),
    markup: words("name", "id", "autocomplete", "enterkeyhint").slice(0, 150),
    ...(field instanceof HTMLSelectElement && { chosen: field.selectedOptions[0]?.label.slice(0, 100) ?? "" }),
  };
}

function formOf(control: Element): HTMLFormElement | undefined {
  const { form } = control as { form?: unknown };
  if (form instanceof HTMLFormElement) return form;
  return closest(control, (one) => one instanceof HTMLFormElement) as HTMLFormElement | undefined;
}

function elementsOf(form: HTMLFormElement): Element[] {
  return [...Reflect.get(HTMLFormElement.prototype, "elements", form)];
}

function submits(element: Element): boolean {
  const { form, type } = element as HTMLButtonElement;
  return matches(element, "button, input") && form !== null && /^(submit|image)$/.test(type);
}

/** The control's form or else, for a button, what holds it and a field, and for a field, what holds it and a button. */
export function groupAround(control: Element): Element | undefined {
  const form = formOf(control);
  if (form) return form;
  const wanted = matches(control, FIELD) ? BUTTON : FIELD;
  for (const outer of [...selfAndAncestors(control)].slice(1, MAX_LEVELS)) {
    if (within(outer, wanted, 150).length > 0) return outer;
    if (matches(outer, "dialog, [role$=dialog], tr, li, article, nav, main")) break;
  }
  return wanted === BUTTON ? control : undefined;
}

export function fieldsOf(group: Element, limit: number, selector = FIELD): Element[] {
  const own = group instanceof HTMLFormElement ? elementsOf(group).filter((one) => matches(one, FIELD)) : [];
  return [...new Set([...own, ...within(group, selector, limit)])];
}

function groupFacts(group: Element, control: Element, isField: boolean): GroupFacts {
  // A card's fields are often in frames, whose titles tell of them.
  const fields = fieldsOf(group, 400, `${FIELD}, iframe`).filter(
    (field) => !matches(field, "[type=hidden]:not([name=_method])"),
  );
  const facts: GroupFacts = {
    search: closest(control, (one) => matches(one, "search, [role=search]")) !== undefined,
    fields: fields.slice(0, MAX_FIELDS).map(fieldFacts),
    buttons: isField ? within(group, BUTTON, 400).filter(isRendered).slice(-12).map(buttonFacts) : [],
  };
  if (!(group instanceof HTMLFormElement)) return facts;
  const root = control.getRootNode() as ParentNode;
  const isOwn = (one: Element): boolean => submits(one) && (one as HTMLButtonElement).form === group;
  const submitter = isField ? [...root.querySelectorAll("button, input")].find(isOwn) : control;
  const setting = (name: string): string =>
    (submitter && attribute(submitter, `form${name}`)) || attribute(group, name);
  const override = fields.find((field) => attribute(field, "name") === "_method") as HTMLInputElement | undefined;
  const action = setting("action");
  facts.form = {
    method: (override?.value || setting("method") || "get").toLowerCase(),
    action: action && URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : "",
    ...(isField && submitter && { defaultButton: buttonFacts(submitter) }),
  };
  return facts;
}

/** The dialog around a control. Parts of a dialog are often styled as `modal-footer`, so the outermost counts. */
export function dialogAround(control: Element): Element | undefined {
  const candidates = [...selfAndAncestors(control)].slice(1).filter((one) => matches(one, DIALOG));
  return candidates.find((one) => matches(one, "dialog, [role]")) ?? candidates.at(-1);
}

/** The nearest text that is more than the names of buttons and fields. */
export function textAround(control: Element, limit: number): string {
  for (const outer of [...selfAndAncestors(control)].slice(1, MAX_LEVELS)) {
    const text = textOf(outer, limit, `${BUTTON}, a, select, label, nav`);
    if (text.length > 12) return text;
  }
  return "";
}

/** The facts about the control that an element is, or is a part of. */
export function controlFacts(element: Element, forClick = false): ControlFacts {
  const editor = closest(element, isEditingHost);
  const around = controlAround(element);
  // A listener on a whole list or page says less about a click than the words under the pointer do.
  const isVague = around && !roleOf(around) && (around.textContent?.trim().length ?? 0) > 80;
  const control = around && !isVague ? around : (editor ?? element);
  const role = roleOf(control);
  const facts: ControlFacts = { url: location.href, handle: holdElement(control), role, ...buttonFacts(control) };
  const frame = frameIdOf(element);
  if (frame) return { ...facts, frame };
  const { href } = control as { href?: unknown };
  if (typeof href === "string" && /^https?:/.test(href) && !/^(#|$)/.test(attribute(control, "href")))
    facts.href = href;
  const isField = matches(control, FIELD);
  if (isField && forClick) return { ...facts, field: fieldFacts(control) };
  const dialog = dialogAround(control);
  if (facts.href && !dialog) return facts;
  const group = groupAround(control);
  return {
    ...facts,
    opens: matches(control, "summary, [aria-expanded], [aria-haspopup]:not([aria-haspopup=false]), [popovertarget]"),
    submits: submits(control),
    ...(isField && { field: fieldFacts(control) }),
    ...(group && { group: groupFacts(group, control, isField) }),
    inDialog: dialog !== undefined,
    context: (dialog ? textOf(dialog, 150, `${BUTTON}, select`) : textAround(control, 100)).slice(0, 400),
  };
}

/** Gathers the facts for a click on an element, and stops that click if the pointer's arrival brings up another control. */
export function aimAt(hit: Element, accepts: (hit: Element | null) => boolean = () => true): ControlFacts {
  const control = controlAround(hit);
  arm("pointer", (event) => {
    const now = elementAt(event as MouseEvent);
    const taker = controlAround(now);
    return accepts(now) && (!taker || taker === control || taker.isEqualNode(control ?? null));
  });
  return controlFacts(hit, true);
}
