// Keys, an input method's text and pastes, caught in a hidden text area and passed to the tab.
import type { LiveInput } from "../../dashboard/table.js";
import { modifiersOf, type Sender } from "./sender.js";

type KeyInput = Extract<LiveInput, { kind: "key" }>;

/** A phone's keyboard reports Backspace only where there is something to delete. */
const FILLER = "\u200b";
const COMPOSING = 229;
const EDITING_KEYS: Record<string, [key: string, keyCode: number]> = {
  deleteContentBackward: ["Backspace", 8],
  deleteContentForward: ["Delete", 46],
  insertLineBreak: ["Enter", 13],
  insertParagraph: ["Enter", 13],
};

function isPaste({ key, keyCode, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): boolean {
  const isV = key.toLowerCase() === "v" || keyCode === 86;
  return (isV && (ctrlKey || metaKey) && !altKey) || (key === "Insert" && shiftKey);
}

/** Their text arrives by itself, as a composition or as input. */
function makesText(event: KeyboardEvent): boolean {
  const isThirdLevel = event.getModifierState("AltGraph") || (event.altKey && /Mac/.test(navigator.platform));
  if (isThirdLevel && [...event.key].length === 1) return true;
  return event.isComposing || event.keyCode === COMPOSING || ["Dead", "Process", "Unidentified"].includes(event.key);
}

/** `leave` is called when Escape is pressed twice in a row, since Tab belongs to the page. */
export function passKeyboard(area: HTMLTextAreaElement, sender: Sender, leave: () => void, signal: AbortSignal): void {
  const pressed = new Map<string, KeyInput>();
  let lastKey = "";
  const on = <T extends keyof HTMLElementEventMap>(type: T, listener: (event: HTMLElementEventMap[T]) => void): void =>
    area.addEventListener(type, listener, { signal });
  const reset = (): void => {
    area.value = FILLER;
  };
  const forgetKey = (): void => {
    lastKey = "";
  };
  const release = (code: string, modifiers: number): void => {
    const down = pressed.get(code);
    pressed.delete(code);
    if (down) sender.send({ ...down, type: "up", repeat: false, modifiers });
  };
  const releaseAll = (): void => {
    for (const code of pressed.keys()) release(code, 0);
  };

  on("keydown", (event) => {
    const { key, code, keyCode, repeat } = event;
    if (makesText(event) || isPaste(event)) return;
    event.preventDefault();
    if (key === "Escape" && lastKey === key && !repeat) return leave();
    lastKey = key;
    const down: KeyInput = { kind: "key", type: "down", key, code, keyCode, repeat, modifiers: modifiersOf(event) };
    pressed.set(code, down);
    sender.send(down);
  });
  on("keyup", (event) => {
    release(event.code, modifiersOf(event));
    // macOS reports no release of a key that was pressed with Command.
    if (event.key === "Meta") releaseAll();
  });
  on("focus", reset);
  addEventListener("pointerdown", forgetKey, { signal });
  on("blur", () => {
    forgetKey();
    releaseAll();
  });
  on("paste", (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    if (text) sender.send({ kind: "text", text });
  });
  on("compositionupdate", ({ data }) => sender.send({ kind: "composition", text: data }));
  on("compositionend", ({ data }) => {
    sender.send({ kind: data ? "text" : "composition", text: data });
    reset();
  });
  on("input", (event) => {
    if (!(event instanceof InputEvent) || event.isComposing || event.inputType.includes("Composition")) return;
    const [key, keyCode] = EDITING_KEYS[event.inputType] ?? [];
    const text = area.value.replace(FILLER, "");
    reset();
    if (key && keyCode) {
      const stroke = { kind: "key", key, code: key, keyCode, repeat: false, modifiers: 0 } as const;
      sender.send({ ...stroke, type: "down" }, { ...stroke, type: "up" });
    } else if (text) sender.send({ kind: "text", text });
  });
  reset();
}
