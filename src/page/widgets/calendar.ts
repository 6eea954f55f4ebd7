// Choosing a day in a widget's calendar, so that the page writes it in its own format.
import { type Day, formatOf, inFormat, isoDay, type Month, readings, type Time, twoDigits } from "../../core/dates.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Calendar } from "../../injected/widgets/messages.js";
import type { Setting } from "../controls.js";
import type { Hands } from "./hands.js";
import { listIn, textOf, type Value } from "./matching.js";

const MAX_STEPS = 1500;
/** Further than this, with only a month's arrow to click, a field that takes text gets the date typed. */
const FAR_MONTHS = 18;
const SAMPLE_DAY = 25;

/** The one day that a text means, or a failure that asks for an unmistakable one. */
export function dayFrom(mention: string, text: string): Day {
  const days = readings(text);
  if (days.length === 1) return days[0] as Day;
  const asked = quote(clip(text, 60));
  const why =
    days.length > 1 ? `${asked} is ambiguous: it could be ${days.map(isoDay).join(" or ")}` : `${asked} is no date`;
  throw new Failure(
    "bad_input",
    `${mention} takes a date, and ${why}. It was not set. Write it as YYYY-MM-DD, or spell the month.`,
  );
}

/** One date, or the two ends of a range. */
export function datesIn(value: Value): string[] {
  return listIn(value) ?? textOf(value).split(/\s+(?:to|[-–~])\s+/);
}

function monthsBetween(from: Month, to: Month): number {
  return (to.year - from.year) * 12 + to.month - from.month;
}

function read(hands: Hands, day: Day): Promise<Calendar | null> {
  return hands.ask("readCalendar", hands.handle, day);
}

/** Whether the widget has a calendar, which is then open. */
export async function openCalendar(hands: Hands): Promise<boolean> {
  const isOpen = async (): Promise<boolean> => (await read(hands, { year: 2000, month: 1, day: 1 })) !== null;
  if (await isOpen()) return true;
  // Some open only as the focus arrives.
  await hands.ask("blur");
  await hands.open();
  if (await isOpen()) return true;
  const button = hands.widget.kind !== "list" && (await hands.ask("buttonOf", hands.handle));
  if (button) await hands.click(button);
  return Boolean(button) && isOpen();
}

/** Turns the calendar until the day shows, or it goes no further. */
async function turnTo(hands: Hands, day: Day, mayGiveUp: boolean): Promise<Calendar | null> {
  const visited = new Set<number>();
  let calendar = await read(hands, day);
  for (let steps = 0; calendar?.months[0] && !calendar.cell && steps < MAX_STEPS; steps++) {
    const away = monthsBetween(calendar.months[0], day);
    const [byMonth, byYear] = calendar.steps;
    const arrow = (Math.abs(away) >= 12 && byYear) || byMonth;
    const { jump } = calendar;
    if (visited.has(away) || (mayGiveUp && !jump && !byYear && Math.abs(away) > FAR_MONTHS)) break;
    visited.add(away);
    if (jump?.typed) await hands.type(jump.control, jump.value);
    else if (jump) await chooseIn(hands, jump);
    else if (arrow) await hands.click(arrow).catch(ifBlocked);
    calendar = await read(hands, day);
  }
  return calendar;
}

/** An arrow at the end of the range may be hidden or disabled in a way that only a click finds out. */
function ifBlocked(error: unknown): void {
  if (!(error instanceof Failure && /cannot be clicked/.test(error.message))) throw error;
}

async function chooseIn(hands: Hands, { control, value }: NonNullable<Calendar["jump"]>): Promise<void> {
  await hands.ask("turnSelect", control.handle, value);
  await hands.step(() => hands.ask("announce", control.handle));
}

/** Learns the field's format from a day that shows, and types the wanted one in it. */
async function typeDay(hands: Hands, day: Day, shown: Month): Promise<boolean> {
  const { entry, hint } = hands.widget;
  let text = inFormat(day, hint);
  if (!text) {
    const sample = { ...shown, day: SAMPLE_DAY };
    const calendar = await read(hands, sample);
    if (calendar?.cell && !calendar.disabled) await hands.click(calendar.cell);
    text = inFormat(day, formatOf((await hands.state()).text, sample));
  }
  if (!entry || !text) return false;
  await hands.type(entry, text);
  await hands.leave();
  return true;
}

export async function setClock(hands: Hands, { hour, minute }: Time): Promise<boolean> {
  const clock = await hands.ask("readClock", hands.handle);
  if (!clock) {
    const { options } = await hands.ask("listOptions", hands.handle);
    const index = options.findIndex(({ label }) => showsTime(label, { hour, minute }));
    const option = await hands.ask("option", hands.handle, index);
    if (option) await hands.click(option);
    return option !== null;
  }
  await hands.type(clock.hour, twoDigits(clock.half ? hour % 12 || 12 : hour));
  await hands.type(clock.minute, twoDigits(minute));
  await hands.leave();
  const { half } = (await hands.ask("readClock", hands.handle)) ?? {};
  if (half && half.afternoon !== hour >= 12) await hands.click(half);
  return true;
}

export function showsTime(text: string, { hour, minute }: Time): boolean {
  const [, hours, minutes, half] = /(\d{1,2}):(\d\d)(?::\d\d)?\s*(?:([ap])\.?m)?/i.exec(text) ?? [];
  const shown = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return shown === hour && Number(minutes) === minute;
}

/** Whether a field's text can be this day. A format that cannot be read is given the benefit of the doubt. */
function showsDay(text: string, day: Day): boolean {
  const possible = readings(text);
  if (day.time && !showsTime(text, day.time)) return false;
  if (possible.length > 0) return possible.some((one) => isoDay(one) === isoDay(day));
  return (text.match(/\d+/g) ?? []).some((digits) => Number(digits) === day.day || digits.length > 4);
}

async function choose(hands: Hands, day: Day): Promise<void> {
  const mayType = hands.widget.entry !== undefined && !day.time;
  let calendar = await turnTo(hands, day, mayType);
  const shown = calendar?.months[0];
  if (
    shown &&
    !calendar?.cell &&
    mayType &&
    Math.abs(monthsBetween(shown, day)) > FAR_MONTHS &&
    !calendar?.jump &&
    calendar?.steps.length === 1
  ) {
    if (await typeDay(hands, day, shown)) return;
    await openCalendar(hands);
    calendar = await turnTo(hands, day, false);
  }
  if (!calendar?.cell || calendar.disabled) {
    const why = calendar?.cell ? "does not offer" : "has a calendar that could not be turned to";
    throw await hands.refusal(
      "not_actionable",
      `${why} ${isoDay(day)}`,
      "Choose another day, or click it to see its calendar.",
    );
  }
  await hands.click(calendar.cell);
  if (day.time && !(await setClock(hands, day.time)) && (await openCalendar(hands))) await setClock(hands, day.time);
}

/** The calendar is open already. */
export async function setDate(hands: Hands, value: Value): Promise<Setting> {
  let days: Day[];
  try {
    days = datesIn(value).map((text) => dayFrom(hands.target.mention, text));
  } catch (error) {
    await hands.close();
    throw error;
  }
  for (const [index, day] of days.entries()) {
    if (index > 0) await openCalendar(hands);
    await choose(hands, day);
  }
  const confirmer = await hands.ask("confirmerOf", hands.handle);
  if (confirmer) await hands.click(confirmer);
  const state = await hands.close({ keepText: days.some(({ time }) => time) });
  // The end of a range may have an input of its own.
  const shows = (day: Day, index: number): boolean =>
    showsDay(state.value, day) || (index > 0 && showsDay(state.beside ?? "", day));
  if (!days.every(shows)) throw hands.notApplied(state);
  return hands.done(state);
}
