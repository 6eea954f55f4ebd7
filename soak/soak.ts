import { Agent } from "./agent.js";
import { Chaos, planKills, stretchStart, type Victim } from "./chaos.js";
import { type Check, type Evidence, judge } from "./checks.js";
import { Errands } from "./errands.js";
import { Ledger } from "./ledger.js";
import { isBrowser, isDaemon, residentOf } from "./processes.js";
import { Random } from "./random.js";
import { Site } from "./site.js";
import { type Stage, TAB_LIMIT } from "./stage.js";

const AGENTS = 20;
const STALL_MS = 90_000;
const SAMPLE_EVERY = 10;

export interface Results {
  seed: number;
  agents: number;
  actions: number;
  seconds: number;
  kills: Record<Victim, number>;
  outcomes: Record<string, number>;
  pendingAnswers: number;
  checks: Check[];
  /** The daemon's memory in the long stretch, in bytes, every ten actions. */
  resident: number[];
}

/** What the home holds once its daemon has stopped. */
async function records(
  stage: Stage,
): Promise<Pick<Evidence, "audit" | "chain" | "checkpoints" | "facts" | "complaints">> {
  const values = (text: string, key: string): Set<string> =>
    new Set([...text.matchAll(new RegExp(`"${key}": ?"([^"]*)"`, "g"))].map(([, value = ""]) => value));
  return {
    audit: await stage.json("log"),
    chain: await stage.json("log", "--verify"),
    checkpoints: values(stage.notedCheckpoints(), "findings"),
    facts: values(stage.read("facts.json"), "value"),
    complaints: stage
      .read("daemon.log")
      .split("\n")
      .filter((line) => line && !/ started as process \d+$/.test(line)),
  };
}

export class Soak {
  readonly ledger: Ledger;
  readonly #site = new Site();
  readonly #agents: Agent[];
  readonly #chaos: Chaos;
  readonly #resident: number[] = [];

  constructor(
    readonly stage: Stage,
    readonly seed: number,
    actions: number,
  ) {
    this.ledger = new Ledger(actions);
    this.#agents = Array.from({ length: AGENTS }, (_, index) => new Agent(`a${index + 1}`, stage, this.ledger));
    this.#chaos = new Chaos(planKills(actions, new Random(seed, "kills")), stage, this.#agents);
    this.ledger.listeners.push((count) => this.#chaos.reached(count));
    this.#followMemory();
  }

  halt(why: string): void {
    this.ledger.halted ??= why;
  }

  async run(): Promise<Results> {
    const { stage, seed, ledger } = this;
    const began = performance.now();
    const strays = await this.#work();
    const seconds = Math.round((performance.now() - began) / 1000);
    const outcomes: Record<string, number> = {};
    for (const { outcome } of ledger.actions) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    const resident = this.#resident;
    const checks = judge({
      ...(await records(stage)),
      actions: ledger.actions,
      halted: ledger.halted,
      writes: this.#site.writes,
      tabs: { limit: TAB_LIMIT, most: this.#site.mostPages },
      strays,
      stretch: { actions: resident.length * SAMPLE_EVERY, resident },
    });
    const { actions, pendingAnswers } = ledger;
    const { kills } = this.#chaos;
    return {
      seed,
      agents: AGENTS,
      actions: actions.length,
      seconds,
      kills,
      outcomes,
      pendingAnswers,
      checks,
      resident,
    };
  }

  /** Gives the processes that should not have been there at the end. */
  async #work(): Promise<string[]> {
    const { stage, seed } = this;
    const origin = await this.#site.listen();
    const stall = setTimeout(() => this.halt(`no action ended for ${STALL_MS / 1000} s`), STALL_MS);
    this.ledger.listeners.push(() => stall.refresh());
    await stage.cli("start");
    await Promise.all(this.#agents.map((agent) => new Errands(agent, new Random(seed, agent.name), origin).run()));
    clearTimeout(stall);
    await this.#chaos.settled;
    const running = stage.processes();
    const doubles = [isDaemon, isBrowser].flatMap((isOfKind) => running.filter(isOfKind).slice(1));
    const left = await stage.stop();
    this.#site.close();
    return [...doubles, ...left].map(({ pid, command }) => `${pid} ${command.slice(0, 100)}`);
  }

  #followMemory(): void {
    const start = stretchStart(this.ledger.total);
    let pid: number | undefined;
    let asking = false;
    this.ledger.listeners.push(async (count) => {
      if (count <= start || count % SAMPLE_EVERY !== 0) return;
      if (pid) return void this.#resident.push(residentOf(pid));
      if (asking) return;
      asking = true;
      await this.#chaos.settled;
      pid = await this.stage.daemonPid();
      asking = false;
    });
  }
}
