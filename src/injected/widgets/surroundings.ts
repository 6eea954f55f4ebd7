// What a person would see around a control. It is gathered only when the owner is asked.
import type { Surroundings } from "../../core/activation.js";
import { matches } from "../dom.js";
import {
  BUTTON,
  dialogAround,
  fieldsOf,
  forgetRows,
  groupAround,
  rowsOf,
  textAround,
  textOf,
  trueValue,
} from "../kit.js";

/** Prices here tick by themselves, and are not what a control charges. */
const ASIDE = "select, nav, marquee, [role=navigation], [role=marquee], [role=timer]";
const MAX_NODES = 20_000;

function heldValue(field: Element): string {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value).join();
  if (field instanceof HTMLTextAreaElement) return field.value;
  if (!(field instanceof HTMLInputElement)) return field.textContent ?? "";
  return /^(checkbox|radio)$/.test(field.type) && !field.checked ? "" : trueValue(field);
}

/** With no control, it is the page around a frame that is wanted. */
export function surroundings(control: Element | undefined): Surroundings {
  const page = textOf(document.body ?? document.documentElement, MAX_NODES, ASIDE).slice(0, 200_000);
  if (!control) return { subject: [], text: { page, near: "" }, values: [] };
  forgetRows();
  const group = groupAround(control);
  const [dialog, row] = [dialogAround(control), rowsOf(control).find((one) => one !== control)];
  const nearest = dialog ?? row ?? group;
  // A button's own name and value are sent with its form.
  const own = matches(control, "button[name]") ? [control as HTMLButtonElement] : [];
  return {
    subject: [dialog, row].map((one) => (one ? textOf(one, 300, `${BUTTON}, ${ASIDE}`).slice(0, 1000) : "")),
    text: { page, near: nearest ? textOf(nearest, 2000, ASIDE) : textAround(control, 300) },
    values: [...(group ? fieldsOf(group, MAX_NODES) : []), ...own].map((field) => ({
      name: field.getAttribute("name") ?? "",
      value: field instanceof HTMLButtonElement ? field.value : heldValue(field),
      hidden: matches(field, "[type=hidden], button"),
      fixed: matches(field, "[type=hidden], [readonly], :disabled"),
    })),
  };
}
