// What a widget shows when it is open, and where to click to open and close it.
import { closest, elementAt, focusedElement, holds, matches, parentOf } from "../dom.js";
import { layerBeside } from "../kit.js";
import type { Held, Point } from "../protocol.js";
import { held, type Work } from "./holding.js";
import { ancestors, captionOf, floats, hasPointer, inside, leadsAway, referenced, shows, within } from "./looks.js";
import { CONTROL, type Field } from "./survey.js";
import { entryOf, isRemover } from "./values.js";

const CLICKABLE = `${CONTROL}, button, a, label, summary, [role=button], [role=option], [role=tab], [onclick]`;
/** The key may wait for the owner. If the daemon never lifts the hold, it must not go on to block a person. */
const LAPSES_AFTER_MS = 15 * 60_000;
const AFTER_KEY_MS = 4000;

function isDrawn(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

/** Notes what shows now, so that whatever opens can be told from it. `opened` says that the widget is open already. */
export function watchForPopup(work: Work, opened: boolean): void {
  const { face, frame } = work.field;
  const open = opened || face.matches(":focus-within") ? layerBeside(frame) : undefined;
  const shown = within(document.documentElement).filter(isDrawn);
  work.shownBefore = new WeakSet(open ? shown.filter((element) => !holds(open, element)) : shown);
}

function controlledBy(field: Field): Element[] {
  const owners = [field.face, entryOf(field) ?? field.face];
  const named = owners.flatMap((owner) => ["aria-controls", "aria-owns"].flatMap((name) => referenced(owner, name)));
  return named.filter((popup) => !holds(popup, field.face) && isDrawn(popup) && shows(popup));
}

/** The outermost parts of the page that have come into sight, other than the widget's own chips and icons. */
function appeared({ field, shownBefore }: Work): Element[] {
  if (!shownBefore) return [];
  const fresh = new Set(within(document.documentElement).filter((one) => !shownBefore.has(one) && isDrawn(one)));
  const roots = [...fresh].filter((element) => !ancestors(element, 30).some((ancestor) => fresh.has(ancestor)));
  const box = field.frame.getBoundingClientRect();
  const isOutside = (element: Element): boolean => {
    const { top, bottom } = element.getBoundingClientRect();
    return shows(element) && (bottom > box.bottom + 8 || top < box.top - 8);
  };
  return roots.filter((root) => !holds(root, field.face) && [root, ...within(root)].some(isOutside));
}

export function popupsOf(work: Work): Element[] {
  const all = [...new Set([...controlledBy(work.field), ...appeared(work)])];
  return all.filter((popup) => !all.some((other) => other !== popup && holds(other, popup)));
}

/** Whether it lies over the page, and not in its flow. */
export function isLayer(popup: Element, { face }: Field): boolean {
  const layer = closest(popup, (element) => floats(element) || holds(element, face));
  return (layer !== undefined && !holds(layer, face)) || [...popup.children].some((one) => floats(one) && shows(one));
}

export function isOpen(work: Work): boolean {
  const { face } = work.field;
  const offers = (popup: Element): boolean =>
    popup.textContent.trim() !== "" && !matches(popup, "[role=alert], [role=status], [role=tooltip]");
  const popups = popupsOf(work).filter((popup) => offers(popup) || within(popup, "input, [role=option]").length > 0);
  if (face.ariaExpanded === "false") return false;
  return popups.some((popup) => face.ariaExpanded === "true" || isLayer(popup, work.field));
}

function hitAtMiddle(element: Element): Element | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  return elementAt({ x: x + width / 2, y: y + height / 2 });
}

/** What a person would click to open the widget. The middle of a multi-select may be a chip's cross. */
export function surfaceOf(field: Field): Element {
  const { face, frame } = field;
  const { top, bottom } = frame.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) frame.scrollIntoView({ block: "center", behavior: "instant" });
  const parts = [entryOf(field) ?? face, face, frame, ...within(frame).toReversed()];
  const isClear = (part: Element): boolean => {
    const hit = shows(part) ? hitAtMiddle(part) : null;
    return holds(part, hit) && !closest(hit, (element) => holds(frame, element) && isRemover(element));
  };
  return parts.find(isClear) ?? [frame, ...ancestors(frame, 2)].find(shows) ?? frame;
}

/** The button beside a field that opens its list or calendar. */
export function buttonOf({ face, region }: Field): Element | undefined {
  const buttons = [...within(region), ...(face.nextElementSibling ? [face.nextElementSibling] : [])];
  const opens = (button: Element): boolean =>
    matches(button, "[aria-haspopup], [aria-expanded], [data-toggle]") ||
    /calendar|\bdate\b|📅|🗓|^\.\.\.$/iu.test(captionOf(button));
  const pressable = (button: Element): boolean =>
    button !== face && matches(button, "button, a, img, [role=button]") && shows(button) && !leadsAway(button);
  return buttons.find((button) => pressable(button) && opens(button) && !isRemover(button));
}

/** The nearest empty place around the widget, where a click does nothing but leave it. */
export function blankSpot({ field: { face, frame } }: Work): { held: Held; point: Point } | null {
  // Outside its dialog, a click would close that too.
  const overlay = closest(
    face,
    (one) => matches(one, "dialog, [role=dialog]") || getComputedStyle(one).position === "fixed",
  );
  const box = frame.getBoundingClientRect();
  const points = [6, 20, 60, 200].flatMap((gap) => [
    { x: box.right + gap, y: box.top + box.height / 2 },
    { x: box.right - 4, y: box.top - gap },
    { x: box.left - gap, y: box.top + box.height / 2 },
    { x: box.right - 4, y: box.bottom + gap },
  ]);
  for (const point of points) {
    const hit = elementAt(point);
    const isBlank =
      hit && hit !== overlay && holds(hit, parentOf(frame)) && !hasPointer(hit) && !inside(hit, CLICKABLE);
    if (isBlank && (!overlay || holds(overlay, hit))) return { held: held(hit), point };
  }
  return null;
}

/** Gives the focus to the widget, unless it or its popup has it. */
export function focusPopup(work: Work): void {
  const { field } = work;
  if ([field.frame, ...popupsOf(work)].some((part) => holds(part, focusedElement()))) return;
  ((entryOf(field) ?? field.face) as HTMLElement).focus({ preventScroll: true });
}

let hold: { until: number; pressedAt?: number } | undefined;

function notePress(): void {
  if (hold) hold.pressedAt = performance.now();
}

function holdBack(event: Event): void {
  const now = performance.now();
  if (hold?.pressedAt === undefined || now > hold.until || now > hold.pressedAt + AFTER_KEY_MS) return;
  if (event instanceof KeyboardEvent) {
    // Left alone, Escape would also close a `<dialog>` around the widget.
    if (event.key === "Escape") event.preventDefault();
  } else if (event.type === "submit" || leadsAway(event.composedPath()[0] as Element)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** While this holds, a key that is meant for a widget sends no form. */
export function holdForms(on: boolean): void {
  hold = on ? { until: performance.now() + LAPSES_AFTER_MS } : undefined;
  window.addEventListener("keydown", notePress, true);
  window.addEventListener("keydown", holdBack);
  for (const type of ["submit", "click"]) window.addEventListener(type, holdBack, true);
}
