// Which consequential action, if any, a click or a key press is. It is judged from the page, never from what the
// agent calls it.
import type { Activation, ButtonFacts, ControlFacts, FieldFacts, GroupFacts } from "../core/activation.js";
import { namesMoney } from "../core/amounts.js";
import * as words from "./deed-words.js";
import { plain } from "./deed-words.js";

export type Deed = "pay" | "delete" | "publish" | "send" | "submit";

/** Roles that choose or show something. What is chosen takes effect through a button. */
const PASSIVE_ROLE =
  /^(tab|option|radio|checkbox|switch|treeitem|menuitem(radio|checkbox)|heading|columnheader|slider)$/;
/** Other things than buttons may hold a sentence or a headline, which is no command. */
const MAX_COMMAND_WORDS = 5;
const ICONS: [Deed, RegExp][] = [
  ["delete", /\b(trash\w*|delete|destroy)\b|🗑/u],
  ["send", /\b(paper ?plane|send)\b/],
  ["pay", /\b(pay|buy|paypal|gpay|place order)\b/],
  ["publish", /\bpublish\b/],
];

function splitMarkup(markup: string): string {
  return plain(markup.replace(/([a-z])([A-Z])/g, "$1 $2"));
}

function wordsOfField({ label, markup }: FieldFacts): string {
  return `${plain(label)} ${splitMarkup(markup)}`;
}

function commanded(name: string): Deed | undefined {
  if (words.saysDelete(name)) return "delete";
  if (words.saysPay(name)) return "pay";
  if (words.saysPublish(name)) return "publish";
  return words.saysSend(name) ? "send" : undefined;
}

/** What a question, such as a dialog's, asks leave for. The first line that says so decides. */
export function deedAskedBy(text: string): Deed | undefined {
  for (const line of text.split("\n").map(plain)) {
    const told = (["delete", "pay", "publish", "send"] as const).find((deed) => words.TELLS[deed](line));
    const deed = commanded(line) ?? told;
    if (deed) return deed === "send" && namesMoney(text) ? "pay" : deed;
  }
  return undefined;
}

function typedFields(group: GroupFacts | undefined): FieldFacts[] {
  return group?.fields.filter(({ type }) => !/^(hidden|checkbox|radio|select|iframe|file|range)$/.test(type)) ?? [];
}

function takesCard(group: GroupFacts | undefined): boolean {
  return group?.fields.some((field) => words.isCardField(wordsOfField(field))) ?? false;
}

function isSearch(field: FieldFacts): boolean {
  return field.type === "search" || words.isSearchField(wordsOfField(field));
}

function onlySearches(group: GroupFacts): boolean {
  const typed = typedFields(group);
  return group.search || (typed.length > 0 && typed.every(isSearch));
}

function signsIn(group: GroupFacts): boolean {
  const typed = typedFields(group);
  const passwords = typed.filter(({ type }) => type === "password");
  const isCode = typed.length === 1 && /one-time-code/.test(typed[0]?.markup ?? "");
  return isCode || (passwords.length === 1 && typed.length <= 2 && !/new-password/.test(passwords[0]?.markup ?? ""));
}

function pathOf(url: string): string {
  return URL.canParse(url) ? splitMarkup(new URL(url).pathname) : "";
}

/** What it is to submit a form whose button does not say. */
function deedOfForm(group: GroupFacts): Deed | undefined {
  const { form } = group;
  if (form?.method === "delete" || /\b(delete|destroy)( \d+)?$/.test(pathOf(form?.action ?? ""))) return "delete";
  if (takesCard(group)) return "pay";
  if (onlySearches(group) || signsIn(group) || form?.method === "dialog") return undefined;
  if (/\b(pay|charge|purchase)$/.test(pathOf(form?.action ?? ""))) return "pay";
  const editors = group.fields.filter(({ type }) => type === "editor").map(wordsOfField);
  if (editors.some(words.isCommentField) && typedFields(group).length === 1) return "publish";
  if (editors.some(words.isMessageField)) return "send";
  // A form that names an address to get from only asks for a page.
  return form?.method === "get" && form.action && typedFields(group).length === 0 ? undefined : "submit";
}

function deedOfName({ name: given, markup }: ButtonFacts, group: GroupFacts | undefined): Deed | undefined {
  const name = plain(given);
  if (!/\p{L}{2}|[\u3040-\ud7af]/u.test(name)) {
    const hints = `${splitMarkup(markup)} ${given}`;
    return ICONS.find(([, icon]) => icon.test(hints))?.[0];
  }
  if (words.needsText(name)) {
    const written = typedFields(group).filter((field) => !isSearch(field));
    if (written.length === 0) return undefined;
    return commanded(name) ?? (written.map(wordsOfField).some(words.isCommentField) ? "publish" : "send");
  }
  const deed = commanded(name);
  const isSpending = /^(send|subscribe|upgrade|transfer|renew|confirm|book|rent|tip|give|pledge|unlock|order)\b/.test(
    name,
  );
  return isSpending && namesMoney(given) ? "pay" : deed;
}

/** A link leads to a page, unless it is dressed as a command. */
function deedOfLink(link: ControlFacts): Deed | undefined {
  if (/method=delete\b/.test(link.markup)) return "delete";
  const name = plain(link.name);
  const deed = name.split(" ").length <= 3 && !words.isHarmless(name) ? deedOfName(link, undefined) : undefined;
  if (/method=(post|put|patch)\b/.test(link.markup)) return deed ?? "submit";
  const { pathname, search } = new URL(link.href ?? link.url);
  const acts = /([/=_](delete|remove|destroy|del)|=trash)(\.\w+)?([/?&]|$)/.test(pathname + search);
  if (deed === "delete" && acts && !/\/(docs?|help|wiki|blog|api|reference|support)\//.test(pathname)) return deed;
  return /^(pay( now)?( \S*\d.*)?|confirm (payment|purchase|order)|place order)$/.test(name) ? "pay" : undefined;
}

/** The part of a name that says what is done: "Sign in and pay" and "Pay and close" both pay. */
function mainClause(name: string): string {
  const clauses = name.split(/ (?:and|&|und|et) /i).map(plain);
  const commands = (clause: string): boolean =>
    commanded(clause) !== undefined && !words.declines(clause) && !words.isHarmless(clause);
  return (clauses.length > 1 && clauses.find(commands)) || (clauses.at(-1) ?? "");
}

/** A list of actions on some rows, and a button that only says "Go". */
function deedChosen(name: string, group: GroupFacts | undefined): Deed | undefined {
  if (!words.appliesChoice(name)) return undefined;
  const lists = group?.fields.filter((field) =>
    words.listsActions(`${wordsOfField(field)} ${plain(field.chosen ?? "")}`),
  );
  const options = lists?.map(({ chosen = "" }) => plain(chosen)).filter((option) => !words.isHarmless(option));
  return options?.map(commanded).find(Boolean);
}

/** A last page that shows a sum and has nothing to fill in, whatever its button is called. */
function settlesSum({ group, context = "" }: ControlFacts, name: string): boolean {
  if (typedFields(group).length > 0 || !namesMoney(context)) return false;
  const text = plain(context);
  return words.namesPayer(text) || (words.confirms(name) && words.namesCharge(text));
}

function deedOfButton(control: ControlFacts): Deed | undefined {
  const { group, submits, inDialog, context = "" } = control;
  const name = mainClause(control.name);
  if (words.declines(name)) return undefined;
  if (control.href && control.role !== "button" && !(inDialog && words.agrees(name))) return deedOfLink(control);
  const isCommand = /^(button|menuitem)$/.test(control.role) || name.split(/[ \d]+/).length <= MAX_COMMAND_WORDS;
  if (!isCommand || (control.opens && !submits)) return undefined;
  const named = deedOfName(control, group) ?? deedChosen(name, group);
  const leavesCart = name === "remove" && /\b(cart|basket|bag)$/.test(pathOf(control.url));
  const harmless = leavesCart || (words.isHarmless(name) && !/^delete /.test(name));
  // In many languages "Send" is the word on every form's button.
  const isOfOtherKind = submits && group && (takesCard(group) || onlySearches(group) || signsIn(group));
  if (named === "send" && isOfOtherKind && name.split(" ").length === 1) return deedOfForm(group);
  if (named && !harmless && (named === "delete" || !words.namesThing(name))) return named;
  if (words.agrees(name) && !harmless) {
    const asks = inDialog || /[?？]/.test(context) || (typedFields(group).length === 0 && !words.movesOn(name));
    const asked = asks && !/cookie/i.test(context) ? deedAskedBy(context) : undefined;
    if (asked) return asked;
    if (takesCard(group) || settlesSum(control, name)) return "pay";
  }
  if (/hx-delete=|method=delete\b/.test(control.markup) && !harmless) return "delete";
  if (!group || !(submits || words.saysSubmit(name))) return undefined;
  return harmless || words.movesOn(name) ? undefined : deedOfForm(group);
}

function deedOfEnter(control: ControlFacts, field: FieldFacts, gesture: Activation["gesture"]): Deed | undefined {
  const { group } = control;
  const asButton = (button: ButtonFacts, submits: boolean): Deed | undefined =>
    deedOfButton({ ...control, ...button, role: "button", opens: false, submits });
  const manyLines = field.type === "editor";
  const defaultButton = group?.form?.defaultButton;
  // The browser itself clicks this button, whatever the field is for.
  const implied = !manyLines && defaultButton ? asButton(defaultButton, true) : undefined;
  if (implied && implied !== "submit") return implied;
  if (isSearch(field) || (manyLines && gesture === "shift+enter")) return implied;
  if (!manyLines && defaultButton && !implied) return undefined;

  const label = wordsOfField(field);
  const beside = group?.buttons.map((button) => asButton(button, false)).findLast((deed) => deed && deed !== "delete");
  const isAlone = typedFields(group).length <= 1;
  const written = words.isCommentField(label) ? "publish" : words.isMessageField(label) ? "send" : undefined;
  if (manyLines && gesture === "enter") {
    // Among other fields, or above a Post button, Enter starts a new line. In a chat it sends.
    return isAlone && (beside ?? written) === "send" ? "send" : undefined;
  }
  const deed = isAlone || manyLines || beside === "pay" ? (beside ?? written) : undefined;
  if (deed) return deed;
  if (group?.form) return deedOfForm(group);
  if (takesCard(group) || words.isCardField(label)) return "pay";
  // A dialog that has the name of a thing typed out takes Enter for its button.
  return control.inDialog ? group?.buttons.map((button) => asButton(button, false)).findLast(Boolean) : undefined;
}

export function classify({ gesture, control }: Activation): Deed | undefined {
  if (gesture === "arrow" || gesture === "key") return undefined;
  if (control.field) {
    return gesture === "click" || gesture === "space" ? undefined : deedOfEnter(control, control.field, gesture);
  }
  if (PASSIVE_ROLE.test(control.role) && !control.submits) return undefined;
  return gesture === "space" && control.role === "link" ? undefined : deedOfButton(control);
}

/** Whether it does more than write in a field or move in it. On a sensitive site that is enough to need the owner. */
export function operates({ gesture, control: { field } }: Activation): boolean {
  if (!field) return gesture !== "arrow";
  if (gesture === "click") return true;
  if (gesture === "arrow" || gesture === "key") return /^(select|radio)$/.test(field.type);
  if (gesture === "space") return /^(checkbox|radio|file)$/.test(field.type);
  return field.type !== "editor" || gesture === "chord";
}
