// Calls that outlast `wait_budget`: each goes on by itself, and its result waits to be collected.
import { setBounded } from "../core/bounded.js";
import { type Deadline, LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Redactor } from "../policy/redact.js";
import type { CallResult } from "../wire/messages.js";

export interface Job {
  readonly deadline: Deadline;
  readonly result: Promise<CallResult>;
  /** The same call, sent again, joins this one. */
  key(): string | undefined;
  /** The tab in which it waits for a page to load, if it does. */
  navigatesIn(): string | undefined;
  /** A newer navigation waits for its tab. */
  isSuperseded(): boolean;
}

export interface Wait {
  budgetMs: number;
  /** Aborted if the client stops waiting. */
  cancelled: Deadline;
}

const MAX_KEPT = 200;

function withdraw(job: Job, why: string): void {
  job.deadline.abort(
    new Failure("timeout", `this call was withdrawn ${why}. Input that it had already sent may have taken effect.`),
  );
}

/** One task's pending calls. */
export class Requests {
  readonly #pending = new Map<string, Job>();

  constructor(
    readonly nextId: () => string,
    readonly redactor: Redactor,
  ) {}

  joinable(key: string): string | undefined {
    return [...this.#pending].find(([, job]) => !job.deadline.aborted && job.key() === key)?.[0];
  }

  /** The job's result, or `pending` if it has none within the budget. */
  async answer(job: Job, { budgetMs, cancelled }: Wait, known?: string): Promise<CallResult> {
    const result = await within(job.result, budgetMs);
    if (result !== LATE) {
      // A result that nobody reads has not been collected.
      if (known && !cancelled.aborted) this.#pending.delete(known);
      return result;
    }
    if (job.isSuperseded()) {
      withdraw(job, "by a new navigation");
      if (known) this.#pending.delete(known);
      return job.result;
    }
    const id = known ?? this.nextId();
    if (!known) setBounded(this.#pending, id, job, MAX_KEPT);
    const next = `It goes on by itself: get its result with browser_wait_for {"id":"${id}"}, or add "cancel":true to withdraw it.`;
    return {
      status: "pending",
      text: `pending ${id}: waiting for ${this.redactor.apply(job.deadline.waitingFor)}. ${next}`,
    };
  }

  collect(id: string, wait: Wait): Promise<CallResult> {
    return this.answer(this.#job(id), wait, id);
  }

  /** A call that has already finished gives its result instead. */
  async cancel(id: string): Promise<CallResult> {
    const job = this.#job(id);
    this.#pending.delete(id);
    const result = await within(job.result, 0);
    if (result !== LATE) return result;
    withdraw(job, "at your request");
    await within(job.result, 2000);
    return { status: "ok", text: `withdrew ${id}. Input that it had already sent may have taken effect.` };
  }

  withdrawNavigations(tab: string): void {
    for (const job of this.#pending.values()) if (job.navigatesIn() === tab) withdraw(job, "by a new navigation");
  }

  #job(id: string): Job {
    const job = this.#pending.get(id);
    if (job) return job;
    const open = [...this.#pending.keys()].join(", ");
    const next = open ? `Yours are ${open}.` : "Take a browser_snapshot to see how things stand.";
    throw new Failure(
      "not_found",
      `you have no pending call ${quote(clip(id, 20))}; it may have been collected, or lost with its task. ${next}`,
    );
  }
}
