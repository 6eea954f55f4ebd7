// Key names as Playwright and the DOM spell them, on a US layout.
import { Failure } from "../core/errors.js";
import { nearest } from "../core/nearest.js";
import { clip, quote } from "../core/text.js";

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  /** What it becomes while Shift is down. */
  shifted?: Key;
  location?: number;
}

export const MODIFIER_BITS: Record<string, number | undefined> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

const KEYS = new Map<string, Key>();

function addPrintable(code: string, keyCode: number, [plain = "", upper = ""]: string): void {
  const shifted = { key: upper, code, keyCode, text: upper };
  const key = { key: plain, code, keyCode, text: plain, shifted };
  KEYS.set(code, key).set(upper, shifted).set(plain, key);
}

for (let keyCode = 65; keyCode <= 90; keyCode++) {
  const letter = String.fromCharCode(keyCode);
  addPrintable(`Key${letter}`, keyCode, letter.toLowerCase() + letter);
}
for (const [digit, symbol] of [...")!@#$%^&*("].entries())
  addPrintable(`Digit${digit}`, 48 + digit, `${digit}${symbol}`);
for (let number = 1; number <= 12; number++)
  KEYS.set(`F${number}`, { key: `F${number}`, code: `F${number}`, keyCode: 111 + number });

const PUNCTUATION: [code: string, keyCode: number, characters: string][] = [
  ["Space", 32, "  "],
  ["Semicolon", 186, ";:"],
  ["Equal", 187, "=+"],
  ["Comma", 188, ",<"],
  ["Minus", 189, "-_"],
  ["Period", 190, ".>"],
  ["Slash", 191, "/?"],
  ["Backquote", 192, "`~"],
  ["BracketLeft", 219, "[{"],
  ["Backslash", 220, "\\|"],
  ["BracketRight", 221, "]}"],
  ["Quote", 222, "'\""],
];
for (const [code, keyCode, characters] of PUNCTUATION) addPrintable(code, keyCode, characters);

const NAMED = {
  Backspace: 8,
  Tab: 9,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
  PrintScreen: 44,
  NumLock: 144,
  ScrollLock: 145,
};
for (const [key, keyCode] of Object.entries(NAMED)) KEYS.set(key, { key, code: key, keyCode });
for (const [key, keyCode] of Object.entries({ Shift: 16, Control: 17, Alt: 18, Meta: 91 })) {
  const left = { key, code: `${key}Left`, keyCode, location: 1 };
  const right = { key, code: `${key}Right`, keyCode: key === "Meta" ? 92 : keyCode, location: 2 };
  KEYS.set(key, left).set(left.code, left).set(right.code, right);
}

export const NUMPAD = 3;

function addNumpad(name: string, keyCode: number, key: string, text = key): void {
  KEYS.set(`Numpad${name}`, { key, code: `Numpad${name}`, keyCode, text, location: NUMPAD });
}

// As with Num Lock on.
for (let digit = 0; digit <= 9; digit++) addNumpad(`${digit}`, 96 + digit, `${digit}`);
addNumpad("Multiply", 106, "*");
addNumpad("Add", 107, "+");
addNumpad("Subtract", 109, "-");
addNumpad("Decimal", 110, ".");
addNumpad("Divide", 111, "/");
addNumpad("Enter", 13, "Enter", "\r");
KEYS.set("Enter", { key: "Enter", code: "Enter", keyCode: 13, text: "\r" });

const ALIASES: Record<string, string | undefined> = {
  controlormeta: process.platform === "darwin" ? "Meta" : "Control",
  ctrl: "Control",
  cmd: "Meta",
  command: "Meta",
  option: "Alt",
  return: "Enter",
  "\n": "Enter",
  "\r": "Enter",
  esc: "Escape",
  del: "Delete",
  up: "ArrowUp",
  down: "ArrowDown",
  left: "ArrowLeft",
  right: "ArrowRight",
};
const NAMES = [...KEYS.keys()].filter((name) => name.length > 1);

export function keyNamed(name: string): Key {
  const lower = name.toLowerCase();
  const known =
    KEYS.get(name) ??
    KEYS.get(
      (Object.hasOwn(ALIASES, lower) && ALIASES[lower]) || NAMES.find((other) => other.toLowerCase() === lower) || "",
    );
  if (known) return known;
  if ([...name].length === 1) return { key: name, code: "", keyCode: 0, text: name };
  const hint = `Did you mean ${nearest(name, NAMES)[0]}? For text, use browser_type.`;
  throw new Failure("bad_input", `${quote(clip(name, 40))} is not a key. Nothing was pressed. ${hint}`);
}

/** `Control+Shift+a` as its keys. */
export function parseChord(chord: string): Key[] {
  return (chord.trim() || chord).split(/(?<=.)\+(?=.)/).map((name) => keyNamed(name.trim() || name));
}

/** On macOS the system, not the browser, turns these chords into editing commands. */
export const MAC_COMMANDS: Record<string, string | undefined> = {
  "4KeyA": "selectAll",
  "4KeyC": "copy",
  "4KeyV": "paste",
  "4KeyX": "cut",
  "4KeyZ": "undo",
  "12KeyZ": "redo",
};
