// Typing a secret from within its document. The browser's own input goes to whichever frame has the focus by then.
import { focusedElement } from "./dom.js";
import { admitsText } from "./guard.js";
import { conceal, isPassword } from "./world.js";

/** As from a password field: what is copied could be pasted on any site. */
function stopCopying(event: Event): void {
  const field = focusedElement();
  if (!field || !isPassword(field)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** `asKey`: the text is one character, and the page is told of a key for it. */
export function insertSecret(text: string, asKey: boolean): "typed" | "stopped" | "no field" {
  if (!admitsText()) return "stopped";
  const field = focusedElement();
  if (!field?.matches(":read-write")) return "no field";
  for (const type of ["copy", "cut", "dragstart"]) window.addEventListener(type, stopCopying, true);
  conceal(field);
  const flags = { bubbles: true, cancelable: true, composed: true };
  const key = (type: string): boolean =>
    !asKey || field.dispatchEvent(new KeyboardEvent(type, { ...flags, key: text }));
  const wanted =
    key("keydown") &&
    field.dispatchEvent(new InputEvent("beforeinput", { ...flags, inputType: "insertText", data: text }));
  if (wanted && focusedElement() === field) document.execCommand("insertText", false, text);
  key("keyup");
  return "typed";
}
