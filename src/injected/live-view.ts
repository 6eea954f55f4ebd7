// What a document does for the owner's live view. The daemon supplies `reportPassword` before their first input there.
import { focusedElement } from "./dom.js";
import { holdsSecret } from "./owner-input.js";
import { trueValue } from "./world.js";

const MAX_VALUE = 1000;
const LOOK_MS = 200;
const OPENING = "select:is(:focus-within, :open):not([multiple], [size])";
const DRAWN_IN_PAGE = `${OPENING}, ${OPENING}::picker(select) { appearance: base-select !important }`;

function reporter(): ((value: string) => void) | undefined {
  return (globalThis as { reportPassword?: (value: string) => void }).reportPassword;
}

function onInput(): void {
  const field = reporter() && focusedElement();
  if (field instanceof HTMLInputElement && holdsSecret(field)) reporter()?.(trueValue(field).slice(0, MAX_VALUE));
}

/** The browser's own list of a `select` is a window, which no screencast shows. This one is a part of the page. */
function drawListInPage(event: Event): void {
  const select = reporter() && event.composedPath()[0];
  if (!(select instanceof HTMLSelectElement) || !CSS.supports("appearance", "base-select")) return;
  if (event instanceof KeyboardEvent && event.key !== " " && !event.altKey) return;
  const root = select.getRootNode() as Document | ShadowRoot;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(DRAWN_IN_PAGE);
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  // The style has to be in force before the browser opens the list.
  select.focus({ preventScroll: true });
  select.getBoundingClientRect();
  const look = setInterval(() => {
    if (select.matches(":open")) return;
    clearInterval(look);
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  }, LOOK_MS);
}

export function serveLiveView(): void {
  window.addEventListener("input", onInput, true);
  for (const type of ["mousedown", "keydown"]) window.addEventListener(type, drawListInPage, true);
}
