// Which tabs count toward a limit, who holds them, and who waits. Pure state: no I/O and no clock.

/** What keeps a tab from being reused or closed, besides a lease. */
export type Guard = "pinned" | "auth" | "unsaved" | "download" | "takeover" | "borrowed";

/** A tab's place under the limit. It is taken before the tab opens. */
export interface Seat {
  readonly id: string;
  readonly project: string;
  readonly profile: string;
  holder: string | undefined;
  /** The host of its page, or of the last one. */
  site: string;
  readonly guards: Set<Guard>;
  /** How many calls use it or wait for it. A person who is at work in it counts as one. */
  calls: number;
  lastActiveAt: number;
  /** Its lease ends with the call that took it. */
  passing: boolean;
  /** It is a popup that was let in over the limit. */
  over: boolean;
}

/** A wish for a seat. */
export interface Ticket {
  readonly id: string;
  readonly project: string;
  readonly profile: string;
  readonly holder: string;
  readonly site: string;
  readonly priority: number;
  /** A request that must end first. */
  readonly after: string | undefined;
  readonly since: number;
  readonly passing: boolean;
  /** It takes no tab from the pool, though one may be closed to make room for it. */
  readonly fresh?: boolean | undefined;
  /** A popup brings its own tab. One from a tab that the owner has taken over may be a sign-in. */
  readonly popup: "agent's" | "owner's" | undefined;
  /** How many younger tickets were served first. */
  overtaken: number;
}

export interface Rules {
  now: number;
  limitOf(project: string): number;
  maxTotal: number;
  idleAfterMs: number;
  leaseIdleMs: number;
  isPaused(project: string, holder: string): boolean;
  hasEnded(request: string): boolean;
}

/** Priority gives way to age once a ticket has been passed over this often, so that none starves. */
export const MAX_OVERTAKEN = 20;

function rank({ overtaken, popup }: Ticket): number {
  return overtaken >= MAX_OVERTAKEN ? 0 : popup ? 1 : 2;
}

function byTurn(a: Ticket, b: Ticket): number {
  return rank(a) - rank(b) || (rank(a) === 2 ? b.priority - a.priority : 0) || a.since - b.since;
}

export function protectionsOf({ holder, guards }: Seat): ("leased" | Guard)[] {
  return [...(holder === undefined ? [] : ["leased" as const]), ...guards];
}

export function isSpare(seat: Seat): boolean {
  return protectionsOf(seat).length === 0;
}

export function longestIdleFirst(seats: readonly Seat[]): Seat[] {
  return seats.toSorted((a, b) => a.lastActiveAt - b.lastActiveAt);
}

export class Board {
  readonly #seats = new Map<string, Seat>();
  readonly #tickets = new Set<Ticket>();
  /** By how many tabs each project is on record as being over that limit. */
  readonly #excused = new Map<string, { limit: number; excess: number }>();

  seats(project?: string): Seat[] {
    return [...this.#seats.values()].filter((seat) => project === undefined || seat.project === project);
  }

  /** In the order in which they are served. */
  tickets(project?: string): Ticket[] {
    return [...this.#tickets].filter((ticket) => project === undefined || ticket.project === project).sort(byTurn);
  }

  /** The tickets that wait for nothing but room. A pause stops agents, and not the owner. */
  due(rules: Rules): Ticket[] {
    return this.tickets().filter(
      ({ project, holder, after, popup }) =>
        (popup === "owner's" || !rules.isPaused(project, holder)) && (!after || rules.hasEnded(after)),
    );
  }

  enqueue(ticket: Ticket): void {
    this.#tickets.add(ticket);
  }

  withdraw(ticket: Ticket): void {
    this.#tickets.delete(ticket);
  }

  /** Seats a ticket under a new id, or in place of a spare seat of that id. */
  serve(ticket: Ticket, id: string, rules: Rules): Seat {
    const former = this.#seats.get(id);
    if (former && !isSpare(former)) throw new Error(`${id} is protected`);
    this.withdraw(ticket);
    for (const other of this.due(rules))
      if (other.project === ticket.project && other.since < ticket.since) other.overtaken++;
    const { project, profile, holder, site, passing } = ticket;
    const seat = {
      id,
      project,
      profile,
      holder,
      site,
      passing,
      guards: new Set<Guard>(),
      calls: 0,
      lastActiveAt: rules.now,
      over: false,
    };
    this.#seats.set(id, seat);
    return seat;
  }

  /** Gives the lease to another holder, or to none. */
  pass(seat: Seat, holder: string | undefined, now: number): void {
    Object.assign(seat, { holder, passing: false, lastActiveAt: now });
  }

  remove(seat: Seat): void {
    if (this.#seats.get(seat.id) !== seat) return;
    this.#seats.delete(seat.id);
    const excused = this.#excused.get(seat.project);
    if (excused && --excused.excess <= 0) this.#excused.delete(seat.project);
  }

  excessOf(project: string, rules: Rules): number {
    return Math.max(0, this.seats(project).length - rules.limitOf(project));
  }

  isExcused(project: string, rules: Rules): boolean {
    const { limit, excess = 0 } = this.#excused.get(project) ?? {};
    return this.excessOf(project, rules) <= (limit === rules.limitOf(project) ? excess : 0);
  }

  /** Notes that the project's excess, as it now stands, is on record. */
  excuse(project: string, rules: Rules): void {
    this.#excused.set(project, { limit: rules.limitOf(project), excess: this.excessOf(project, rules) });
  }
}
