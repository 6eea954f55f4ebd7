// Waits that will not end by themselves.
import { type Board, isSpare, type Rules, type Seat, type Ticket } from "./board.js";
import { isIdleLease, seatsInTheWay } from "./moves.js";

/** The ticket's holder's own tabs, if all that is in its way is held by itself or by others who wait too. */
export function tabsToGiveUp(board: Board, ticket: Ticket, rules: Rules): Seat[] {
  const inTheWay = seatsInTheWay(board, ticket, rules);
  const own = inTheWay.filter(({ holder }) => holder === ticket.holder);
  // Every waiter asks at each change, so only the few that hold a tab may go through the queue.
  if (own.length === 0) return [];
  const due = board.due(rules);
  const waiting = new Set(due.map(({ holder }) => holder));
  const isStuck = (seat: Seat): boolean =>
    seat.holder === undefined ? !isSpare(seat) : waiting.has(seat.holder) && !seat.passing;
  return due.includes(ticket) && inTheWay.every(isStuck) ? own : [];
}

/** The seats in the ticket's way, if each is protected and none is being worked in. */
export function protectedBlockers(board: Board, ticket: Ticket, rules: Rules): Seat[] {
  const inTheWay = seatsInTheWay(board, ticket, rules);
  const stays = (seat: Seat): boolean =>
    seat.guards.has("pinned") ||
    seat.guards.has("takeover") ||
    (seat.guards.size > 0 && (seat.holder === undefined || isIdleLease(seat, rules)));
  return inTheWay.every(stays) ? inTheWay : [];
}
