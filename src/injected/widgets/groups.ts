// Fields made of several controls: radio buttons, checkboxes of one name, a split code, a date in parts.
import { closest, holds, matches, parentOf } from "../dom.js";
import { nameOf } from "../kit.js";
import { ancestors, inside, textOf, within } from "./looks.js";
import { CONTROL, type Field, labelsFor, RADIO, SLIDER, Survey, TOGGLE } from "./survey.js";

export const GROUP = "fieldset, [role=group], [role=radiogroup]";

export function commonAncestor(elements: readonly Element[]): Element {
  const holdsAll = (candidate: Element): boolean => elements.every((element) => holds(candidate, element));
  return closest(parentOf(elements[0] as Element), holdsAll) ?? document.documentElement;
}

export function isBox(face: Element): boolean {
  if (
    !(face instanceof HTMLInputElement) ||
    !/^(text|tel|number|password)$/.test(face.type) ||
    face.role === "combobox"
  )
    return false;
  const narrow = face.offsetWidth > 15 && face.offsetWidth < 1.5 * face.offsetHeight && face.maxLength < 0;
  return face.maxLength === 1 || face.getAttribute("size") === "1" || (narrow && labelsFor(face).length === 0);
}

/** The track that a thumb shares with another. Two sliders side by side have words between them. */
function trackOf(thumb: Element, survey: Survey): Element | undefined {
  const track = ancestors(thumb, 3).find((element) => survey.fieldsIn(element) > 1);
  const isPair = track && survey.fieldsIn(track) === 2 && within(track, SLIDER).length === 2;
  return isPair && !/\p{L}/u.test(textOf(track)) && !matches(track, "form, body") ? track : undefined;
}

/** What the members of one group have in common. */
function bondOf({ face }: Field, survey: Survey): unknown {
  if (matches(face, RADIO) && inside(face, "[role=radiogroup]")) return inside(face, "[role=radiogroup]");
  if (face instanceof HTMLInputElement && matches(face, TOGGLE))
    return face.name && `${[...document.forms].indexOf(face.form as HTMLFormElement)} ${face.type} ${face.name}`;
  if (matches(face, SLIDER)) return trackOf(face, survey);
  const isSection = matches(face, "[role=spinbutton]:not(input)");
  if (isSection) return inside(face, "[role=group]");
  if (!matches(face, RADIO) && !isBox(face)) return undefined;
  if (!isBox(face)) return closest(face, (element) => survey.fieldsIn(element) > 1);
  // A code may be drawn in runs, as 123-456 is.
  const row = closest(face, (element) => survey.fieldsIn(element) > 3);
  return row && within(row, "input").filter(isBox).length > 3 ? row : undefined;
}

export function groupOf(members: readonly Element[], survey: Survey): Field {
  const common = commonAncestor(members);
  const around = survey.around(common, members.length);
  const named = inside(common, GROUP);
  const isOwn = (box: Element | undefined): boolean =>
    box !== undefined && survey.fieldsIn(box) <= members.length && !matches(box, "form, body");
  const face = [named, common].find(isOwn) ?? (members[0] as Element);
  const region = face === common ? (around.at(-1) ?? face) : face;
  return { face, native: undefined, frame: face, region, members: [...members] };
}

/** The checkboxes that stand together with this one, with no other kind of field among them. */
export function clusterOf(toggle: Element, survey: Survey): Element[] {
  const box = matches(toggle, TOGGLE) ? closest(toggle, (element) => survey.fieldsIn(element) > 1) : undefined;
  if (!box || matches(box, "form, body")) return [];
  const faces = survey.fields.map(({ face }) => face).filter((face) => holds(box, face));
  return faces.every((face) => matches(face, TOGGLE)) ? faces : [];
}

/** The short boxes that share one label with this one, as the parts of a phone number do. */
export function boxesBeside(box: Element): Element[] {
  const inputs = [...(box.parentElement?.querySelectorAll<HTMLInputElement>("input:not([type=hidden])") ?? [])];
  const rest = inputs.slice(inputs.indexOf(box as HTMLInputElement) + 1);
  const end = rest.findIndex((input) => input.maxLength < 1 || input.maxLength > 6 || labelsFor(input).length > 0);
  const { maxLength } = box as HTMLInputElement;
  return maxLength > 0 && maxLength <= 6 ? [box, ...(end < 0 ? rest : rest.slice(0, end))] : [];
}

export function pressablesIn(group: Element): Element[] {
  return within(group, "[aria-pressed]");
}

/** The survey's fields, with those that belong together as one. */
export function grouped(survey: Survey): Field[] {
  const bonds = new Map(survey.fields.map((field) => [field, bondOf(field, survey) || field]));
  return [...Map.groupBy(survey.fields, (field) => bonds.get(field)).values()].map((fields) => {
    const faces = fields.map(({ face }) => face);
    return fields.length > 1 ? groupOf(faces, survey) : (fields[0] as Field);
  });
}

export function partsOf({ face, native, members }: Field): Element[] {
  return [face, ...(native ? [native] : []), ...members];
}

/** The field that an element is, labels, belongs to or holds. */
export function fieldFor(element: Element, survey = new Survey()): Field | undefined {
  const fields = grouped(survey);
  const label = element instanceof HTMLLabelElement ? element : undefined;
  const control = label?.control ?? (label?.htmlFor ? document.getElementById(label.htmlFor) : null) ?? element;
  const own = fields.find((field) => partsOf(field).includes(control));
  if (own) return own;
  const held = survey.fields.filter(({ face }) => holds(control, face));
  const faces = held.map(({ face }) => face);
  if (faces.length > 1) return groupOf(faces, survey);
  const pressable = pressablesIn(control);
  if (held.length === 0 && pressable.length > 1) return { ...groupOf(pressable, survey), face: control };
  const isPart = ({ frame, members }: Field): boolean => members.length === 0 && holds(frame, control);
  return held[0] ?? fields.find(isPart) ?? (matches(control, CONTROL) ? lone(control) : undefined);
}

export function lone(face: Element): Field {
  return { face, native: undefined, frame: face, region: face, members: [] };
}

/** What one of a group's members is called. */
export function memberName(member: Element): string {
  const hiddenName = (): string => member.ariaLabel ?? labelsFor(member)[0]?.textContent ?? "";
  const beside = (): string => (matches(member, TOGGLE) ? (member.nextSibling?.textContent ?? "") : "");
  const name = nameOf(member, "textbox") || hiddenName().trim() || member.textContent?.trim() || beside().trim();
  return name || (member.nextElementSibling?.textContent ?? "").trim() || (member.getAttribute("value") ?? "");
}
