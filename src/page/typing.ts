// Putting text into a field, and judging what the field made of it.

import { Failure } from "../core/errors.js";
import { count } from "../core/text.js";
import type { FieldState } from "../injected/protocol.js";
import type { Action } from "./action.js";
import { keepOutOfChallenge } from "./challenge.js";
import { notApplied, prepare, readBack, type Setting, shown } from "./controls.js";
import { ifGone } from "./document.js";
import { giveWay, Interrupted, stopIfMoved } from "./give-way.js";
import { insertText, pressKeys, typeKeys } from "./input.js";
import { keyNamed } from "./keys.js";
import { focused, type Target } from "./locate.js";
import { expandFor } from "./placeholders.js";
import { compareReadback, type Readback } from "./readback.js";

/** Up to this length, text that a field ignored is tried again key by key: some masks listen only to keys. */
const MAX_RETYPED = 64;

export interface Typing {
  replace: boolean;
  slowly: boolean;
}

/** Focuses the field, and sends input that is stopped if the focus leaves it. */
async function whileFocused(
  action: Action,
  target: Target,
  text: string,
  { replace, slowly }: Typing,
  send: (rest: string) => Promise<void>,
): Promise<void> {
  const { visit } = action;
  const { document, handle } = target;
  const rest = await prepare(action, target, () =>
    visit.ask(document, "beginTyping", handle, text, { replace, atOnce: !slowly }),
  );
  action.touch();
  visit.page.host.person.moved.focus = false;
  await send(rest);
  if ((await visit.ask(document, "disarm").catch(ifGone)) !== "stopped") return;
  const next = "To type wherever the page puts the focus, call browser_type without a target.";
  throw new Failure(
    "not_applied",
    `the page moved the focus away from ${target.mention}, so the rest of the input was held back. ${next}`,
  );
}

/** Whether the field holds just this, with the caret after it. */
async function standsAt({ visit }: Action, { document, handle }: Target, typed: string): Promise<boolean> {
  const state = await visit.ask(document, "readField", handle).catch(ifGone);
  return state?.value === typed && state.selection?.every((end) => end === typed.length) === true;
}

async function sendText(action: Action, target: Target, text: string, typing: Typing, did?: string): Promise<void> {
  const { visit } = action;
  let typed = "";
  const typeRest = (): Promise<void> =>
    typeKeys(visit, text.slice(typed.length), (character) => {
      typed += character;
    });
  let sending = whileFocused(action, target, text, typing, async (rest) => {
    if (did) action.begin(did, target);
    if (typing.replace && (typing.slowly || text === "")) await pressKeys(visit, [keyNamed("Backspace")]);
    if (typing.slowly) await typeRest();
    else if (rest) await insertText(visit, rest, { releases: true });
  });
  // After a person's input the keys go on, if the field is as they left it.
  for (;;) {
    try {
      return await sending;
    } catch (error) {
      if (!(error instanceof Interrupted) || typed === "") throw error;
      await giveWay(visit);
      const { touches } = visit;
      if (!(await standsAt(action, target, typed))) throw error;
      sending = whileFocused(action, target, text, { replace: false, slowly: true }, () =>
        visit.touches === touches ? typeRest() : Promise.reject(error),
      );
    }
  }
}

function judge(text: string, replace: boolean, before: FieldState | null, after: FieldState): Readback {
  const former = replace ? "" : (before?.value ?? "");
  const [start, end] = before?.selection ?? [former.length, former.length];
  const expected = former.slice(0, start) + text + former.slice(end);
  // An editor's paragraphs read back with blank lines between them.
  const even = (value: string): string => (after.rich ? value.replace(/\s*\n\s*/g, "\n").trim() : value);
  if (even(after.value) === even(expected)) return "same";
  const lines = after.partial && new Set(even(expected).split("\n"));
  if (
    lines &&
    even(after.value)
      .split("\n")
      .every((line) => lines.has(line))
  )
    return "same";
  const cutOff = after.value.length === after.maxLength && expected.startsWith(after.value);
  // A card or account number is as much a secret when the page groups its digits.
  const isNumber = after.concealed && /^[\d -]+$/.test(expected);
  if ((after.secret && !isNumber) || cutOff) return "different";
  // Editors and some inputs do not tell where their caret is.
  if (former && !before?.selection && after.value !== former && even(after.value).includes(even(text))) return "same";
  return compareReadback(expected, after.value);
}

function conclude(action: Action, { target, state }: Setting, verdict: (state: FieldState) => Readback): void {
  // The page may have cut it short, or joined it to what was there.
  if (state) noteTyped(action, target, state, state.value);
  if (!state) {
    action.did.push("note: the page took the field away, so it was not read back");
  } else if (verdict(state) === "different") {
    const full = state.maxLength !== undefined && state.value.length >= state.maxLength;
    throw notApplied(
      action,
      target,
      state,
      full ? ` (it takes at most ${count(state.maxLength ?? 0, "character")})` : "",
    );
  } else if (verdict(state) === "formatted") {
    if (state.secret) action.visit.page.host.notePassword(state.value, true);
    action.did.push(`${action.did.pop()}; the page shows it as ${shown(state)}`);
  } else if (state.partial) {
    action.did.push(`${action.did.pop()}; only the lines in view were read back`);
  }
}

function noteTyped({ visit }: Action, { mention }: Target, state: FieldState | null | undefined, text: string): void {
  if (!state?.secret) visit.page.host.noteTyped(text, `${mention} ${state?.purpose ?? ""}`);
}

async function stateBefore(action: Action, target: Target, text: string): Promise<FieldState | null> {
  const { visit } = action;
  const state = await visit.ask(target.document, "readField", target.handle);
  noteTyped(action, target, state, text);
  if (state?.secret && !state.concealed && !visit.secretFor) visit.page.host.notePassword(text, true);
  return state;
}

export async function fillText(action: Action, target: Target, text: string, typing: Typing): Promise<Setting> {
  const { network } = action.visit.page;
  const before = await stateBefore(action, target, text);
  const activity = network.activity;
  const verdict = (state: FieldState): Readback => judge(text, typing.replace, before, state);
  await sendText(action, target, text, typing, `${typing.replace ? "filled" : "typed into"} ${target.mention}`);
  let setting = await readBack(action, target);
  const { state } = setting;
  // Only text that had no effect at all may be sent twice.
  const ignored =
    state && state.value === before?.value && state.stirs === before.stirs && network.activity === activity;
  // A mask that shows its blanks may take only one character of a text that comes at once.
  const masked = state?.value.includes("_") && !text.includes("_") && !state.rich && network.activity === activity;
  if (
    state &&
    (ignored || masked) &&
    verdict(state) === "different" &&
    typing.replace &&
    !typing.slowly &&
    text.length <= MAX_RETYPED &&
    !text.includes("\n")
  ) {
    await sendText(action, target, text, { replace: true, slowly: true });
    setting = await readBack(action, target);
  }
  conclude(action, setting, verdict);
  return setting;
}

/** Types at the caret. What has the focus may be no field at all, such as a game or a terminal; that gets key presses. */
export async function typeAtCaret(action: Action, given: string, slowly: boolean): Promise<Setting | undefined> {
  const { visit } = action;
  stopIfMoved(visit, "focus");
  const focus = await focused(visit, await visit.mainDocument());
  await keepOutOfChallenge(visit, focus);
  const text = await expandFor(visit, focus?.document ?? (await visit.mainDocument()), given);
  const field = focus && (await visit.ask(focus.document, "kindOf", focus.handle)) === "text" ? focus : undefined;
  if (field && !slowly) return fillText(action, field, text, { replace: false, slowly });
  const before = field ? await stateBefore(action, field, text) : null;
  action.begin(
    `typed ${count([...text].length, "key")} ${focus ? `with the focus on ${focus.mention}` : "with no element focused"}`,
    focus,
  );
  await typeKeys(visit, text);
  if (!field || text.includes("\n")) return undefined;
  const setting = await readBack(action, field);
  // The page may pass the keys on from box to box, as it does for a split code.
  if ((await focused(visit, await visit.mainDocument()))?.mention !== field.mention) return undefined;
  conclude(action, setting, (state) => judge(text, false, before, state));
  return setting;
}

/** Presses Enter in the field that was just set, and nowhere else. */
export async function submit(action: Action, setting: Setting | undefined): Promise<void> {
  const { visit } = action;
  const press = (): Promise<void> =>
    pressKeys(visit, [keyNamed("Enter")], { begin: () => action.begin("pressed Enter") });
  if (!setting) return press();
  const { target, state } = setting;
  if (!state) return void action.did.push("note: Enter was not pressed, since the field had gone");
  if ((await visit.ask(target.document, "kindOf", target.handle)) !== "text") return press();
  return whileFocused(action, target, "", { replace: false, slowly: true }, press);
}
