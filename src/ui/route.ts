import { Cell } from "./common/cell.js";

export interface Place {
  view: "overview" | "request" | "tab" | "timeline" | "settings";
  /** The request, tab, task or section. */
  id: string | undefined;
}

const VIEWS = ["request", "tab", "timeline", "settings"] as const;

export const place = new Cell<Place>({ view: "overview", id: undefined });

export function hrefOf(view: Place["view"], id?: string): string {
  return view === "overview" ? "#/" : `#/${view}${id ? `/${encodeURIComponent(id)}` : ""}`;
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function followAddress(): void {
  const read = (): void => {
    const [, name, id] = location.hash.split("/");
    place.set({ view: VIEWS.find((view) => view === name) ?? "overview", id: id ? decode(id) : undefined });
  };
  addEventListener("hashchange", read);
  read();
}

/** Also where the page is already, so that a card is brought into view again. */
export function go(view: Place["view"], id?: string): void {
  if (location.hash === hrefOf(view, id)) place.set({ view, id });
  else location.hash = hrefOf(view, id);
}
