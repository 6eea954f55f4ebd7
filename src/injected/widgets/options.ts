// The options that an open list offers, with roles or without.
import { clip } from "../../core/text.js";
import { closest, focusedElement, holds, matches, parentOf, selfAndAncestors } from "../dom.js";
import { askHook, isDisabled, isReadOnly, looksLikeTags, nextFrame } from "../kit.js";
import { held, type Work } from "./holding.js";
import { hasPointer, inside, leadsAway, piecesIn, shows, textOf, textsIn, within } from "./looks.js";
import type { Choice, OptionList } from "./messages.js";
import { isLayer, isOpen, popupsOf } from "./popup.js";
import { entryOf } from "./values.js";

const OPTION = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
const TICK_ROW = "label:has([type=checkbox], [type=radio])";
const MAX_OPTIONS = 5000;
const MAX_SIDE_GAP = 20;
const LOADING = /^(loading|searching|fetching|please wait)\b/i;

/** The rows of a list that has no roles: its items, or whatever the pointer's cursor marks out. */
function rowsIn(popup: Element): Element[] {
  const rows = textsIn(popup).flatMap((text) => {
    const path = [...selfAndAncestors(parentOf(text))].filter((part) => holds(popup, part));
    if (!text.data.trim() || path.some((part) => matches(part, "[role=alert], [role=status]"))) return [];
    const pointed = path.filter((part) => hasPointer(part) && (part !== popup || path.length === 1));
    const item = path.find((part) => matches(part, `li, tr, [aria-selected], [data-value], ${TICK_ROW}`));
    return item ?? pointed.findLast((part) => piecesIn(part).length <= 3) ?? [];
  });
  return [...new Set(rows)].filter(shows);
}

/** In a site's search box, choosing a suggestion sends the search. */
function isSiteSearch(face: Element): boolean {
  const area = inside(face, "search, [role=search]") ?? (matches(face, "[type=search][name]") && inside(face, "form"));
  return Boolean(area) && within(area as Element, "input:not([type=hidden], [type=submit]), select").length === 1;
}

function optionsOf(work: Work, popups: readonly Element[]): Element[] {
  const { face } = work.field;
  const lists = matches(face, "[role=listbox]:not([aria-haspopup])") ? [face] : popups;
  const marked = lists.flatMap((list) => [list, ...within(list)]).filter((one) => matches(one, OPTION) && shows(one));
  const isLeaf = (option: Element): boolean => !option.querySelector(OPTION);
  if (marked.length > 0) return marked.filter(isLeaf);
  const declared = work.field.unmarked || matches(face, "[role=combobox], [aria-haspopup], [aria-autocomplete]");
  if (declared) return popups.flatMap(rowsIn);
  // A fixed sidebar that was drawn again looks like a layer that has opened, but lies off to the side.
  const box = work.field.frame.getBoundingClientRect();
  const isInLine = (row: Element): boolean => {
    const { left, right } = row.getBoundingClientRect();
    return left < box.right + MAX_SIDE_GAP && right > box.left - MAX_SIDE_GAP;
  };
  const layers = popups.filter((popup) => isLayer(popup, work.field)).map(rowsIn);
  return layers.filter((rows) => !looksLikeTags(face) || rows.some(isInLine)).flat();
}

function describe(option: Element): Choice {
  const pieces = piecesIn(option, (part) => matches(part, "[aria-hidden=true]"));
  const label = clip(pieces.join(" ") || (option.ariaLabel ?? ""), 300);
  const value = option.getAttribute("data-value") ?? option.getAttribute("value");
  const disabled = isDisabled(option) || getComputedStyle(option).cursor === "not-allowed";
  return {
    label,
    ...(pieces.length > 1 && { title: pieces[0] }),
    ...(value && { value }),
    ...(disabled && { disabled }),
  };
}

/** What is chosen in a list of checkboxes, whose button may only say how many. */
export function tickedRows({ options, field }: Work): string[] | undefined {
  const boxes = options.map((row) => row.querySelector<HTMLInputElement>("input[type=checkbox]"));
  // A list that is searched shows only some of what is chosen.
  if (field.native instanceof HTMLSelectElement || entryOf(field) || !boxes[0]?.isConnected) return undefined;
  return options.filter((_, index) => boxes[index]?.checked).map((row) => describe(row).label);
}

function searchBox({ field }: Work, popups: readonly Element[]): Element | undefined {
  const typeable = (box: Element): boolean => !isReadOnly(box) && box.checkVisibility({ visibilityProperty: true });
  const inPopup = popups.flatMap((popup) => within(popup, "input:is(:not([type]), [type=text], [type=search])"));
  const boxes = [...inPopup.filter(shows), entryOf(field)].filter((box) => box !== undefined).filter(typeable);
  return boxes.find((box) => box === focusedElement()) ?? boxes[0];
}

export function listOptions(work: Work): OptionList {
  const popups = popupsOf(work);
  const parts = popups.flatMap((popup) => [popup, ...within(popup)]);
  const isNotice = (option: Element): boolean => LOADING.test(textOf(option)) && /(…|\.\.\.)$/.test(textOf(option));
  const isLink = (option: Element): boolean =>
    [option, ...within(option, "a")].some((part) => matches(part, "a") && leadsAway(part));
  work.options = (isSiteSearch(work.field.face) ? [] : optionsOf(work, popups))
    .slice(0, MAX_OPTIONS)
    .filter((option) => !isLink(option))
    .filter((option, index) => index > 1 || !isNotice(option));
  const entry = searchBox(work, popups);
  const tellsLit = entry?.role === "combobox" && work.options.every(({ id }) => id);
  const busy = [work.field.face, ...parts].some((part) => matches(part, "[aria-busy=true]"));
  return {
    open: work.options.length > 0 || isOpen(work),
    options: work.options.map(describe),
    multiple: parts.some((part) => part.ariaMultiSelectable === "true") || tickedRows(work) !== undefined,
    loading: busy || (work.options.length === 0 && popups.some((popup) => LOADING.test(textOf(popup)))),
    lit: work.options.length > 0 && (!tellsLit || Boolean(entry?.getAttribute("aria-activedescendant"))),
    laterMs: Number(askHook("status").laterMs) || 0,
    ...(entry && { entry: held(entry) }),
  };
}

/** Moves a list that draws only the options in view: to its start, or on by a page. Says whether it moved. */
export async function scrollOptions({ options, field }: Work, toStart: boolean): Promise<boolean> {
  const [first, last] = [options[0], options.at(-1)];
  const scrolls = (box: Element): boolean =>
    box.scrollHeight > box.clientHeight + 4 && getComputedStyle(box).overflowY !== "visible";
  const scroller = first && closest(parentOf(first), (box) => scrolls(box) || holds(box, field.frame));
  if (!first || !last || !scroller || (holds(scroller, field.frame) && !inside(first, "[role=listbox]"))) return false;
  const drawn = last.getBoundingClientRect().bottom - first.getBoundingClientRect().top;
  if (!scrolls(scroller) || drawn > 0.8 * scroller.scrollHeight) return false;
  const from = scroller.scrollTop;
  scroller.scrollTo({ top: toStart ? 0 : from + scroller.clientHeight, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return scroller.scrollTop !== from;
}
