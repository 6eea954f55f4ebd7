// A key on the viewer's keyboard, as the browser's own system would have sent it.
import type { Protocol } from "../../cdp/connection.js";
import type { LiveInput } from "../../dashboard/table.js";
import { MAC_COMMANDS, NUMPAD } from "../../page/keys.js";

export type KeyInput = Extract<LiveInput, { kind: "key" }>;

const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];

/** What Command does with these keys on a Mac. The browser has no such bindings, on any system. */
const COMMAND_MOVES: Record<string, string | undefined> = {
  ArrowLeft: "moveToBeginningOfLine",
  ArrowRight: "moveToEndOfLine",
  ArrowUp: "moveToBeginningOfDocument",
  ArrowDown: "moveToEndOfDocument",
};

/** Control and Command both mean the shortcut key of the browser's system. */
export function nativeModifiers(modifiers: number, platform = process.platform): number {
  if (!(modifiers & (CONTROL | META))) return modifiers;
  return (modifiers & (ALT | SHIFT)) | (platform === "darwin" ? META : CONTROL);
}

/** By its meaning in the viewer's layout, or by its place where that has no Latin letters. */
function letterOf({ key, code }: KeyInput): string {
  return /^[a-z]$/i.test(key) ? `Key${key.toUpperCase()}` : code;
}

function textOf({ key, modifiers }: KeyInput): string | undefined {
  if (key === "Enter") return modifiers & ~SHIFT ? undefined : "\r";
  if ([...key].length !== 1 || modifiers & META) return undefined;
  // Option on a Mac, and AltGr, which Windows reports as Control and Alt, type other characters.
  if (modifiers & ALT) return /[a-z\d]/i.test(key) ? undefined : key;
  return modifiers & CONTROL ? undefined : key;
}

function commandOf(input: KeyInput, platform: NodeJS.Platform): string | undefined {
  const { key, modifiers } = input;
  if (modifiers & META && key === "Backspace") return "deleteToBeginningOfLine";
  if (modifiers & META && Object.hasOwn(COMMAND_MOVES, key))
    return `${COMMAND_MOVES[key]}${modifiers & SHIFT ? "AndModifySelection" : ""}`;
  return platform === "darwin" ? MAC_COMMANDS[`${nativeModifiers(modifiers, platform)}${letterOf(input)}`] : undefined;
}

/** It would paste the clipboard of the browser's machine. The viewer's own comes as text. */
function isPaste(input: KeyInput): boolean {
  const { key, modifiers } = input;
  if (key === "Insert") return modifiers === SHIFT;
  return letterOf(input) === "KeyV" && Boolean(modifiers & (CONTROL | META)) && !(modifiers & ALT);
}

function locationOf(code: string): number {
  if (code.startsWith("Numpad")) return NUMPAD;
  if (!/^(Shift|Control|Alt|Meta)/.test(code)) return 0;
  return code.endsWith("Right") ? 2 : 1;
}

export function keyEventOf(
  input: KeyInput,
  platform = process.platform,
): Protocol.Input.DispatchKeyEventRequest | undefined {
  if (isPaste(input)) return undefined;
  const { key, code, keyCode, repeat, modifiers } = input;
  const isDown = input.type === "down";
  const text = isDown ? textOf(input) : undefined;
  const command = isDown ? commandOf(input, platform) : undefined;
  const location = locationOf(code);
  return {
    type: !isDown ? "keyUp" : text ? "keyDown" : "rawKeyDown",
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    autoRepeat: repeat,
    location,
    isKeypad: location === NUMPAD,
    modifiers: text ? modifiers & SHIFT : nativeModifiers(modifiers, platform),
    ...(text && { text, unmodifiedText: text }),
    ...(command && { commands: [command] }),
  };
}
