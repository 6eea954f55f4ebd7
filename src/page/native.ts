// Setting the browser's own controls.
import { isoDay, isoTime, parseTime, readings } from "../core/dates.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Route } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { confirm, prepare, type Setting } from "./controls.js";
import { ifGone } from "./document.js";
import { passChoice } from "./gate.js";
import type { Target } from "./locate.js";
import { click } from "./pointer.js";
import { dayFrom } from "./widgets/calendar.js";
import { itemsOf, listIn, textOf, truthOf, type Value } from "./widgets/matching.js";

export async function setToggle(action: Action, target: Target, value: Value): Promise<Setting> {
  const truth = truthOf(value);
  if (truth === undefined) {
    const asked = quote(clip(textOf(value), 40));
    throw new Failure("bad_input", `${target.mention} takes true or false, not ${asked}. It was not set.`);
  }
  const wanted = String(truth);
  const done = truth ? "checked" : "unchecked";
  const before = await action.visit.ask(target.document, "readField", target.handle);
  if (before?.value === wanted) action.did.push(`${target.mention} was already ${done}`);
  else await click(action, target, {}, `${done} ${target.mention}`);
  return confirm(action, target, wanted);
}

/** For a control that takes no input events: the engine has set its value, and the page has yet to hear of it. */
async function announce(action: Action, target: Target, value: string, did: string): Promise<Setting> {
  action.begin(did, target);
  await action.visit.ask(target.document, "announce", target.handle).catch(ifGone);
  return confirm(action, target, value);
}

export async function selectOptions(action: Action, target: Target, value: Value, route: Route): Promise<Setting> {
  const known = route.commaLabels?.map((label) => ({ label }));
  const values = known ? itemsOf(value, known) : (listIn(value) ?? [textOf(value)]);
  await passChoice(action.visit, target);
  const chosen = await prepare(action, target, () =>
    action.visit.ask(target.document, "chooseOptions", target.handle, values),
  );
  return announce(action, target, chosen, `selected ${quote(clip(chosen, 200))} in ${target.mention}`);
}

/** A date or a time in the one form that its input takes. */
function standardized({ mention }: Target, text: string, type = ""): string {
  const time = type === "time" && parseTime(text);
  if (time) return isoTime(time);
  if (!/^(date|month)/.test(type) || readings(text).length === 0) return text;
  const day = dayFrom(mention, text);
  if (type === "month") return isoDay(day).slice(0, 7);
  return day.time ? `${isoDay(day)}T${isoTime(day.time)}` : isoDay(day);
}

export async function setPreset(action: Action, target: Target, value: Value, { type }: Route): Promise<Setting> {
  const text = standardized(target, textOf(value), type);
  const set = await prepare(action, target, () => action.visit.ask(target.document, "setPreset", target.handle, text));
  return announce(action, target, set, `filled ${target.mention}`);
}
