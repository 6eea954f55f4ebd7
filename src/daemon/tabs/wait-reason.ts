// What a call or a popup that waits for a seat is told.
import type { Ticket } from "../../tabs/board.js";
import { protectedBlockers, tabsToGiveUp } from "../../tabs/standstill.js";
import type { Parts } from "../parts.js";

export function toGiveUp({ tabs, allocator }: Parts, ticket: Ticket): string[] {
  return tabsToGiveUp(tabs.board, ticket, allocator.rules()).map(({ id }) => id);
}

export function describeWait(parts: Parts, ticket: Ticket): string {
  const { tabs, allocator, reconciler, pause, queue } = parts;
  const { project, after, holder } = ticket;
  if (pause.isOn) return "a tab: every agent is paused, until the owner lets them go on";
  if (pause.holdsTask(holder)) return "a tab: you are paused, until the owner lets you go on";
  if (allocator.paused.has(project)) return "a tab: the project is paused, until tabwarden project resume";
  if (after && queue.isOpen(after)) return `${after} to end, and then for a tab`;
  if (!reconciler.known)
    return "the browser to answer: the inventory is unknown, and no tab opens until it is reconciled";
  const seats = tabs.board.seats(project);
  const limit = allocator.limitOf(project).effective;
  const use = seats.length < limit ? "the home is at its max_total" : `${seats.length} of ${limit} are in use`;
  const wait = `a free tab (${use}; place ${tabs.board.tickets(project).indexOf(ticket) + 1} in the queue)`;
  const own = toGiveUp(parts, ticket);
  const blockers = protectedBlockers(tabs.board, ticket, allocator.rules()).map(({ id }) => id);
  if (own.length === 0 && blockers.length === 0) return wait;
  if (own.length === 0)
    return `${wait}. Only protected tabs are in the way (${blockers.join(", ")}). Tell the owner: "tabwarden tabs" says why`;
  const others = seats.some((seat) => seat.holder !== undefined && seat.holder !== holder);
  const why = others ? "The other holders wait for tabs too" : "Only your own tabs can make room";
  return `${wait}. ${why}: release ${own.join(" or ")} with browser_tabs {"action":"release","tab":"${own[0]}"}`;
}
