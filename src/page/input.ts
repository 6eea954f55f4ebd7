// Real input events, sent through the browser.

import type { Protocol } from "../cdp/connection.js";
import { LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Point } from "../injected/protocol.js";
import { ifGone, type PageDocument } from "./document.js";
import { stopIfDisturbed } from "./give-way.js";
import { passKeys } from "./key-gate.js";
import { type Key, keyNamed, MAC_COMMANDS, MODIFIER_BITS, NUMPAD } from "./keys.js";
import type { Target } from "./locate.js";
import { unresponsive, type Visit } from "./visit.js";

export type Button = "left" | "right" | "middle";

/** The visit's heartbeat watches the main frame; this catches input stuck in a cross-site frame. */
const UNACKNOWLEDGED_MS = 8500;
const NO_KEY: Key = { key: "Unidentified", code: "", keyCode: 0 };
const BUTTON_BITS: Record<Button, number> = { left: 1, right: 2, middle: 4 };

/** Sends events back to back, and waits until the page has handled them all. */
export async function dispatch(visit: Visit, send: () => Promise<unknown>[]): Promise<void> {
  visit.page.host.beforeInput();
  stopIfDisturbed(visit);
  visit.page.inputAtCommit = visit.page.navigation.commits;
  const handled = visit.step(() => Promise.all(send()));
  while ((await within(handled, UNACKNOWLEDGED_MS)) === LATE) {
    if (visit.page.navigation.destination) continue;
    visit.deadline.abort(unresponsive());
  }
}

export function mouse(visit: Visit, event: Protocol.Input.DispatchMouseEventRequest): Promise<unknown> {
  const acknowledged = visit.page.session.send("Input.dispatchMouseEvent", event);
  visit.page.window?.sentMouse(event, acknowledged);
  return acknowledged;
}

function modifiersOf(keys: readonly Key[]): number {
  return keys.reduce((bits, { key }) => bits | (MODIFIER_BITS[key] ?? 0), 0);
}

function keyEvent(visit: Visit, direction: "down" | "up", pressed: Key, modifiers: number): Promise<unknown> {
  const { key, code, keyCode, text, location = 0 } = (modifiers & 8 && pressed.shifted) || pressed;
  const types = direction === "down" && text !== undefined && (modifiers & ~8) === 0;
  const command =
    direction === "down" && process.platform === "darwin" ? MAC_COMMANDS[`${modifiers}${code}`] : undefined;
  const acknowledged = visit.page.session.send("Input.dispatchKeyEvent", {
    type: direction === "up" ? "keyUp" : types ? "keyDown" : "rawKeyDown",
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    location,
    isKeypad: location === NUMPAD,
    modifiers,
    ...(types && { text, unmodifiedText: text }),
    ...(command && { commands: [command] }),
  });
  if (direction === "down" && !MODIFIER_BITS[key]) visit.page.window?.ownInput.sent("key", acknowledged);
  return acknowledged;
}

function keysDown(visit: Visit, keys: readonly Key[]): Promise<unknown>[] {
  return keys.map((key, index) => keyEvent(visit, "down", key, modifiersOf(keys.slice(0, index + 1))));
}

function keysUp(visit: Visit, keys: readonly Key[]): Promise<unknown>[] {
  return keys.toReversed().map((key, index) => keyEvent(visit, "up", key, modifiersOf(keys.slice(0, -index - 1))));
}

export interface Press {
  /** What has the focus, with its facts, if the caller has just asked. */
  focus?: Target | undefined;
  /** Keeps the keys from submitting a form. It lapses, so it runs after any wait for the owner. */
  holdForms?: (() => Promise<unknown>) | undefined;
  /** Runs once the keys may be sent, just before they are. */
  begin?(): void;
}

export async function pressKeys(
  visit: Visit,
  keys: readonly Key[],
  { focus, holdForms, begin }: Press = {},
): Promise<void> {
  await passKeys(visit, keys, { focus, formsHeld: holdForms !== undefined });
  await holdForms?.();
  begin?.();
  return dispatch(visit, () => [...keysDown(visit, keys), ...keysUp(visit, keys)]);
}

function insertSecret(visit: Visit, document: PageDocument, text: string, asKey: boolean): Promise<void> {
  const insert = async (): Promise<void> => {
    // The input may well make the page leave, as the last digit of a code does.
    if ((await document.ask("insertSecret", text, asKey).catch(ifGone)) !== "no field") return;
    const why = "a secret is typed only into a text field, and none has the focus in its frame";
    throw new Failure("not_actionable", `${why}. The rest was not typed. Pass the field as the target.`);
  };
  return dispatch(visit, () => [insert()]);
}

/** `releases` ends it with the release of no key in particular, as a phone's keyboard does. Many pages wait for one. */
export async function insertText(visit: Visit, text: string, { releases = false } = {}): Promise<void> {
  if (visit.secretFor) return insertSecret(visit, visit.secretFor, text, false);
  // The browser takes a lone line break for Enter, and submits the form.
  if (/^[\r\n]+$/.test(text)) await passKeys(visit, [keyNamed("Enter")]);
  return dispatch(visit, () => [
    visit.page.session.send("Input.insertText", { text }),
    ...(releases ? keysUp(visit, [NO_KEY]) : []),
  ]);
}

export async function typeKeys(visit: Visit, text: string, onSent?: (character: string) => void): Promise<void> {
  for (const character of text) {
    const key = keyNamed(character);
    if (visit.secretFor && !/[\n\r\t]/.test(character)) await insertSecret(visit, visit.secretFor, character, true);
    else await (key.code ? pressKeys(visit, [key]) : insertText(visit, character));
    onSent?.(character);
  }
}

export interface ClickOptions {
  button?: Button | undefined;
  doubleClick?: boolean | undefined;
  modifiers?: readonly string[] | undefined;
}

/** `mayRepeat` is asked between the presses of a double click. */
export async function clickAt(
  visit: Visit,
  { x, y }: Point,
  { button = "left", doubleClick, modifiers = [] }: ClickOptions,
  mayRepeat: () => Promise<boolean>,
): Promise<void> {
  const keys = modifiers.map(keyNamed);
  const at = { x, y, modifiers: modifiersOf(keys) };
  const press = (clickCount: number): Promise<unknown>[] => [
    mouse(visit, { type: "mousePressed", ...at, button, buttons: BUTTON_BITS[button], clickCount, force: 0.5 }),
    mouse(visit, { type: "mouseReleased", ...at, button, buttons: 0, clickCount }),
  ];
  await dispatch(visit, () => [
    ...keysDown(visit, keys),
    mouse(visit, { type: "mouseMoved", ...at }),
    ...press(1),
    ...(doubleClick ? [] : keysUp(visit, keys)),
  ]);
  if (!doubleClick) return;
  const repeats = await mayRepeat();
  await dispatch(visit, () => [...(repeats ? press(2) : []), ...keysUp(visit, keys)]);
}
