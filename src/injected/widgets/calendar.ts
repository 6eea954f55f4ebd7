// Reading a calendar by what it shows: runs of days from 1, a month and a year above them, and arrows.
import { type Day, type Month, monthIn, parseMonth } from "../../core/dates.js";
import { closest, holds, matches, parentOf, selfAndAncestors } from "../dom.js";
import { isDisabled } from "../kit.js";
import { commonAncestor } from "./groups.js";
import { held, type Work } from "./holding.js";
import { captionOf, hasPointer, inside, shows, textOf, textsIn, within } from "./looks.js";
import type { Calendar, Clock } from "./messages.js";
import { popupsOf } from "./popup.js";

const BUTTON = "button, a, [role=button]";
const GLYPH = /^[‹«<←◀❮›»>→▶❯]+$/;
const BACK = /prev|earlier|\bback|\blast\b|zurück|précédent|anterior|^[‹«<←◀❮]+$/i;
const FORTH = /next|later|forward|weiter|suivant|siguiente|^[›»>→▶❯]+$/i;

/** The cells of each month that shows, from its first day. */
function monthsIn(root: Element): Element[][] {
  const runs: Element[][] = [];
  let open: Element[][] = [];
  for (const text of textsIn(root)) {
    const cell = parentOf(text);
    if (!cell || !/^\s*\d\d?\s*$/.test(text.data) || !shows(cell)) continue;
    const number = Number(text.data);
    // A week's number may stand between two days.
    const startsRow = matches(cell, "th, [role=rowheader]");
    if (!startsRow) for (const run of open) if (run.length + 1 === number) run.push(cell);
    if (number !== 1 || startsRow) continue;
    open = [[cell]];
    runs.push(...open);
  }
  return runs.filter(({ length }) => length >= 28);
}

function monthFromCell(cell: Element): Month | undefined {
  const labels = [...selfAndAncestors(cell)]
    .slice(0, 3)
    .flatMap((part) => [...part.attributes].filter(({ name }) => /^(aria-label|title|datetime|data-da)/.test(name)));
  return labels.map(({ value }) => (value.length < 80 ? parseMonth(value) : undefined)).find(Boolean);
}

function headingOf(box: Element): string {
  const chosen = within(box, "select, input").map((control) =>
    control instanceof HTMLSelectElement ? control.selectedOptions[0]?.label : (control as HTMLInputElement).value,
  );
  const words = textsIn(box, (part) => matches(part, BUTTON) && /prev|next|today/i.test(captionOf(part)));
  return [...chosen, ...words.map(({ data }) => data)]
    .filter((text) => /\d{4}|\p{L}{3}|[年月]/u.test(text ?? ""))
    .join(" ");
}

function monthOf(run: readonly Element[], root: Element): Month | undefined {
  const labelled = monthFromCell(run[14] as Element);
  if (labelled) return labelled;
  const boxes = [...selfAndAncestors(commonAncestor(run))].filter((box) => holds(root, box));
  // The heading ends at its year: a weekday after it may be spelt like a month.
  const heading = (box: Element): string[] => [/^.*?\d{4}/.exec(headingOf(box))?.[0] ?? "", headingOf(box)];
  return boxes.flatMap(heading).map(parseMonth).find(Boolean);
}

function isUnavailable(cell: Element): boolean {
  const parts = [...selfAndAncestors(cell)].slice(0, 2);
  const refuses = (part: Element): boolean => getComputedStyle(part).cursor === "not-allowed";
  return isDisabled(cell) || parts.some(refuses) || getComputedStyle(cell).pointerEvents === "none";
}

/** The arrows that lead one way: by a month, then by a year. Unnamed ones are told by where they stand. */
function arrows(root: Element, grid: Element, forth: boolean): Element[] {
  const { left, right } = root.getBoundingClientRect();
  const top = grid.getBoundingClientRect().top;
  const middle = (left + right) / 2;
  const offset = (arrow: Element): number => arrow.getBoundingClientRect().x - middle;
  const isPressable = (part: Element): boolean =>
    matches(part, BUTTON) ||
    (hasPointer(part) && !hasPointer(parentOf(part) ?? part)) ||
    (!inside(part, BUTTON) && part.childElementCount === 0 && GLYPH.test(part.textContent.trim()));
  const pressable = within(root).filter((part) => isPressable(part) && shows(part) && !matches(part, "select, input"));
  const says = (arrow: Element, way: RegExp): boolean => [captionOf(arrow), textOf(arrow)].some((one) => way.test(one));
  const named = pressable.filter((arrow) => says(arrow, forth ? FORTH : BACK));
  const isBareArrow = (arrow: Element): boolean => {
    const { y, height } = arrow.getBoundingClientRect();
    const bare = !/[\p{L}\d×✕]/u.test(captionOf(arrow)) && height > 12 && !says(arrow, forth ? BACK : FORTH);
    return bare && y < top && offset(arrow) > 0 === forth;
  };
  const byYear = (arrow: Element): number => Number(/year/i.test(captionOf(arrow)));
  return (named.length > 0 ? named : pressable.filter(isBareArrow))
    .filter((arrow) => !isDisabled(arrow))
    .sort((a, b) => byYear(a) - byYear(b) || Math.abs(offset(a)) - Math.abs(offset(b)));
}

function jumpTo(root: Element, shown: Month, wanted: Month): Calendar["jump"] {
  const controls = within(root, "select, input").filter((control) => control.checkVisibility() && !isDisabled(control));
  for (const control of controls) {
    if (control instanceof HTMLInputElement) {
      if (shown.year !== wanted.year && control.value === String(shown.year) && !control.readOnly)
        return { control: held(control), value: String(wanted.year), typed: true };
      continue;
    }
    const labels = [...(control as HTMLSelectElement).options].filter((one) => !one.disabled).map(({ label }) => label);
    const distance = (label: string): number => Math.abs(Number(label) - wanted.year);
    const [year] = labels.filter((label) => /^\d{4}$/.test(label)).sort((a, b) => distance(a) - distance(b));
    const month = shown.year === wanted.year ? labels.find((label) => monthIn(label) === wanted.month) : undefined;
    const value = year && Number(year) !== shown.year ? year : month;
    if (value) return { control: held(control), value, typed: false };
  }
  return undefined;
}

/** Without taking the focus, which would close some calendars. */
export function turnSelect(select: HTMLSelectElement, label: string): void {
  select.selectedIndex = [...select.options].findIndex((option) => option.label === label);
}

function calendarRoot(work: Work): Element | undefined {
  const { face, region } = work.field;
  // A calendar that changes its month is partly new and partly not; its outermost new part may be just the days.
  const whole = (popup: Element): Element =>
    closest(popup, (box) => holds(parentOf(box) ?? box, face) || parseMonth(headingOf(box)) !== undefined) ?? popup;
  const inline = [region, face.nextElementSibling ?? region];
  return [...popupsOf(work).map(whole), ...inline].find((root) => monthsIn(root).length > 0);
}

export function readCalendar(work: Work, wanted: Day): Calendar | null {
  const root = calendarRoot(work);
  if (!root) return null;
  const runs = monthsIn(root);
  const months = runs.map((run) => monthOf(run, root));
  const [first] = months;
  if (!first) return { months: [], steps: [] };
  const index = months.findIndex((month) => month?.year === wanted.year && month.month === wanted.month);
  const cell = runs[index]?.[wanted.day - 1];
  const known = months.filter((month) => month !== undefined);
  if (cell) return { months: known, cell: held(cell), disabled: isUnavailable(cell), steps: [] };
  const forth = wanted.year * 12 + wanted.month > first.year * 12 + first.month;
  const steps = arrows(root, runs[0]?.[0] as Element, forth).map(held);
  return { months: known, steps, jump: jumpTo(root, first, wanted) };
}

export function readClock(work: Work): Clock | null {
  const parts = popupsOf(work).flatMap((popup) => within(popup).filter(shows));
  const [hour, minute] = [/hour/i, /minute/i].map((unit) =>
    parts.find((part) => matches(part, "input") && unit.test(captionOf(part))),
  );
  const half = parts.find((part) => part.childElementCount === 0 && /^[AP]M$/.test(textOf(part)));
  if (!hour || !minute) return null;
  const halves = half && { half: { ...held(half), afternoon: textOf(half) === "PM" } };
  return { hour: held(hour), minute: held(minute), ...halves };
}

/** The button with which a picker's own popup takes what was chosen. */
export function confirmerOf(work: Work): Element | undefined {
  return popupsOf(work)
    .filter((popup) => monthsIn(popup).length > 0)
    .flatMap((popup) => within(popup, BUTTON))
    .find((button) => /^(ok|apply|done|set)$/i.test(textOf(button)) && shows(button) && !inside(button, ":disabled"));
}
