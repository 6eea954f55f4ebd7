// What the daemon has told this page, for components to read.
import type { Right } from "../dashboard/table.js";
import type { Card, Message, Overview, Pointer, Step } from "../dashboard/views.js";
import { Cell } from "./common/cell.js";
import { Link, type LinkState } from "./link.js";

const MAX_STEPS = 200;

export const link = new Link();
export const connection = new Cell<LinkState>(link.state);
export const rights = new Cell<readonly Right[]>([]);
export const version = new Cell("");
/** Undefined until the daemon has said. */
export const cards = new Cell<Card[] | undefined>(undefined);
export const overview = new Cell<Overview | undefined>(undefined);
export const messages = new Cell<Message[]>([]);
export const pointers = new Cell<Pointer[]>([]);
/** Oldest first. */
export const activity = new Cell<Step[]>([]);

/** A step that is known keeps its place. */
export function mergeSteps(known: Step[], fresh: Step[]): Step[] {
  return [...new Map([...known, ...fresh].map((step) => [step.id, step])).values()];
}

link.on("state", (state) => {
  if (state === "signed out" || state === "spent") {
    rights.set([]);
    cards.set(undefined);
    overview.set(undefined);
    messages.set([]);
    activity.set([]);
  }
  connection.set(state);
});
link.on("welcome", (welcome) => {
  // A newer daemon serves a newer page.
  if (version.value && version.value !== welcome.version) location.reload();
  version.set(welcome.version);
  rights.set(welcome.rights);
  pointers.set([]);
});
link.on("cards", (all) => cards.set(all));
link.on("overview", (whole) => overview.set(whole));
link.on("messages", (all) => messages.set(all));
link.on("pointers", (all) => pointers.set(all));
link.on("activity", (steps) => activity.set(mergeSteps(activity.value, steps).slice(-MAX_STEPS)));

/** Whether the page has any of these. */
export function useRight(...wanted: Right[]): boolean {
  return rights.use().some((right) => wanted.includes(right));
}
