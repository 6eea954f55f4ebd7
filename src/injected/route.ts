// Whether a target is a plain control, or may be part of a widget. A plain one never needs the widget script.
import { isReadOnly, nameOf } from "./aria.js";
import { closest, elementAt, holds, isRendered, matches, parentOf, selfAndAncestors } from "./dom.js";
import { kindOf } from "./fields.js";
import { controlOf } from "./locate.js";
import type { Route } from "./protocol.js";
import { labelsOf } from "./world.js";

const LISTS =
  "[role=combobox], [aria-haspopup]:not([aria-haspopup=false]), [aria-autocomplete=list], [aria-autocomplete=both]";

function isDrawn(control: Element): boolean {
  const { width, height } = control.getBoundingClientRect();
  const { opacity, clip, clipPath } = getComputedStyle(control);
  const box = control.parentElement;
  const clipped =
    clip !== "auto" ||
    clipPath === "inset(50%)" ||
    (box?.clientHeight === 0 && getComputedStyle(box).overflow === "hidden");
  const shown = control.checkVisibility({ visibilityProperty: true }) && opacity !== "0" && !clipped;
  return shown && width > 4 && height > 4 && control.ariaHidden !== "true";
}

/** A tag input sends nothing itself, and shares a box with its tags or says what it is for. */
export function looksLikeTags(control: Element): boolean {
  if (!matches(control, "input:is(:not([type]), [type=text], [type=search], [type=email]):not([name])")) return false;
  const words = `${nameOf(control, "textbox")} ${control.getAttribute("placeholder")}`;
  if (/^\s*(search|filter|find)\b/i.test(words)) return false;
  if (/\b(tags?|keywords|skills|labels|topics)\b|\benter (to add|after)|\b(add|type)\b.*\bpress enter\W*$/i.test(words))
    return true;
  const box = parentOf(control);
  if (!box || matches(box, "form, body") || box.querySelectorAll("input:not([type=hidden]), select").length > 1)
    return false;
  const isBare = getComputedStyle(control).borderBottomWidth === "0px";
  const shares = getComputedStyle(box).flexWrap === "wrap" || matches(box, ":has(input[type=hidden])");
  return (isBare && shares) || matches(box, ":has([aria-label^=remove i])");
}

function textRoute(element: Element, control: Element): Partial<Route> {
  const input = control instanceof HTMLInputElement ? control : undefined;
  const lists = [element, ...[...selfAndAncestors(control)].slice(0, 3)].some((part) => matches(part, LISTS));
  const { width, right } = control.getBoundingClientRect();
  const narrow = input && (input.size === 1 || width < 1.5 * input.offsetHeight);
  // The entry of a searchable list may be no wider than its caret.
  const reachable = width > 0 && right > 0 && getComputedStyle(control).opacity !== "0" && !isReadOnly(control);
  return {
    widget: !isDrawn(control) || isReadOnly(control) || matches(control, "[role=spinbutton]:not(input)"),
    suggests: reachable && (lists || looksLikeTags(control)),
    line: input !== undefined && /^(text|search|tel)$/.test(input.type),
    ...(input && input.maxLength > 0 ? { room: input.maxLength } : narrow && !lists && { room: 1 }),
  };
}

export function routeOf(element: Element): Route {
  const kind = kindOf(element);
  const control = controlOf(element);
  if (kind === "toggle") {
    const radio = matches(control, "[type=radio]") || element.role === "radio";
    return { control: kind, radio, widget: ![element, ...labelsOf(element)].some(isRendered) };
  }
  const route: Route = { control: kind, widget: kind === "other" || !isDrawn(control) };
  if (control instanceof HTMLSelectElement && control.multiple)
    route.commaLabels = [...control.options].map(({ label }) => label).filter((label) => label.includes(","));
  if (kind === "preset") route.type = (control as HTMLInputElement).type;
  return kind === "text" ? { ...route, ...textRoute(element, control) } : route;
}

/** What hangs just below or above a field, as a list of suggestions does. */
export function layerBeside(field: Element): Element | undefined {
  const { left, top, bottom } = field.getBoundingClientRect();
  const hangs = (element: Element): boolean =>
    /absolute|fixed/.test(getComputedStyle(element).position) && !holds(element, field) && !matches(element, "label");
  return [bottom + 14, top - 14].map((y) => closest(elementAt({ x: left + 14, y }), hangs)).find(Boolean);
}
