// Setting a form control of any kind, or several in turn.

import { Failure } from "../core/errors.js";
import { clip, count, quote } from "../core/text.js";
import type { Route } from "../injected/protocol.js";
import type { Action } from "./action.js";
import type { Asked } from "./asked.js";
import { notAField, readBack, type Setting, shown } from "./controls.js";
import { attempt, type Target } from "./locate.js";
import { selectOptions, setPreset, setToggle } from "./native.js";
import { expandFor } from "./placeholders.js";
import { compareReadback } from "./readback.js";
import { fillText } from "./typing.js";
import { locateField } from "./widgets/explore.js";
import { listIn, textOf, type Value } from "./widgets/matching.js";
import { isDateLike, settleSuggestions, setWidget } from "./widgets/widget.js";

export type { Value };

export interface Manner {
  /** Text is typed as it is: it chooses no suggestion, and is not turned into a tag or a calendar's day. */
  literal?: boolean;
  slowly?: boolean;
  /** Only an option will do. */
  choosing?: boolean;
  /** The target is one part of a field. */
  alone?: boolean;
}

/** Sets a control, replacing what it holds. Every value for a field comes through here. */
export async function fill(action: Action, target: Target, given: Value, manner: Manner = {}): Promise<Setting> {
  const { document, line } = target;
  const value = await expandFor(action.visit, document, given);
  const hasSecret = action.visit.secretFor !== undefined;
  const asked: Asked = { id: line.id, name: line.name ?? "", value: [hasSecret ? given : value].flat().join(", ") };
  action.visit.page.asked.note(document, asked);
  const setting = await (hasSecret ? setSecret : set)(action, target, value, manner);
  // A widget is known by its face, whichever part was aimed at.
  const id = setting.reread ? setting.target.line.id : asked.id;
  action.visit.page.asked.note(document, { ...asked, id, accepted: setting.state?.value });
  return setting;
}

async function setSecret(action: Action, target: Target, value: Value, manner: Manner): Promise<Setting> {
  try {
    // Searching for a secret would spread parts of it over the page.
    return await set(action, target, value, { ...manner, literal: true });
  } catch (error) {
    // These quote the value cut short or split, where the agent chooses the cut and no mask would know the pieces.
    if (!(error instanceof Failure) || !["bad_input", "not_found", "ambiguous"].includes(error.code)) throw error;
    const next = "It was not set. Aim the secret at a text field.";
    throw new Failure(error.code, `${target.mention} does not take this value, which holds a secret. ${next}`);
  }
}

/** Whether the value is one for the plain control that the target seems to be. */
function suitsPlainly(target: Target, value: Value, route: Route, { literal, choosing, alone }: Manner): boolean {
  if (route.widget) return Boolean(literal && route.suggests);
  if (route.control === "toggle")
    return !target.group && (route.radio ? /^(true|false)$/i.test(textOf(value)) : (listIn(value)?.length ?? 1) === 1);
  if (route.control !== "text" || alone) return true;
  const spills = route.room !== undefined && route.room <= 6 && textOf(value).length > route.room;
  if (spills || target.group || choosing) return false;
  return Boolean(literal) || !(route.suggests || (route.line && (isDateLike(value) || typeof value !== "string")));
}

async function setPlainly(
  action: Action,
  target: Target,
  value: Value,
  route: Route,
  manner: Manner,
): Promise<Setting> {
  if (route.control === "toggle") return setToggle(action, target, value);
  if (route.control === "select") return selectOptions(action, target, value, route);
  if (route.control === "preset") return setPreset(action, target, value, route);
  if (route.control === "other") throw notAField(target);
  const text = textOf(value);
  const setting = await fillText(action, target, text, { replace: true, slowly: manner.slowly ?? false });
  return setting.state?.overhung && !manner.literal && text ? settleSuggestions(action, setting, text) : setting;
}

async function set(action: Action, target: Target, value: Value, manner: Manner): Promise<Setting> {
  const routeOf = ({ document, handle, mention }: Target): Promise<Route> =>
    attempt(action.visit, `${mention} cannot be set`, () => action.visit.ask(document, "routeOf", handle));
  const route = await routeOf(target);
  if (suitsPlainly(target, value, route, manner)) return setPlainly(action, target, value, route, manner);
  return setWidget(action, target, value, {
    strict: manner.choosing ?? false,
    alone: manner.alone ?? false,
    plainly: async (control, plain) => setPlainly(action, control, plain, await routeOf(control), manner),
    setPart: (part, text) => set(action, part, text, { alone: true, literal: true }),
  });
}

/** A later field, or leaving one, may make the page change a field that was already set. */
async function confirmAll(action: Action, settings: readonly Setting[]): Promise<void> {
  const undone: string[] = [];
  const latest = new Map(settings.map((setting) => [setting.target.mention, setting]));
  for (const { target, state: set, reread } of [...latest.values()].filter((setting) => setting !== settings.at(-1))) {
    const state = reread ? await reread() : (await readBack(action, target)).state;
    if (set && state && compareReadback(set.value, state.value) === "different")
      undone.push(`${target.mention} now holds ${shown(state)}`);
  }
  if (undone.length === 0) return;
  throw new Failure(
    "not_applied",
    `every field was set, but the page then changed some: ${undone.join("; ")}. Set those again, or to what the page accepts.`,
  );
}

export async function fillAll(action: Action, fields: readonly { target: string; value: Value }[]): Promise<void> {
  const settings: Setting[] = [];
  for (const [index, { target, value }] of fields.entries()) {
    const left = fields.slice(index + 1).map((other) => quote(clip(other.target, 40)));
    action.ifStopped = `stopped at field ${index + 1} of ${fields.length}, with ${count(index, "field")} set${left.length > 0 ? `; not tried: ${left.join(", ")}` : ""}`;
    settings.push(await fill(action, await locateField(action, target), value));
  }
  action.ifStopped = undefined;
  await confirmAll(action, settings);
}
