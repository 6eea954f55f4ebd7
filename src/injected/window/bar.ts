// The bar and the agent's pointer. They are the boxes of <head>, styled by an adopted sheet: the DOM gains no node, so
// no walk, selector, observer or hydration meets them, and neither a CSP nor Trusted Types applies.
import type { BarState, Point } from "../protocol.js";

const HEIGHT = 24;
const GAP = 4;
const BUTTON_WIDTH = 60;
/** From the middle of the view to where the label ends and the button begins. */
const SEAM = 50;
const LONGEST_LABEL = 460;
const TOP_ZONE = HEIGHT + 4 * GAP;
export const COLOURS = { working: "#4f46e5", waiting: "#b45309" };

let state: BarState | null = null;
let sheet: CSSStyleSheet | undefined;
let drawn = "";
/** Over a frame the button has to take the pointer itself, or this document would hear of no click. */
let isSolid = false;

function seamOf({ pausable }: BarState): number {
  return innerWidth / 2 + (pausable ? SEAM : 3 * SEAM);
}

/** It moves to the bottom while the agent's pointer is in its place. */
function isAtBottom(bar: BarState): boolean {
  const { pointer } = bar;
  if (!pointer || pointer.y >= TOP_ZONE) return false;
  return pointer.x > seamOf(bar) - LONGEST_LABEL && pointer.x < seamOf(bar) + BUTTON_WIDTH + 4 * GAP;
}

export function isOnPause({ x, y }: Point): boolean {
  if (!state?.pausable || state.hidden || !drawn || document.fullscreenElement) return false;
  const top = isAtBottom(state) ? (visualViewport?.height ?? innerHeight) - GAP - HEIGHT : GAP;
  return x >= seamOf(state) && x < seamOf(state) + BUTTON_WIDTH && y >= top && y < top + HEIGHT;
}

export function followPointer(event: MouseEvent): void {
  const wanted = state !== null && (isOnPause(event) || event.target instanceof HTMLIFrameElement);
  if (wanted === isSolid) return;
  isSolid = wanted;
  redraw();
}

function cssString(text: string): string {
  return `"${[...text].map((character) => `\\${character.codePointAt(0)?.toString(16)} `).join("")}"`;
}

function rule(selector: string, ...declarations: string[]): string {
  return `${selector}{${declarations.join(";").replaceAll(";", "!important;")}!important}`;
}

function stylesOf(bar: BarState): string {
  const { agent, doing, waits, pausable, pointer } = bar;
  const colour = waits ? COLOURS.waiting : COLOURS.working;
  const seam = seamOf(bar);
  const box = "all:initial;display:block;position:fixed;box-sizing:border-box;pointer-events:none;user-select:none";
  const piece = `${box};${isAtBottom(bar) ? "bottom" : "top"}:${GAP}px;height:${HEIGHT}px;color:#fff;white-space:nowrap;
    font:500 12px/${HEIGHT}px system-ui,sans-serif;box-shadow:0 1px 4px #0006`;
  // Isolated, a name in another script cannot reorder the words after it.
  const label = `\u2068${agent.replace(/[\p{Cc}\p{Cf}]/gu, " ")}\u2069 ${doing}`;
  const rules = [
    rule(
      ":root>head",
      `${box};z-index:2147483647;font-size:0`,
      pointer
        ? `left:${pointer.x}px;top:${pointer.y}px;width:16px;height:16px;background:${colour};border:2px solid #fff;
          border-radius:0 50% 50%;box-shadow:0 1px 3px #0008`
        : "left:0;top:0;width:0;height:0",
    ),
    rule(":root>head>*", "display:none"),
    rule(
      ":root>head::before",
      `${piece};content:${cssString(label)};left:${seam}px;translate:-100%;padding:0 12px;background:#1e1b2e`,
      `max-width:${Math.min(LONGEST_LABEL, seam)}px;overflow:hidden;text-overflow:ellipsis`,
      pausable ? "border-radius:12px 0 0 12px" : `border-radius:12px;background:${colour}`,
    ),
    pausable
      ? rule(
          ":root>head::after",
          `${piece};content:"Pause";left:${seam}px;width:${BUTTON_WIDTH}px;text-align:center;background:${colour}`,
          `border-radius:0 12px 12px 0;cursor:pointer;pointer-events:${isSolid ? "auto" : "none"}`,
        )
      : "",
  ];
  // No `@layer`: with one, each move of the pointer would restyle the whole document.
  return `@media screen{${rules.join("")}}`;
}

export function redraw(): void {
  const styles = state && !state.hidden ? stylesOf(state) : "";
  const adopted = document.adoptedStyleSheets;
  const isAdopted = sheet !== undefined && adopted.includes(sheet);
  if (styles && !isAdopted) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    adopted.push(sheet);
  } else if (isAdopted && styles !== drawn) {
    if (styles) sheet?.replaceSync(styles);
    else document.adoptedStyleSheets = adopted.filter((other) => other !== sheet);
  }
  drawn = styles;
}

export function draw(next: BarState | null): void {
  state = next;
  isSolid &&= next !== null;
  redraw();
}
