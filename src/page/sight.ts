// What the owner is shown of an action, and what has to stay as it was for their yes to hold.
import type { ControlFacts, Surroundings } from "../core/activation.js";
import { amountsIn, withoutClocks } from "../core/amounts.js";
import { clip, excerpt, MASK, quote, squash } from "../core/text.js";
import type { PageDocument } from "./document.js";
import { type FieldState, faultsOf, reviewForm, reviewLines } from "./form-review.js";
import type { Target } from "./locate.js";
import type { Visit } from "./visit.js";

/** A form's value. `line` is how the details have it, and `remark` is what else that line says. */
export interface ShownField {
  line: string;
  label: string;
  value: string;
  asked?: string | undefined;
  remark?: string | undefined;
}

/** What a question is about in its page, for a card that can show more than lines. */
export interface Exhibit {
  targets: readonly Target[];
  fields?: readonly ShownField[];
}

export interface Sight {
  /** Lines for the owner. */
  details: string[];
  fields: ShownField[];
  /** Each part that the yes is bound to, by the name under which a change in it is told. */
  bound: Record<string, string>;
  amounts: string[];
}

const MAX_AMOUNT_LINES = 8;
const MAX_HIDDEN_LINES = 20;
/** The owner has to be able to read a message to its end. */
const LONGEST_VALUE = 3000;
/** Hidden fields that a page renews by itself, and that are not for showing. */
const TOKEN =
  /token|[cx]srf|nonce|captcha|turnstile|signature|session|secret|passw|viewstate|validation|fingerprint|timestamp|^_*(ts?|time|now)$/i;

/** The documents around one, the nearest first. */
export function around({ frame: { parent } }: PageDocument): PageDocument[] {
  return parent?.document ? [parent.document, ...around(parent.document)] : [];
}

/** The lines that name an amount, each after its label where that stands on a line of its own. */
function amountLines(text: string): string[] {
  return text.split("\n").flatMap((line, index, lines) => {
    if (amountsIn(line).length === 0) return [];
    return [/\p{L}{4}/u.test(line) ? line : `${clip(lines[index - 1] ?? "", 40)} ${line}`].map(squash);
  });
}

function shownAmounts(texts: readonly string[]): string[] {
  const lines = [...new Set(texts.flatMap(amountLines))];
  // A long receipt ends with its total.
  const totals = lines.length > MAX_AMOUNT_LINES ? lines.filter((line) => /total|summe|gesamt|合計/i.test(line)) : [];
  const shown = [...new Set([...totals, ...lines])].slice(0, MAX_AMOUNT_LINES);
  const rest = lines.length > shown.length ? [`… and ${lines.length - shown.length} more amounts on the page`] : [];
  return [...shown.map((line) => `amount shown: ${quote(clip(line, 120))}`), ...rest];
}

function shownField(field: FieldState): ShownField {
  const { label, value, differs, asked = "" } = field;
  const faults = faultsOf(field).join("; ");
  const remark = faults ? `${quote(excerpt(label, 80))}: ${faults}` : undefined;
  return { line: reviewLines([field], LONGEST_VALUE).join(), label, value, asked: differs ? asked : undefined, remark };
}

function hiddenField({ name, value }: Surroundings["values"][number]): ShownField {
  const isOpaque = TOKEN.test(name) || /^[\w+/=.-]{32,}$/.test(value);
  const line = `- hidden ${quote(clip(name, 60))}: ${isOpaque ? MASK : quote(excerpt(value, 100))}`;
  return { line, label: `${clip(name, 60)} (hidden)`, value: isOpaque ? MASK : value };
}

/** `pays` makes every amount on the page count, and not only those beside the control. */
export async function sightOf(visit: Visit, target: Target, control: ControlFacts, pays: boolean): Promise<Sight> {
  const { document } = target;
  const { group, handle, href, url } = control;
  const [own, ...outer] = await Promise.all([
    visit.ask(document, "surroundings", handle),
    ...(pays ? around(document) : []).map((parent) => visit.ask(parent, "surroundings", null)),
  ]);
  const texts = [own.text.near, ...(pays ? [own, ...outer].map(({ text }) => text.page) : [])];
  const amounts = [control.name, ...texts].flatMap(amountsIn);
  const { form } = group ?? {};
  const destination = form ? `${form.method.toUpperCase()} ${form.action || url.replace(/#.*/, "")}` : href;
  const [dialog, row] = own.subject.map((text) => text.replaceAll("\n", " "));
  // A page that has no form element may keep its fields far from its button.
  const fields = group || !(row || href) ? await reviewForm(visit, { ...target, handle }) : [];
  const values = own.values
    .filter(({ hidden, name }) => !(hidden && TOKEN.test(name)))
    .map(({ name, value, fixed }) => [name, fixed ? withoutClocks(value) : value]);
  const buttons = [control, ...(form?.defaultButton ? [form.defaultButton] : [])];
  const hidden = own.values.filter(({ hidden, name }) => hidden && name);
  const shown = [...fields.map(shownField), ...hidden.slice(0, MAX_HIDDEN_LINES).map(hiddenField)];
  return {
    fields: shown,
    details: [
      ...(form?.defaultButton ? [`this presses ${quote(clip(form.defaultButton.name, 80))}`] : []),
      ...(visit.page.title ? [`on the page: ${quote(clip(visit.page.title, 150))}`] : []),
      ...(dialog ? [`in the dialog: ${quote(clip(dialog, 300))}`] : []),
      ...(row ? [`in the row: ${quote(clip(row, 200))}`] : []),
      ...shownAmounts(texts),
      // A query may hold a token.
      ...(destination ? [`goes to: ${quote(clip(destination.replace(/\?.*/, "?…"), 200))}`] : []),
      ...shown.map(({ line }) => line),
      ...(hidden.length > MAX_HIDDEN_LINES ? [`… and ${hidden.length - MAX_HIDDEN_LINES} more hidden fields`] : []),
    ],
    bound: {
      "the element": `${document.context.uniqueId} ${handle}`,
      "its name": buttons.map(({ name }) => withoutClocks(name)).join("\n"),
      "the text around it": withoutClocks(own.subject.join("\n")),
      "the form's values": JSON.stringify([values, fields.map(({ value }) => withoutClocks(value))]),
      "the destination": `${destination} ${url.replace(/#(?!\/).*/, "")}`,
      "an amount": amounts.join(" "),
    },
    amounts,
  };
}

/** The names of the parts that differ. */
export function changesBetween(before: Sight, now: Sight): string[] {
  return Object.keys(now.bound).filter((part) => now.bound[part] !== before.bound[part]);
}
