// Carries out the moves of the tab rules, one at a time, each on facts that were checked just before.
import { Deadline, ignore } from "../../core/deadline.js";
import { quote } from "../../core/text.js";
import type { Config } from "../../store/config.js";
import { protectionsOf, type Rules, type Seat } from "../../tabs/board.js";
import { isIdleLease, type Move, nextMove, type Overage } from "../../tabs/moves.js";
import { protectedBlockers } from "../../tabs/standstill.js";
import type { Parts } from "../parts.js";

const BUSY_TICK_MS = 1000;
const QUIET_TICK_MS = 30_000;
const MIN_TICK_MS = 100;

export class Allocator {
  /** No ticket of these projects is served. */
  readonly paused = new Set<string>();
  /** For each project whose owner has been told that it is blocked, what ends that notice. */
  readonly #notices = new Map<string, Deadline>();
  #running: Promise<void> | undefined;
  #again = false;
  #timer: NodeJS.Timeout | undefined;
  #examinedAt = 0;

  constructor(readonly parts: Parts) {}

  limitOf(project: string): { default: number; override: number | null; effective: number } {
    const { default_max_open, max_total } = this.#settings();
    const override = this.parts.records.of(project).limit;
    return { default: default_max_open, override, effective: Math.min(override ?? default_max_open, max_total) };
  }

  rules(): Rules {
    const { max_total, idle_after, lease_idle } = this.#settings();
    return {
      now: Date.now(),
      maxTotal: max_total,
      idleAfterMs: idle_after,
      leaseIdleMs: lease_idle,
      limitOf: (project) => this.limitOf(project).effective,
      isPaused: (project, holder) =>
        this.paused.has(project) || this.parts.pause.isOn || this.parts.pause.holdsTask(holder),
      hasEnded: (request) => !this.parts.queue.isOpen(request),
    };
  }

  /** Resolves once all that can be done now has been. */
  settle(): Promise<void> {
    this.#again = true;
    this.#running ??= Promise.resolve().then(async () => {
      while (this.#again) {
        this.#again = false;
        await this.#pass().catch(console.error);
      }
      this.#running = undefined;
      this.#schedule();
    });
    return this.#running;
  }

  wake(): void {
    void this.settle();
  }

  #settings(): Config["browser"]["tabs"] {
    return this.parts.config.lastGood.browser.tabs;
  }

  async #pass(): Promise<void> {
    const { tabs, reconciler, queue } = this.parts;
    const examined = new Set<Seat>();
    await this.#examineSleepers(examined);
    if (nextMove(tabs.board, this.rules())) await reconciler.reconcile();
    while (reconciler.known) {
      const rules = this.rules();
      const move = nextMove(tabs.board, rules);
      if (!move) break;
      if ("seat" in move && !examined.has(move.seat)) await this.#examine([move.seat], examined);
      else await this.#make(move, rules);
    }
    queue.noteWaiting();
    this.#tellOwner();
  }

  async #examine(seats: Seat[], examined: Set<Seat>): Promise<void> {
    for (const seat of seats) examined.add(seat);
    await Promise.all(seats.map(({ id }) => this.parts.tabs.get(id)?.examine()));
  }

  /** A download ends and a sign-in completes without a call, and nothing else would notice. */
  async #examineSleepers(examined: Set<Seat>): Promise<void> {
    const rules = this.rules();
    if (rules.now - this.#examinedAt < BUSY_TICK_MS / 2 || !this.parts.reconciler.known) return;
    const { board } = this.parts.tabs;
    const isWanted = (seat: Seat): boolean =>
      seat.holder === undefined ||
      ((board.tickets().length > 0 || seat.guards.has("borrowed")) && isIdleLease(seat, rules));
    const sleepers = board.seats().filter((seat) => seat.guards.size > 0 && isWanted(seat));
    // One that is slow to answer must not hold up those who have room.
    if (sleepers.length === 0 || nextMove(board, rules)) return;
    await this.#examine(sleepers, examined);
    this.#examinedAt = Date.now();
  }

  async #make(move: Move, rules: Rules): Promise<void> {
    const { tabs, leases, queue, checkpoints } = this.parts;
    const tab = "seat" in move ? tabs.get(move.seat.id) : undefined;
    // Left there, it would be the next move for ever.
    if ("seat" in move && (!tab || tab.closed)) return tabs.board.remove(move.seat);
    switch (move.kind) {
      case "record":
        return this.#record(move.project, move.overage, null, rules);
      case "lapse":
        return tab && leases.takeBack(tab, "lapsed");
      case "return":
        return tab && leases.returnIdle(tab);
      case "close":
        return tab && leases.close(tab, move.why === "idle" ? "idle" : "close");
      case "reuse":
        if (tab) checkpoints.save(tab, "reuse");
        return void queue.serve(move.ticket, rules, tab);
      case "open": {
        const seat = queue.serve(move.ticket, rules, undefined);
        seat.over = move.overage !== undefined;
        if (move.overage) this.#record(seat.project, move.overage, seat.id, rules);
      }
    }
  }

  #record(project: string, reason: Overage, tab: string | null, rules: Rules): void {
    const { tabs, records } = this.parts;
    const [count, limit] = [tabs.board.seats(project).length, rules.limitOf(project)];
    tabs.board.excuse(project, rules);
    records.of(project).overages.append({ at: new Date().toISOString(), reason, tab, count, limit });
    tabs.announce({ type: "overage", project });
  }

  #tellOwner(): void {
    const { tabs, queue, ownerRequests } = this.parts;
    const rules = this.rules();
    const blocked = new Set<string>();
    for (const ticket of tabs.board.due(rules)) {
      const blockers = protectedBlockers(tabs.board, ticket, rules);
      if (blockers.length === 0) continue;
      const { project } = ticket;
      blocked.add(project);
      if (this.#notices.has(project)) continue;
      const over = new Deadline();
      this.#notices.set(project, over);
      const agent = queue.agentOf(ticket);
      const summary = `${quote(agent)} waits for a tab, and only protected tabs are in the way: ${blockers.map((seat) => `${seat.id} (${protectionsOf(seat).join(", ")})`).join(", ")}`;
      const details = ["Raise the limit with tabwarden project limit N, or close one with tabwarden tab-close ID."];
      ownerRequests.tell(
        {
          id: this.parts.nextRequestId(),
          kind: "blocked_queue",
          agent,
          project,
          origin: null,
          tab: null,
          summary,
          details,
        },
        over,
      );
    }
    for (const [project, over] of this.#notices) {
      if (blocked.has(project)) continue;
      over.abort(new Error("the queue has moved"));
      this.#notices.delete(project);
    }
  }

  /** Leases lapse and tabs idle with time alone, and the config may be edited at any moment. */
  #schedule(): void {
    const { tabs, config } = this.parts;
    const { lease_idle, idle_after } = this.#settings();
    clearTimeout(this.#timer);
    const waiting = tabs.board.tickets().length > 0 || tabs.board.seats().some(({ guards }) => guards.has("borrowed"));
    if (!waiting && tabs.board.seats().length === 0) return;
    const tickMs = Math.min(idle_after / 2, waiting ? Math.min(lease_idle / 2, BUSY_TICK_MS) : QUIET_TICK_MS);
    this.#timer = setTimeout(
      () => {
        void Promise.resolve()
          .then(() => config.get())
          .catch(ignore)
          .then(() => this.wake());
      },
      Math.max(MIN_TICK_MS, tickMs),
    );
  }
}
