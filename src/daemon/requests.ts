// Calls that outlast `wait_budget`: each goes on by itself, and its result waits to be collected.
import { setBounded } from "../core/bounded.js";
import { type Deadline, LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { CallResult } from "../wire/messages.js";

export interface Job {
  readonly deadline: Deadline;
  readonly result: Promise<CallResult>;
  /** The same call, sent again, joins this one. */
  key: string | undefined;
  /** The tab in which it waits for a page to load, if it does. */
  navigatesIn(): string | undefined;
}

const MAX_KEPT = 200;

function withdraw(job: Job, why: string): void {
  job.key = undefined;
  job.deadline.abort(
    new Failure("timeout", `this call was withdrawn ${why}. Input that it had already sent may have taken effect.`),
  );
}

/** One task's pending calls. */
export class Requests {
  readonly #pending = new Map<string, Job>();

  constructor(readonly nextId: () => string) {}

  joinable(key: string): string | undefined {
    return [...this.#pending].find(([, job]) => job.key === key)?.[0];
  }

  /** The job's result, or `pending` if it has none within the budget. */
  async answer(job: Job, budgetMs: number, known?: string): Promise<CallResult> {
    const result = await within(job.result, budgetMs);
    if (result !== LATE) {
      if (known) this.#pending.delete(known);
      return result;
    }
    const id = known ?? this.nextId();
    setBounded(this.#pending, id, job, MAX_KEPT);
    const next = `It goes on by itself: get its result with browser_wait_for {"id":"${id}"}, or add "cancel":true to withdraw it.`;
    return { status: "pending", text: `pending ${id}: waiting for ${job.deadline.waitingFor}. ${next}` };
  }

  async collect(id: string, cancel: boolean, budgetMs: number): Promise<CallResult> {
    const job = this.#pending.get(id);
    if (!job) {
      const open = [...this.#pending.keys()].join(", ");
      throw new Failure(
        "not_found",
        `you have no pending call ${quote(clip(id, 20))}; it may have been collected, or lost with its task. ${open ? `Yours are ${open}.` : "Take a browser_snapshot to see how things stand."}`,
      );
    }
    const finished = cancel && (await within(job.result, 0)) !== LATE;
    if (!cancel || finished) return this.answer(job, budgetMs, id);
    withdraw(job, "at your request");
    this.#pending.delete(id);
    await within(job.result, 2000);
    return { status: "ok", text: `withdrew ${id}. Input that it had already sent may have taken effect.` };
  }

  withdrawNavigations(tab: string): void {
    for (const job of this.#pending.values()) if (job.navigatesIn() === tab) withdraw(job, "by a new navigation");
  }
}
