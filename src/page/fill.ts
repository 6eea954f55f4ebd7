// Setting form controls, and reading each back.
import { Failure } from "../core/errors.js";
import { clip, count, excerpt, quote } from "../core/text.js";
import type { FieldState } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { ifGone } from "./document.js";
import { insertText, pressKeys, typeKeys } from "./input.js";
import { keyNamed } from "./keys.js";
import { attempt, type Target } from "./locate.js";
import { click, reach } from "./pointer.js";
import { compareReadback } from "./readback.js";

/** Up to this length, text that did not take is tried again key by key: some masks listen only to keys. */
const MAX_RETYPED = 64;
const TRUE_WORDS = /^(true|on|yes|checked|1)$/i;
const FALSE_WORDS = /^(false|off|no|unchecked|0)$/i;

function shown({ value, secret }: FieldState): string {
  return secret ? count(value.length, "character") : quote(excerpt(value, 200));
}

/** What the field holds once the page has settled, or `undefined` if the input took the field away. */
async function readBack(action: Action, { document, handle }: Target): Promise<FieldState | undefined> {
  await action.settle();
  const state = await action.visit.ask(document, "readField", handle).catch(ifGone);
  return state?.present ? state : undefined;
}

function notApplied(target: Target, state: FieldState, why = ""): Failure {
  const next = "Check the page's message below, then send a value that the field accepts.";
  return new Failure("not_applied", `${target.mention} holds ${shown(state)}, not what was asked${why}. ${next}`);
}

/** Checks that a person could get at the control, then runs a step of the engine on it. */
function prepare<T>(action: Action, target: Target, step: () => Promise<T>): Promise<T> {
  return attempt(action.visit, `${target.mention} cannot be set`, async (lastTry) => {
    await reach(action.visit, target, { enabled: true, guard: false, lastTry });
    return step();
  });
}

interface Typing {
  replace: boolean;
  slowly: boolean;
}

async function sendText(
  action: Action,
  target: Target,
  text: string,
  { replace, slowly }: Typing,
  did?: string,
): Promise<void> {
  const { visit } = action;
  const { document, handle } = target;
  const rest = await prepare(action, target, () =>
    visit.ask(document, "beginTyping", handle, text, { replace, atOnce: !slowly }),
  );
  if (did) action.begin(did, target);
  else action.touch();
  if (replace && (slowly || text === "")) await pressKeys(visit, [keyNamed("Backspace")]);
  if (slowly) await typeKeys(visit, rest);
  else if (rest) await insertText(visit, rest);
  if ((await visit.ask(document, "disarm").catch(ifGone)) !== "stopped") return;
  const next = "To type wherever the page puts the focus, call browser_type without a target.";
  throw new Failure(
    "not_applied",
    `the page moved the focus away from ${target.mention}, so the rest of the text was held back. ${next}`,
  );
}

async function fillText(action: Action, target: Target, text: string, typing: Typing): Promise<void> {
  const { visit } = action;
  const before = await visit.ask(target.document, "readField", target.handle);
  if (before?.secret) visit.page.host.notePassword(text);
  await sendText(action, target, text, typing, `${typing.replace ? "filled" : "typed into"} ${target.mention}`);
  const judge = (state: FieldState): string =>
    typing.replace
      ? compareReadback(text, state.value)
      : state.value.includes(text)
        ? "same"
        : insertedInto(before?.value ?? "", text, state.value);
  let state = await readBack(action, target);
  const tooLong = state?.maxLength !== undefined && state.value.length >= state.maxLength;
  const retypable = typing.replace && !typing.slowly && !tooLong && text.length <= MAX_RETYPED && !text.includes("\n");
  // A field that took the text and emptied itself, as a tag input does, must not get it twice.
  if (
    state &&
    retypable &&
    judge(state) === "different" &&
    (state.value !== "" || !(await pageReacted(action, target)))
  ) {
    await sendText(action, target, text, { replace: true, slowly: true });
    state = await readBack(action, target);
  }
  if (!state) return void action.did.push("note: the page replaced the field, so it was not read back");
  if (judge(state) === "different")
    throw notApplied(target, state, tooLong ? ` (it takes at most ${count(state.maxLength ?? 0, "character")})` : "");
  if (judge(state) === "formatted" && !state.secret)
    action.did.push(`${action.did.pop()}; the page shows it as ${shown(state)}`);
}

function pageReacted({ visit }: Action, { document }: Target): Promise<boolean> {
  return visit.ask(document, "stirred");
}

/** At the caret, the text joins what was there; a mask may then format the whole. */
function insertedInto(before: string, text: string, after: string): string {
  return compareReadback(before + text, after) === "different" ? compareReadback(text, after) : "formatted";
}

async function setToggle(action: Action, target: Target, value: string): Promise<void> {
  if (!TRUE_WORDS.test(value) && !FALSE_WORDS.test(value)) {
    throw new Failure(
      "bad_input",
      `${target.mention} takes true or false, not ${quote(clip(value, 40))}. It was not set.`,
    );
  }
  const wanted = String(TRUE_WORDS.test(value));
  const done = wanted === "true" ? "checked" : "unchecked";
  const before = await action.visit.ask(target.document, "readField", target.handle);
  if (before?.value === wanted) return void action.did.push(`${target.mention} was already ${done}`);
  await click(action, target, {}, `${done} ${target.mention}`);
  const state = await readBack(action, target);
  if (state && state.value !== wanted) throw notApplied(target, state);
}

export async function selectOptions(action: Action, target: Target, values: string[]): Promise<void> {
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
  action.begin(`selected ${quote(clip(chosen, 200))} in ${target.mention}`, target);
  await visit.ask(target.document, "announce", target.handle).catch(ifGone);
  const state = await readBack(action, target);
  if (state && state.value !== chosen) throw notApplied(target, state);
}

async function setPreset(action: Action, target: Target, value: string): Promise<void> {
  const { visit } = action;
  const set = await prepare(action, target, () => visit.ask(target.document, "setPreset", target.handle, value));
  action.begin(`filled ${target.mention}`, target);
  await visit.ask(target.document, "announce", target.handle).catch(ifGone);
  const state = await readBack(action, target);
  if (state && state.value !== set) throw notApplied(target, state);
}

/** Sets any native control, replacing what it holds. */
export async function fill(action: Action, target: Target, value: string, slowly = false): Promise<void> {
  const kind = await action.visit.ask(target.document, "kindOf", target.handle);
  if (kind === "text") return fillText(action, target, value, { replace: true, slowly });
  if (kind === "toggle") return setToggle(action, target, value);
  if (kind === "select") return selectOptions(action, target, [value]);
  if (kind === "preset") return setPreset(action, target, value);
  const next = "Choose a field as the target, or click this and call browser_type without a target.";
  throw new Failure("not_actionable", `${target.mention} is not a field. Nothing was typed. ${next}`);
}

/** Types at the caret. What has the focus may be no field at all, such as a game or a terminal; that gets key presses. */
export async function typeAtCaret(
  action: Action,
  focus: Target | undefined,
  text: string,
  slowly: boolean,
): Promise<void> {
  const { visit } = action;
  const isField = focus !== undefined && (await visit.ask(focus.document, "kindOf", focus.handle)) === "text";
  if (focus && isField && !slowly) return fillText(action, focus, text, { replace: false, slowly });
  if (focus && isField && (await visit.ask(focus.document, "readField", focus.handle))?.secret)
    visit.page.host.notePassword(text);
  action.begin(
    `typed ${count([...text].length, "key")} ${focus ? `with the focus on ${focus.mention}` : "with no element focused"}`,
    focus,
  );
  await typeKeys(visit, text);
}
