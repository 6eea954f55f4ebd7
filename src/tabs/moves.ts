// The rules of the limit, the queue and the pool: what is to be done next, given the board.
import { type Board, type Guard, isSpare, longestIdleFirst, type Rules, type Seat, type Ticket } from "./board.js";

export type Overage = "sign-in popup during a takeover" | "every holder waits on a popup" | "lowered limit";

export type Move =
  | { kind: "open"; ticket: Ticket; overage?: Overage }
  | { kind: "reuse"; ticket: Ticket; seat: Seat }
  | { kind: "close"; seat: Seat; why: "idle" | "room" }
  | { kind: "lapse"; seat: Seat }
  | { kind: "return"; seat: Seat }
  | { kind: "record"; project: string; overage: Overage };

/** A sign-in must not fail for a full home, and a page must not open popups without end. */
const SIGN_IN_ALLOWANCE = 3;

/** The seats of which one has to be given up before the ticket gets its own; none if there is room. */
export function seatsInTheWay(board: Board, { project }: Ticket, rules: Rules): Seat[] {
  const own = board.seats(project);
  if (own.length >= rules.limitOf(project)) return own;
  return board.seats().length >= rules.maxTotal ? board.seats() : [];
}

export function isIdleLease({ project, holder, calls, passing, lastActiveAt }: Seat, rules: Rules): boolean {
  if (holder === undefined || rules.isPaused(project, holder)) return false;
  return calls === 0 && !passing && rules.now - lastActiveAt >= rules.leaseIdleMs;
}

/** What the owner would rather not get back unannounced, or has in hand already. */
const KEEPS_A_LOAN: readonly Guard[] = ["unsaved", "download", "takeover"];

function isIdleLoan(seat: Seat, rules: Rules): boolean {
  const { guards } = seat;
  return guards.has("borrowed") && isIdleLease(seat, rules) && !KEEPS_A_LOAN.some((guard) => guards.has(guard));
}

function pooledFor(board: Board, ticket: Ticket, rules: Rules): Seat | undefined {
  if (ticket.popup || ticket.fresh || board.excessOf(ticket.project, rules) > 0) return undefined;
  const spare = longestIdleFirst(board.seats(ticket.project)).filter(
    (seat) => isSpare(seat) && seat.profile === ticket.profile,
  );
  return spare.find(({ site }) => site === ticket.site) ?? spare[0];
}

function overageFor(board: Board, ticket: Ticket, rules: Rules): Overage | undefined {
  const total = board.seats().length;
  if (ticket.popup === "owner's")
    return total < rules.maxTotal + SIGN_IN_ALLOWANCE ? "sign-in popup during a takeover" : undefined;
  if (!ticket.popup || total >= rules.maxTotal) return undefined;
  const held = board.seats(ticket.project).filter(({ holder }) => holder !== undefined);
  const waiting = new Set(board.tickets(ticket.project).flatMap(({ popup, holder }) => (popup ? [holder] : [])));
  const hasHadOne = held.some(({ holder, over }) => over && holder === ticket.holder);
  return !hasHadOne && held.every(({ holder = "" }) => waiting.has(holder))
    ? "every holder waits on a popup"
    : undefined;
}

function moveFor(board: Board, ticket: Ticket, rules: Rules): Move | undefined {
  const pooled = pooledFor(board, ticket, rules);
  if (pooled) return { kind: "reuse", ticket, seat: pooled };
  const inTheWay = longestIdleFirst(seatsInTheWay(board, ticket, rules));
  if (inTheWay.length === 0) return { kind: "open", ticket };
  const spare = inTheWay.find(isSpare);
  if (spare) return { kind: "close", seat: spare, why: "room" };
  const idle = inTheWay.find(
    (seat) => seat.guards.size === 0 && seat.holder !== ticket.holder && isIdleLease(seat, rules),
  );
  if (idle) return { kind: "lapse", seat: idle };
  const overage = overageFor(board, ticket, rules);
  return overage && { kind: "open", ticket, overage };
}

export function nextMove(board: Board, rules: Rules): Move | undefined {
  const seats = longestIdleFirst(board.seats());
  const over = seats.find(({ project }) => !board.isExcused(project, rules));
  if (over) return { kind: "record", project: over.project, overage: "lowered limit" };
  const loan = seats.find((seat) => isIdleLoan(seat, rules));
  if (loan) return { kind: "return", seat: loan };
  for (const ticket of board.due(rules)) {
    const move = moveFor(board, ticket, rules);
    if (move) return move;
  }
  for (const seat of seats.filter(isSpare)) {
    if (board.excessOf(seat.project, rules) > 0 || seats.length > rules.maxTotal)
      return { kind: "close", seat, why: "room" };
    if (rules.now - seat.lastActiveAt >= rules.idleAfterMs) return { kind: "close", seat, why: "idle" };
  }
  return undefined;
}
