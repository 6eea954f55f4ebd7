// Setting a form control of any native kind, or several in turn.

import { Failure } from "../core/errors.js";
import { clip, count, quote } from "../core/text.js";
import type { Action } from "./action.js";
import type { Asked } from "./asked.js";
import { confirm, prepare, readBack, type Setting, shown } from "./controls.js";
import { ifGone } from "./document.js";
import { locate, type Target } from "./locate.js";
import { expandFor } from "./placeholders.js";
import { click } from "./pointer.js";
import { compareReadback } from "./readback.js";
import { fillText } from "./typing.js";

const TRUE_WORDS = /^(true|on|yes|checked|1)$/i;
const FALSE_WORDS = /^(false|off|no|unchecked|0)$/i;

async function setToggle(action: Action, target: Target, value: string): Promise<Setting> {
  if (!TRUE_WORDS.test(value) && !FALSE_WORDS.test(value)) {
    throw new Failure(
      "bad_input",
      `${target.mention} takes true or false, not ${quote(clip(value, 40))}. It was not set.`,
    );
  }
  const wanted = String(TRUE_WORDS.test(value));
  const done = wanted === "true" ? "checked" : "unchecked";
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

async function selectOptions(action: Action, target: Target, values: string[]): Promise<Setting> {
  const { visit } = action;
  if ((await visit.ask(target.document, "kindOf", target.handle)) !== "select") {
    throw new Failure(
      "not_actionable",
      `${target.mention} is not a <select>. Nothing was chosen. Click it to open its list, then click the option.`,
    );
  }
  const chosen = await prepare(action, target, () =>
    visit.ask(target.document, "chooseOptions", target.handle, values),
  );
  return announce(action, target, chosen, `selected ${quote(clip(chosen, 200))} in ${target.mention}`);
}

/** Text, or the items of a multi-select, a group of checkboxes or a tag input. */
export type Value = string | readonly string[];

/** Sets a control, replacing what it holds. Every value for a field comes through here. */
export async function fill(action: Action, target: Target, given: Value, slowly = false): Promise<Setting> {
  const { document, line } = target;
  const value = await expandFor(action.visit, document, given);
  const asked: Asked = { id: line.id, name: line.name ?? "", value: [value].flat().join(", ") };
  action.visit.page.asked.note(document, asked);
  const setting = await set(action, target, value, slowly);
  asked.accepted = setting.state?.value;
  return setting;
}

async function set(action: Action, target: Target, value: Value, slowly: boolean): Promise<Setting> {
  const { visit } = action;
  if (typeof value !== "string") return selectOptions(action, target, [...value]);
  const kind = await visit.ask(target.document, "kindOf", target.handle);
  if (kind === "text") return fillText(action, target, value, { replace: true, slowly });
  if (kind === "toggle") return setToggle(action, target, value);
  if (kind === "select") return selectOptions(action, target, [value]);
  if (kind === "preset") {
    const set = await prepare(action, target, () => visit.ask(target.document, "setPreset", target.handle, value));
    return announce(action, target, set, `filled ${target.mention}`);
  }
  const next = "Choose a field as the target, or click this and call browser_type without a target.";
  throw new Failure("not_actionable", `${target.mention} is not a field. Nothing was typed. ${next}`);
}

/** A later field, or leaving one, may make the page change a field that was already set. */
async function confirmAll(action: Action, settings: readonly Setting[]): Promise<void> {
  const undone: string[] = [];
  const latest = new Map(settings.map((setting) => [setting.target.mention, setting]));
  for (const { target, state: set } of [...latest.values()].filter((setting) => setting !== settings.at(-1))) {
    const { state } = await readBack(action, target);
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
    settings.push(await fill(action, await locate(action.visit, target, "fill"), value));
  }
  action.ifStopped = undefined;
  await confirmAll(action, settings);
}
