// Setting whatever is more than a plain control, by what it turns out to be.
import { inFormat, parseTime, readings } from "../../core/dates.js";
import { Failure } from "../../core/errors.js";
import type { Action } from "../action.js";
import { notAField, type Setting } from "../controls.js";
import { attempt, type Target, toTarget } from "../locate.js";
import { click } from "../pointer.js";
import { datesIn, openCalendar, setClock, setDate, showsTime } from "./calendar.js";
import { setChoices } from "./choices.js";
import { setEditor } from "./editor.js";
import { Finder } from "./finder.js";
import { Hands } from "./hands.js";
import { ListSetter } from "./list.js";
import { match, textOf, truthOf, type Value } from "./matching.js";
import { setParts } from "./parts.js";
import { setSlider } from "./slider.js";

const MAX_NESTED = 4;

export interface WidgetOptions {
  /** Only an option will do, and no free text. */
  strict: boolean;
  /** It is one part of a field, and does not stand for the whole. */
  alone: boolean;
  /** Sets a control that is no widget after all. */
  plainly(target: Target, value: Value): Promise<Setting>;
  setPart(part: Target, value: string): Promise<Setting>;
}

export function isDateLike(value: Value): boolean {
  return datesIn(value).length > 0 && datesIn(value).every((text) => readings(text).length > 0);
}

async function takeHold(action: Action, { document, handle, mention }: Target, alone: boolean): Promise<Hands> {
  const { visit } = action;
  const widget = await attempt(visit, `${mention} cannot be set`, () => visit.ask(document, "inspect", handle, alone));
  return new Hands(action, document, widget);
}

/** A read-only field, or a button, that opens a calendar, a clock or a list. */
async function setPicker(hands: Hands, value: Value, strict: boolean): Promise<Setting> {
  const before = await hands.state();
  const text = textOf(value);
  if (await openCalendar(hands)) {
    if (text !== "") return setDate(hands, value);
    await hands.press("Backspace");
    const emptied = await hands.close();
    if (emptied.value !== "") throw hands.notApplied(emptied, " (it offers no way to empty it)");
    return hands.done(emptied);
  }
  const time = parseTime(text);
  if (time && (await setClock(hands, time))) {
    const state = await hands.close({ keepText: true });
    if (!showsTime(state.value, time)) throw hands.notApplied(state);
    return hands.done(state);
  }
  if ((await hands.state()).open) return new ListSetter(hands, strict).set(value, before);
  throw await hands.refusal(
    "not_actionable",
    "is read-only, and a click opens no list or calendar",
    "Choose another target.",
  );
}

async function inFrame(hands: Hands, value: Value, { plainly }: WidgetOptions): Promise<Setting> {
  const { visit } = hands.action;
  const inner = visit.page.frames.get(hands.widget.face.line.frame ?? "")?.document;
  const editor = inner && (await visit.ask(inner, "search", ":read-write:not(:read-write *)", "read")).found[0];
  if (!inner || !editor)
    throw new Failure("not_actionable", `${hands.target.mention} holds no editor. Nothing was typed.`);
  const setting = await plainly({ ...toTarget(visit, inner, editor), mention: hands.target.mention }, value);
  return { ...setting, target: hands.target, reread: async () => setting.state };
}

/** A field that takes text, and may have a calendar or a list. */
async function setTypeable(hands: Hands, value: Value, options: WidgetOptions): Promise<Setting> {
  const { widget } = hands;
  const before = await hands.state();
  if (isDateLike(value) && !widget.options && (await openCalendar(hands))) return setDate(hands, value);
  if (widget.kind === "list") return new ListSetter(hands, options.strict).set(value, before);
  const [day, other] = readings(textOf(value));
  const formatted = day && !other && !day.time && inFormat(day, widget.hint);
  hands.unsay();
  return options.plainly(widget.entry ? hands.part(widget.entry) : hands.target, formatted || value);
}

export async function setWidget(
  action: Action,
  target: Target,
  value: Value,
  options: WidgetOptions,
): Promise<Setting> {
  let hands = await takeHold(action, target, options.alone);
  for (let depth = 0; hands.widget.opener && depth < MAX_NESTED; depth++) {
    const opener = hands.part(hands.widget.opener);
    await click(action, opener, {}, `opened ${opener.mention}`);
    await action.settle();
    hands = await takeHold(action, target, options.alone);
  }
  const { kind, disabled, entry, members } = hands.widget;
  const { mention } = hands.target;
  if (disabled) throw new Failure("not_actionable", `${mention} is disabled. It was not set. Deal with that first.`);
  if (kind === "none") throw notAField(target);
  if (kind === "choices") {
    // "Yes" for one of the group's members means that member, unless its group has one of that name.
    const itself = /^(radio|checkbox|switch)$/.test(target.line.role) && truthOf(value) !== undefined && !target.group;
    if (
      itself &&
      match(
        textOf(value),
        members.map(({ label }) => ({ label })),
      ).found.length === 0
    )
      return options.plainly(target, value);
    return setChoices(hands, value);
  }
  if (kind === "parts") return setParts(hands, value, options.setPart);
  if (kind === "slider") return setSlider(hands, textOf(value));
  if (kind === "editor") return setEditor(hands, textOf(value));
  if (kind === "frame") return inFrame(hands, value, options);
  if (kind === "range") {
    const wanted = await hands.ask("setPreset", hands.handle, textOf(value));
    hands.say(`sent input to ${mention}`);
    await hands.step(() => hands.ask("announce", hands.handle));
    const state = await hands.state();
    if (state.value !== wanted) throw hands.notApplied(state);
    return hands.done(state);
  }
  if (kind === "native" && entry && options.strict)
    throw new Failure(
      "not_actionable",
      `${mention} has no options. Nothing was chosen. Set it with browser_fill_form.`,
    );
  // Several items for a box that sends nothing itself: it may be a tag input that does not look like one.
  const mayTag = kind === "native" && Array.isArray(value) && value.length > 1 && !hands.widget.sendsItself;
  if (kind === "native" && !(entry && (isDateLike(value) || mayTag))) return options.plainly(hands.target, value);
  await hands.ask("watchForPopup", hands.handle, false);
  if (mayTag && !isDateLike(value)) return new ListSetter(hands, false).set(value, await hands.state());
  return kind === "picker" && !entry ? setPicker(hands, value, options.strict) : setTypeable(hands, value, options);
}

/** After plain typing: takes the suggestion that is the very text, or else closes the list that would cover the form. */
export async function settleSuggestions(action: Action, setting: Setting, text: string): Promise<Setting> {
  const hands = await takeHold(action, setting.target, true);
  await hands.ask("watchForPopup", hands.handle, true);
  const { options } = await new Finder(hands).look();
  if (options.length === 0) return setting;
  const { found, exact } = match(text, options);
  const option = exact && found[0] ? await hands.ask("option", hands.handle, options.indexOf(found[0])) : null;
  if (option) await hands.click(option);
  const state = await hands.close({ keepText: true });
  if (!option && state.value !== setting.state?.value) throw hands.notApplied(state);
  hands.unsay();
  return option ? hands.done(state, " from its suggestions") : setting;
}
