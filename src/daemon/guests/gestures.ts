// A guest's input, as whole gestures. A press is judged by what it would work, so nothing may come between that
// judgement, the press and its release; and a key is what its name says, whatever codes came with it.
import type { LiveInput } from "../../dashboard/table.js";
import { type Key, keyNamed, MODIFIER_BITS } from "../../page/keys.js";
import { ForGuest } from "./refusals.js";

export type PointerInput = Extract<LiveInput, { kind: "pointer" }>;
type KeyInput = Extract<LiveInput, { kind: "key" }>;

export type Gesture = { events: LiveInput[] } & (
  | { kind: "glide" }
  | { kind: "click"; from: PointerInput }
  | { kind: "drag"; from: PointerInput; to: PointerInput }
  | { kind: "keys"; keys: Key[]; text: string }
);

const [CONTROL, META, SHIFT] = [2, 4, 8];
const SLOP_PX = 5;
const MAX_PATH = 30;
const MAX_TEXT = 20_000;

function keyOf(name: string): Key | undefined {
  try {
    const key = keyNamed(name);
    return /\p{C}/u.test(key.key) || MODIFIER_BITS[key.key] ? undefined : key;
  } catch {
    return undefined;
  }
}

/** The clipboard would be that of the owner's machine. */
function usesClipboard({ key }: Key, modifiers: number): boolean {
  if (key === "Insert" || key === "ContextMenu") return true;
  return key === "Delete" ? Boolean(modifiers & SHIFT) : Boolean(modifiers & (CONTROL | META)) && /^[cxv]$/i.test(key);
}

function strokeOf({
  key: name,
  modifiers,
  repeat,
}: Pick<KeyInput, "key" | "modifiers" | "repeat">): Gesture | undefined {
  const key = keyOf(name);
  if (!key) return undefined;
  if (usesClipboard(key, modifiers))
    throw new ForGuest(
      "denied",
      "guests cannot use the clipboard of the owner's machine. You can paste from your own.",
    );
  const held = Object.keys(MODIFIER_BITS).filter((one) => modifiers & (MODIFIER_BITS[one] ?? 0));
  const down: KeyInput = {
    kind: "key",
    type: "down",
    key: key.key,
    code: key.code,
    keyCode: key.keyCode,
    repeat,
    modifiers,
  };
  const events = [down, { ...down, type: "up" as const, repeat: false }];
  return { kind: "keys", keys: [...held.map(keyNamed), key], text: "", events };
}

function typingOf(input: Extract<LiveInput, { text: string }>): Gesture | undefined {
  const { text } = input;
  if (text.length > MAX_TEXT)
    throw new ForGuest("bad_input", `a guest can paste ${MAX_TEXT} characters at a time. Nothing was pasted.`);
  // A line break by itself submits a form.
  if (/^[\r\n]+$/.test(text)) return strokeOf({ key: "Enter", modifiers: 0, repeat: false });
  return { kind: "keys", keys: [keyNamed("a")], text, events: [input] };
}

export class Gestures {
  /** A press, and the moves since. */
  #path: PointerInput[] = [];

  /** The gesture that this event completes, if any. */
  take(input: LiveInput): Gesture | undefined {
    if (input.kind === "pointer") return this.#point(input);
    if (input.kind === "wheel") return { kind: "glide", events: [{ ...input, modifiers: input.modifiers & SHIFT }] };
    if (input.kind === "key") return input.type === "down" ? strokeOf(input) : undefined;
    return typingOf(input);
  }

  #point(input: PointerInput): Gesture | undefined {
    const [from] = this.#path;
    const hover = { ...input, type: "move", button: "none", buttons: 0, clickCount: 0 } as const;
    if (input.type === "down") {
      // The middle button pastes, on Linux.
      this.#path = input.button === "left" || input.button === "right" ? [input] : [];
      return undefined;
    }
    if (input.type === "move") {
      if (input.buttons === 0) this.#path = [];
      if (!from || input.buttons === 0) return { kind: "glide", events: [hover] };
      this.#path = [...this.#path.slice(0, MAX_PATH), { ...hover, buttons: from.buttons }];
      return undefined;
    }
    const path = this.#path.splice(0);
    if (!from) return undefined;
    const release = { ...from, type: "up", buttons: 0 } as const;
    if (from.button !== "left" || Math.hypot(input.x - from.x, input.y - from.y) < SLOP_PX)
      return { kind: "click", from, events: [from, release] };
    const to = { ...release, x: input.x, y: input.y };
    return { kind: "drag", from, to, events: [...path, { ...hover, buttons: 1 }, to] };
  }
}
