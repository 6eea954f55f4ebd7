// What a field holds, as its page shows it.
import { squash } from "../../core/text.js";
import { closest, holds, matches, parentOf } from "../dom.js";
import { checkedOf, isEditingHost, looksLikeTags, readField } from "../kit.js";
import { bareTagsOf } from "./bare-tags.js";
import { commonAncestor, memberName } from "./groups.js";
import {
  ancestors,
  captionOf,
  crossOfChip,
  hasBorder,
  hasPointer,
  hidesItself,
  piecesIn,
  referenced,
  shows,
  textOf,
  within,
} from "./looks.js";
import { COMBOBOX, CONTROL, type Field, isKeySink, SLIDER, TOGGLE } from "./survey.js";

export const CHOICE = `${TOGGLE}, [aria-pressed]`;
const CROSS = /^[×✕✖⨯x]$/i;
const REMOVES = /\b(remove|delete|deselect|close)\b/i;

export interface Chip {
  text: string;
  remover: Element;
  /** The widget shows it only to say that it does not take it. */
  refused: boolean;
}

export function isOn(toggle: Element): boolean {
  return toggle.ariaPressed === "true" || checkedOf(toggle) === true;
}

/** The part of a field that takes typed text. */
export function entryOf({ face }: Field): HTMLElement | undefined {
  const takesText = (element: Element): element is HTMLElement =>
    matches(element, "input:not([type=hidden], [aria-hidden=true], [hidden]), textarea") || isEditingHost(element);
  return takesText(face)
    ? face
    : within(face)
        .filter(takesText)
        .find((entry) => !hidesItself(entry));
}

export function textIn(entry: Element | undefined): string {
  return entry ? readField(entry).value.replaceAll("\u200b", "") : "";
}

export function isRemover(element: Element): boolean {
  const caption = captionOf(element);
  if (element.childElementCount === 0 && CROSS.test(element.textContent?.trim() ?? "")) return true;
  return matches(element, "button, a, [role=button], [role=img], [aria-label]") && REMOVES.test(caption.slice(0, 30));
}

function isPlaceholder(element: Element): boolean {
  // No role says this; every library spells the word out in some attribute.
  return [...element.attributes].some(({ name, value }) =>
    name === "data-placeholder" ? !value : /^(id|class|part)$/.test(name) && /placeholder/i.test(value),
  );
}

/** Whether an element within a widget is something other than the values chosen. */
function isTrimming(element: Element, { face }: Field): boolean {
  if (matches(element, "label, legend, input, [aria-live], [role=alert], [role=status], [role=tooltip]")) return true;
  if (element !== face && matches(element, "[aria-expanded]") && !holds(element, face)) return true;
  if (matches(element, "[aria-hidden=true]") || isPlaceholder(element) || isEditingHost(element)) return true;
  const hangs = element.getBoundingClientRect().top >= (parentOf(element)?.getBoundingClientRect().bottom ?? 0) - 2;
  if (hangs && getComputedStyle(element).position === "absolute" && element.checkVisibility()) return true;
  const described = ["aria-describedby", "aria-controls"].flatMap((name) => referenced(face, name));
  return (described.includes(element) && matches(face, "input")) || (isRemover(element) && !holdsRemover(element));
}

function holdsRemover(element: Element): boolean {
  return within(element).some((part) => isRemover(part) && textOf(part) !== textOf(element));
}

/** The values that a widget shows as chips, each with the button that removes it. */
export function chipsOf(field: Field): Chip[] {
  const { face, frame, region } = field;
  const text = (chip: Element): string => textOf(chip, (part) => isTrimming(part, field));
  const beside = region === frame ? [face.previousElementSibling, face.nextElementSibling] : [];
  const areas = [region, ...beside.filter((area) => area && !matches(area, `${CONTROL}, :has(${CONTROL})`))];
  const isIcon = (element: Element): boolean =>
    element.localName === "svg" && hasPointer(element) && matches(parentOf(element) ?? element, "[role=button]");
  const chips = new Map<Element, Chip>();
  for (const remover of areas.flatMap((area) => (area ? within(area) : []))) {
    if (!(isRemover(remover) || isIcon(remover)) || holdsRemover(remover) || !remover.checkVisibility()) continue;
    const chip = closest(parentOf(remover), (element) => text(element) !== "" || holds(element, face));
    const isChip = chip && !holds(chip, face) && !isRemover(chip) && !within(chip, CONTROL).some((one) => one === face);
    // A title with a row of buttons, Delete among them, may stand beside any field.
    const isToolbar = chip && !holds(frame, chip) && within(chip, "button").length > 1;
    if (isChip && !isToolbar && !chips.has(chip))
      chips.set(chip, { text: text(chip), remover, refused: chip.ariaInvalid === "true" });
  }
  return chips.size > 0 || !looksLikeTags(face) ? [...chips.values()] : chipsBefore(face);
}

/** Chips that stand before the wrappers of a tag input. */
function chipsBefore(entry: Element): Chip[] {
  const chipIn = (part: Element): Chip[] => {
    const remover = crossOfChip(part);
    return remover ? [{ text: textOf(part), remover, refused: false }] : [];
  };
  for (const box of ancestors(entry, 5)) {
    if (within(box, CONTROL).some((control) => control !== entry)) break;
    const parts = [...box.children];
    const chips = parts
      .slice(
        0,
        Math.max(
          0,
          parts.findIndex((part) => holds(part, entry)),
        ),
      )
      .flatMap(chipIn);
    if (chips.length > 0) return chips;
  }
  return [];
}

/** The button that empties a widget. */
export function clearerOf({ frame }: Field): Element | undefined {
  const clears = (part: Element): boolean => isRemover(part) || /^clear\b/i.test(captionOf(part));
  return within(frame).find((part) => clears(part) && shows(part));
}

function follows(part: Element, face: Element): boolean {
  return face.compareDocumentPosition(part) === Node.DOCUMENT_POSITION_FOLLOWING;
}

function ticked({ face }: Field): string[] | undefined {
  const lists = [face, ...referenced(face, "aria-controls")];
  const list = lists.find((one) =>
    matches(one, "[role=listbox]:is([aria-multiselectable=true], :not([aria-haspopup]))"),
  );
  if (!list || (list !== face && list.ariaMultiSelectable !== "true")) return undefined;
  const chosen = within(list, "[role=option]:is([aria-selected=true], [aria-checked=true])");
  return list === face || chosen.length > 0 ? chosen.map((option) => textOf(option)) : undefined;
}

/** The options or tags that a list widget holds. Text still in its entry is not among them. */
export function chosenIn(field: Field): string[] {
  const { face, native, frame } = field;
  if (native instanceof HTMLSelectElement)
    return [...native.selectedOptions].filter(({ value }) => value !== "").map(({ label }) => squash(label));
  // A list that is filtered shows only some of what is chosen.
  const listed = matches(face, "input:not([readonly])") ? undefined : ticked(field);
  if (listed) return listed;
  const chips = chipsOf(field);
  if (chips.length > 0) return chips.filter(({ refused }) => !refused).map(({ text }) => text);
  const bare = bareTagsOf(face);
  if (bare) return bare;
  if (isPlaceholder(frame) || (frame === entryOf(field) && hasBorder(frame))) return [];
  // The "Add" beside a tag input is none of its tags.
  const adds = (part: Element): boolean => matches(part, "button") && follows(part, face) && looksLikeTags(face);
  const pieces = piecesIn(frame, (part) => isTrimming(part, field) || adds(part)).filter((piece) =>
    /[\p{L}\d]/u.test(piece),
  );
  const prompts =
    pieces.length === 1 && /^(please )?(select|choose|pick)( an?\b|.*(…|\.\.\.)$|$)/i.test(pieces[0] ?? "");
  return prompts ? [] : pieces;
}

function editorText(frame: Element): string {
  return piecesIn(frame, (part) => matches(part, "[aria-hidden=true]")).join("\n") || drawnLines(frame);
}

/** Some editors hide their lines from assistive tools, as they do their gutter, and keep them in any order. */
function drawnLines(frame: Element): string {
  const [sheet] = within(frame, "[aria-hidden=true]")
    .filter((part) => part.clientWidth > frame.clientWidth / 2 && part.textContent.trim() !== "")
    .sort((a, b) => b.textContent.length - a.textContent.length);
  return [...(sheet?.children ?? [])]
    .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    .map((line) => line.textContent.replaceAll("\u00a0", " "))
    .join("\n");
}

export function isList(field: Field): boolean {
  const { face, native } = field;
  if (matches(face, `select, ${TOGGLE}`) || field.members.length > 0 || isKeySink(face)) return false;
  if (matches(face, "[aria-multiline=true]:not([aria-autocomplete=both]), textarea:not([type=search])")) return false;
  if (field.unmarked || bareTagsOf(face)) return true;
  const tagged = matches(face, "input:not([name]), [contenteditable]") && chipsOf(field).length > 0;
  return matches(face, `${COMBOBOX}, [role=listbox]`) || native instanceof HTMLSelectElement || tagged;
}

export function heldBy(field: Field): string {
  const { face, frame, members } = field;
  if (members.length > 0) {
    if (members.every((member) => matches(member, CHOICE))) return members.filter(isOn).map(memberName).join(", ");
    if (matches(members[0] as Element, "[role=spinbutton]:not(input)"))
      return members.some((member) => member.ariaValueNow) ? piecesIn(commonAncestor(members)).join("") : "";
    const values = members.map((member) => heldBy({ ...field, face: member, frame: member, members: [] }));
    if (members.every((member) => matches(member, SLIDER))) return values.join(", ");
    return values.join(values.every(({ length }) => length <= 1) ? "" : " ").trim();
  }
  if (matches(face, `${SLIDER}, [role=spinbutton]`) && !matches(face, "input"))
    return face.ariaValueNow ? String(Number(face.ariaValueNow)) : (face.ariaValueText ?? "");
  if (isKeySink(face)) return editorText(frame);
  if (face instanceof HTMLIFrameElement) return face.contentDocument?.body?.innerText.trim() ?? "";
  if (face instanceof HTMLInputElement && face.type === "file")
    return [...(face.files ?? [])].map(({ name }) => name).join(", ");
  if (isList(field)) return chosenIn(field).join(", ") || textIn(entryOf(field)).trim();
  const { value, rich } = readField(face);
  return rich ? value.trim().replaceAll("\n\n", "\n") : value;
}
