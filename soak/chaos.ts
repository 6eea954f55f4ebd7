import { setTimeout as sleep } from "node:timers/promises";
import type { Agent } from "./agent.js";
import { isBrowser, isRenderer, kill } from "./processes.js";
import { deckOf, type Random } from "./random.js";
import type { Stage } from "./stage.js";

export type Victim = "renderer" | "browser" | "client" | "daemon";

export interface Kill {
  /** The count of finished actions at which it is due. */
  at: number;
  victim: Victim;
  delayMs: number;
  /** Chooses among the processes of that kind. */
  lot: number;
}

const EARLY = deckOf({ renderer: 2, client: 2, browser: 1, daemon: 2 });
const LATE = deckOf({ renderer: 4, client: 3, browser: 1 });

/** From this action on, the daemon is spared, so that its memory can be followed. */
export function stretchStart(actions: number): number {
  return Math.floor(actions * 0.4);
}

/** Victims are dealt from a shuffled deck, so that a short run has each kind too. */
export function planKills(actions: number, random: Random): Kill[] {
  const gap = Math.min(100, Math.ceil(actions / 25));
  const dealt = (deck: Victim[], from: number, to: number): Kill[] => {
    const hand: Victim[] = [];
    return Array.from({ length: Math.floor((to - from) / gap) }, (_, slot) => {
      if (hand.length === 0) hand.push(...random.shuffled(deck));
      const at = from + slot * gap + 1 + random.below(gap);
      return { at, victim: hand.pop() as Victim, delayMs: random.below(50), lot: random.below(2 ** 16) };
    });
  };
  const start = stretchStart(actions);
  return [...dealt(EARLY, 0, start), ...dealt(LATE, start, actions - gap)];
}

/** Kills, one at a time and by id, only the soak's own clients, its daemon, and what that daemon started. */
export class Chaos {
  readonly kills: Record<Victim, number> = { renderer: 0, browser: 0, client: 0, daemon: 0 };
  /** Resolves once the kills that have come due are made. */
  settled: Promise<void> = Promise.resolve();

  constructor(
    readonly plan: Kill[],
    readonly stage: Stage,
    readonly agents: Agent[],
  ) {}

  reached(count: number): void {
    for (const due of this.plan.filter(({ at }) => at === count))
      this.settled = this.settled.then(() => this.#strike(due));
  }

  async #strike({ victim, delayMs, lot }: Kill): Promise<void> {
    await sleep(delayMs);
    const pids = await this.#candidates(victim);
    if (kill(pids[lot % pids.length])) this.kills[victim]++;
  }

  async #candidates(victim: Victim): Promise<number[]> {
    if (victim === "client") return this.agents.flatMap(({ pid }) => pid ?? []);
    const own = this.stage.processes();
    if (victim !== "daemon") return own.filter(victim === "browser" ? isBrowser : isRenderer).map(({ pid }) => pid);
    const serving = await this.stage.daemonPid();
    return own.map(({ pid }) => pid).filter((pid) => pid === serving);
  }
}
