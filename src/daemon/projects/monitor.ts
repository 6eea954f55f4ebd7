// One project's health checks: when they run, what they see, and what the owner hears.
import { randomBytes } from "node:crypto";
import { basename } from "node:path";
import type { Incident } from "../../store/incidents.js";
import type { Check, RunFiles } from "../../store/project-run.js";
import { timezone } from "../../store/timezone.js";
import { assess, type Facts } from "../../tabs/checks.js";
import { EVERY_MS, type Monitoring, Schedule } from "../../tabs/schedule.js";
import { tabsToGiveUp } from "../../tabs/standstill.js";
import type { Parts } from "../parts.js";

function after(ms: number, run: () => void): () => void {
  const timer = setTimeout(run, ms).unref();
  return () => clearTimeout(timer);
}

export class Monitor {
  /** The latest since the daemon started. */
  lastCheck: Check | undefined;
  readonly #schedule: Schedule;
  /** When the owner last heard of each kind of blocker. */
  readonly #toldAt = new Map<string, number>();
  /** The config's `scheduler`, as last acted on. */
  #wanted: boolean | undefined;

  constructor(
    readonly root: string,
    readonly files: RunFiles,
    readonly parts: Parts,
  ) {
    this.#schedule = new Schedule(files.id, {
      now: Date.now,
      after,
      timezone,
      newId: () => `s-${randomBytes(5).toString("hex")}`,
      readBack: () => files.readReceipt(),
      store: (receipt) => files.writeReceipt(receipt),
      due: () => void this.#scheduledCheck().catch(console.error),
    });
  }

  get monitoring(): Monitoring {
    return this.#schedule.monitoring;
  }

  /** Puts a running project on the branch that the config asks for, and reads a schedule's receipt back. */
  verify(): void {
    this.#wanted = this.parts.config.lastGood.scheduler;
    if (this.#wanted) this.#schedule.start();
    else this.#schedule.forgo("scheduler is false in config.yaml");
  }

  /** Whether the schedule is known to be gone. */
  stop(reason: string): boolean {
    this.#wanted = undefined;
    return this.#schedule.stop(reason);
  }

  /** A routine event is checked only where there is no schedule. */
  onEvent(trigger: string): void {
    if (this.#wanted !== this.parts.config.lastGood.scheduler) this.verify();
    if (this.monitoring.branch === "events") this.check(trigger);
  }

  /** What a check would find now. Nothing is recorded, and nobody is told. */
  standing(): Pick<Check, "blocker" | "nextAction"> {
    return assess(this.#facts(undefined)).verdict;
  }

  check(trigger: string, incident?: Incident): void {
    const facts = this.#facts(incident);
    const { verdict, news } = assess(facts);
    const { tabCount, limit } = facts;
    for (const { kind, text } of news) this.#tellOwner(kind, text);
    const { branch } = this.monitoring;
    this.lastCheck = { time: new Date().toISOString(), trigger, branch, tabCount, limit, ...verdict };
    try {
      this.files.checks.append(this.lastCheck);
    } catch (error) {
      // A full disk must not keep a project from pausing.
      console.error(error);
    }
  }

  async #scheduledCheck(): Promise<void> {
    await this.parts.reconciler.reconcile();
    if (this.#wanted === undefined) return;
    this.verify();
    if (this.#wanted) this.check("schedule");
  }

  #facts(incident: Incident | undefined): Facts {
    const { root } = this;
    const { tabs, allocator, reconciler, ownerRequests } = this.parts;
    const rules = allocator.rules();
    const tabCount = tabs.board.seats(root).length;
    const limit = rules.limitOf(root);
    const tickets = tabs.board.tickets(root);
    const waitingForOwner = ownerRequests.list().filter(({ project }) => project === root);
    const isKnown = ({ tab, summary }: Incident): boolean =>
      summary.startsWith("policy ") ||
      waitingForOwner.some((request) => request.summary === summary || (tab !== null && request.tab === tab));
    // One look a holder is enough, and a long queue makes each look dear.
    const firstOfEach = tickets.filter((ticket) => tickets.find(({ holder }) => holder === ticket.holder) === ticket);
    const holding = firstOfEach.filter(({ holder }) => tabs.board.seats(root).some((seat) => seat.holder === holder));
    return {
      tabCount,
      limit,
      waitingForOwner,
      inventoryKnown: reconciler.isComplete,
      queued: tickets.map(({ id }) => id),
      deadlocked: holding.filter((ticket) => tabsToGiveUp(tabs.board, ticket, rules).length > 0).map(({ id }) => id),
      unresponsive: tabs.all(root).flatMap(({ id, page }) => (page?.unresponsive ? [id] : [])),
      incident: incident && { trouble: incident.trigger, summary: incident.summary, known: isKnown(incident) },
    };
  }

  #tellOwner(kind: string, text: string): void {
    if (Date.now() - (this.#toldAt.get(kind) ?? 0) < EVERY_MS) return;
    this.#toldAt.set(kind, Date.now());
    this.parts.desktop.notify("tabwarden", `${basename(this.root)} is blocked: ${text}`, "project status");
  }
}
