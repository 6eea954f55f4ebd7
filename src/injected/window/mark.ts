// The mark on the tab: an icon in place of the page's. A title would show in results, and pages read theirs.
import type { BarState } from "../protocol.js";
import { COLOURS } from "./bar.js";

export const mark: { link?: HTMLLinkElement } = {};
let wanted: BarState | null = null;

function iconOf({ waits }: BarState): string {
  const colour = waits ? COLOURS.waiting : COLOURS.working;
  const shape = waits ? "M5 4h2v8H5zm4 0h2v8H9z" : "M5 3v9l2.4-2.2H12z";
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="8" fill="${colour}"/><path d="${shape}" fill="#fff"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function update(): void {
  if (!wanted) return mark.link?.remove();
  // By then the page has been hydrated, as a rule.
  if (document.readyState !== "complete") return addEventListener("load", update);
  const href = iconOf(wanted);
  if (mark.link?.isConnected && mark.link.href === href) return;
  mark.link ??= document.createElement("link");
  for (const [name, value] of Object.entries({ rel: "icon", sizes: "any", href })) mark.link.setAttribute(name, value);
  if (!mark.link.isConnected) document.head?.append(mark.link);
}

export function showMark(state: BarState | null): void {
  wanted = state;
  update();
}
