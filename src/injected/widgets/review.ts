// Every field of a form, as the page holds it.
import { clip, squash } from "../../core/text.js";
import { closest, holds, matches } from "../dom.js";
import { hold, identityOf, isDisabled, isPassword, nodeFor, textOf as rowText } from "../kit.js";
import { grouped, partsOf } from "./groups.js";
import { isStarred, labelOf } from "./labels.js";
import { hidesItself, inside, referenced, textOf, within } from "./looks.js";
import type { ReviewedField } from "./messages.js";
import { isInSight, openerFor } from "./reveal.js";
import { CONTROL, type Field, Survey, TOGGLE } from "./survey.js";
import { heldBy, isOn } from "./values.js";

const MAX_FIELDS = 1000;

function controlsOf(field: Field): Element[] {
  return [...partsOf(field), ...(field.members.length > 0 ? [] : within(field.frame, CONTROL))];
}

/** What the browser or the page says is wrong with a field. That a required one is empty is told apart. */
function messageOf(field: Field): string | undefined {
  const controls = controlsOf(field);
  const said = (control: Element, attribute: string): string[] =>
    referenced(control, attribute)
      .filter((note) => note.checkVisibility({ visibilityProperty: true }))
      .map((note) => textOf(note))
      .filter(Boolean);
  const flagged = controls.filter((control) => matches(control, "[aria-invalid]:not([aria-invalid=false])"));
  const alerts = [
    ...within(field.region, "[role=alert]"),
    ...controls.flatMap((one) => referenced(one, "aria-describedby")),
  ]
    .filter((note) => matches(note, "[role=alert]") && !hidesItself(note))
    .map((note) => textOf(note));
  const native = controls.flatMap((control) => {
    const { willValidate, validity, validationMessage } = control as HTMLInputElement;
    return willValidate && !validity.valid && !validity.valueMissing ? [validationMessage] : [];
  });
  const messages = [
    ...flagged.flatMap((control) => said(control, "aria-errormessage")),
    ...alerts,
    ...flagged.map((control) => said(control, "aria-describedby").join(" ")),
    ...native,
    ...flagged.map(() => "the page marks it as invalid"),
  ];
  return messages.find(Boolean);
}

function isEmpty({ face }: Field, value: string): boolean {
  if (matches(face, TOGGLE)) return value !== "true";
  return face instanceof HTMLSelectElement ? face.value === "" : value.trim() === "";
}

function describe(field: Field, survey: Survey): ReviewedField {
  const controls = controlsOf(field);
  const value = heldBy(field);
  const message = messageOf(field);
  const demanded = controls.some((control) => matches(control, "[required], [aria-required=true]"));
  return {
    line: hold(nodeFor(field.face)).line,
    label: labelOf(field, survey),
    value,
    masked: controls.some(isPassword),
    required: (demanded || isStarred(field)) && !isDisabled(field.face),
    empty: isEmpty(field, value),
    ...(message && { message: clip(message, 300) }),
    flagged: controls.some((control) => matches(control, "[aria-invalid]:not([aria-invalid=false])")),
    parts: controls.flatMap((part) => {
      const id = identityOf(part)?.id;
      return id === undefined ? [] : [{ id, value: matches(part, TOGGLE) ? String(isOn(part)) : value }];
    }),
  };
}

/** Such as those of a form's earlier step, which it has hidden. */
function isSentUnseen(field: Field): boolean {
  const { form, name } = (field.members[0] ?? field.face) as HTMLInputElement;
  return Boolean(form && name) && !isDisabled(field.face) && !isEmpty(field, heldBy(field));
}

/** Fields of one name, such as a table's checkboxes, get the text of their rows. */
function toldApart(fields: readonly Field[], survey: Survey): ReviewedField[] {
  const described = fields.map((field) => describe(field, survey));
  const byLabel = Map.groupBy(described, ({ label }) => label);
  return described.map((one, index) => {
    const face = fields[index]?.face;
    const row = face && (byLabel.get(one.label)?.length ?? 0) > 1 ? inside(face, "tr, [role=row], li") : undefined;
    const text = row && clip(squash(rowText(row, 60)), 50);
    return text && text !== one.label ? { ...one, label: `${one.label} (${text})`.trim() } : one;
  });
}

function formOf(element: Element): Element | undefined {
  const owner = (element as HTMLInputElement).form;
  return owner instanceof HTMLFormElement ? owner : inside(element, "form, [role=form]");
}

/** The fields of the form around an element and the frames within that form, or all of the document's. */
export function review(near: Element | undefined): { fields: ReviewedField[]; frames: string[] } {
  const survey = new Survey();
  const holdsOthers = (element: Element): boolean => survey.fieldsIn(element) > (near ? survey.fieldsIn(near) : 0);
  const loose = near && (inside(near, "dialog, [role=dialog], main") ?? closest(near, holdsOthers));
  const scope = (near && formOf(near)) ?? loose ?? document.documentElement;
  const belongs = ({ face, members }: Field): boolean => {
    const form = formOf(members[0] ?? face);
    return form === scope || (holds(scope, face) && !(near && form && !formOf(near)));
  };
  const counts = (field: Field): boolean => isInSight(field) || isSentUnseen(field) || Boolean(openerFor(field.face));
  const fields = grouped(survey)
    .filter((field) => belongs(field) && counts(field))
    .slice(0, MAX_FIELDS);
  return {
    fields: toldApart(fields, survey),
    frames: within(scope, "iframe")
      .filter((frame) => !fields.some(({ face }) => face === frame))
      .flatMap((frame) => hold(nodeFor(frame)).line.frame ?? []),
  };
}
