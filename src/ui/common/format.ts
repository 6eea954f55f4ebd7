import type { Picture, TabView } from "../../dashboard/views.js";

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function shortUrl(url: string): string {
  return url.replace(/^https?:\/\//, "").replace(/\/$/, "");
}

export function titleOf({ title, url }: Pick<TabView, "title" | "url">): string {
  // A title may not turn the text around it.
  return title.replace(/\p{Bidi_Control}/gu, "") || (url === "about:blank" ? "Blank tab" : shortUrl(url));
}

export function sourceOf({ mimeType, data }: Picture): string {
  return `data:${mimeType};base64,${data}`;
}

const CLOCK = new Intl.DateTimeFormat(undefined, {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function clock(time: string): string {
  return CLOCK.format(new Date(time));
}

export function dateAndTime(time: string): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? time : DATE.format(date);
}

export function ago(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)} h ago` : dateAndTime(time);
}
