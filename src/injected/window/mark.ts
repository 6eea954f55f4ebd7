// The mark on the tab: an icon in place of the page's. A title would show in results, and pages read theirs.
import type { BarState } from "../protocol.js";
import { COLOURS } from "./bar.js";

export const mark: { link?: HTMLLinkElement } = {};
let wanted: BarState | null = null;

function icon(colour: string, shape: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="8" fill="${colour}"/><path d="${shape}" fill="#fff"/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** A refused icon would be an error in the console, and a report to the site. */
function allowsIcon(headers: string): boolean {
  const metas = document.querySelectorAll<HTMLMetaElement>("meta[http-equiv=content-security-policy i]");
  const policies = [headers, ...[...metas].map(({ content }) => content)].join().split(/[,\n]/);
  return policies.every((policy) => {
    const sources = /(?:^|;)\s*img-src([^;]*)/i.exec(policy) ?? /(?:^|;)\s*default-src([^;]*)/i.exec(policy);
    return !sources || /\sdata:(\s|$)/i.test(sources[1] ?? "");
  });
}

function place({ waits, policy }: BarState): void {
  const href = waits ? icon(COLOURS.waiting, "M5 4h2v8H5zm4 0h2v8H9z") : icon(COLOURS.working, "M5 3v9l2.4-2.2H12z");
  if (mark.link?.isConnected && mark.link.href === href) return;
  if (!location.protocol.startsWith("http") || !allowsIcon(policy)) return;
  mark.link ??= document.createElement("link");
  for (const [name, value] of Object.entries({ rel: "icon", sizes: "any", href })) mark.link.setAttribute(name, value);
  if (!mark.link.isConnected) document.head?.append(mark.link);
}

/** The browser does not notice that a link has gone, so it is pointed elsewhere first. */
function remove(link: HTMLLinkElement): void {
  const own = [...document.querySelectorAll<HTMLLinkElement>("link[rel~=icon i][href]")].find((one) => one !== link);
  link.href = own?.href ?? icon("#9ca3af", "");
  link.remove();
}

function update(): void {
  // By then the page has been hydrated, as a rule.
  if (document.readyState !== "complete") addEventListener("load", update);
  else if (wanted) place(wanted);
  else if (mark.link?.isConnected) remove(mark.link);
}

export function showMark(state: BarState | null): void {
  wanted = state;
  update();
}
