// Calls that outlast `wait_budget`: each goes on by itself, and its result waits to be collected.
import { setBounded } from "../core/bounded.js";
import { type Deadline, LATE, type Signal, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Redactor } from "../policy/redact.js";
import type { CallResult } from "../wire/messages.js";
import type { Hold } from "./holds.js";

export interface Job {
  readonly call: { data?: () => unknown };
  readonly deadline: Deadline;
  readonly result: Promise<CallResult>;
  /** The same call, sent again, joins this one. */
  key(): string | undefined;
  holds(): Hold[];
  /** Where it waits for a page to load, or for the owner, if it does. */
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
  /** A call that is held several times is known by each of those ids. */
  readonly #pending = new Map<string, Job>();
  readonly #ended = new WeakSet<Job>();
  #latest: Job | undefined;
  /** The urgent holds that each call has already answered `pending` for. */
  readonly #told = new WeakMap<Job, Set<Hold>>();

  constructor(
    readonly nextId: () => string,
    readonly redactor: Redactor,
    readonly holdsChanged: Signal,
  ) {}

  joinable(key: string): string | undefined {
    return [...this.#pending].findLast(([, job]) => !job.deadline.aborted && job.key() === key)?.[0];
  }

  /** The job's result, or `pending` if it has none within the budget, or comes to wait for something urgent. */
  async answer(job: Job, { budgetMs, cancelled }: Wait, known?: string): Promise<CallResult> {
    let result: CallResult | undefined;
    this.#latest = job;
    void job.result.then((given) => {
      result = given;
      this.#ended.add(job);
      this.holdsChanged.notify();
    });
    const isNews = (hold: Hold): boolean => hold.isUrgent() && !this.#told.get(job)?.has(hold);
    await this.holdsChanged.until(() => result !== undefined || job.holds().some(isNews), budgetMs);
    if (result) {
      // A result that nobody reads has not been collected.
      if (!cancelled.aborted) this.#forget(job);
      return { ...result, data: job.call.data?.() };
    }
    if (job.isSuperseded()) {
      withdraw(job, "by a new navigation");
      this.#forget(job);
      return job.result;
    }
    const holds = job.holds();
    const hold = holds.find(isNews) ?? holds[0];
    if (hold?.isUrgent()) this.#told.set(job, (this.#told.get(job) ?? new Set<Hold>()).add(hold));
    const id = hold && (this.#pending.get(hold.id) ?? job) === job ? hold.id : (known ?? this.nextId());
    setBounded(this.#pending, id, job, MAX_KEPT);
    const next = `It goes on by itself: get its result with browser_wait_for {"id":"${id}"}, or add "cancel":true to withdraw it.`;
    return {
      status: "pending",
      request: id,
      data: job.call.data?.(),
      text: `pending ${id}: waiting for ${this.redactor.apply(hold?.text() ?? job.deadline.waitingFor)}. ${next}`,
    };
  }

  #forget(job: Job): void {
    for (const [id, other] of this.#pending) if (other === job) this.#pending.delete(id);
  }

  has(id: string): boolean {
    return this.#pending.has(id);
  }

  isRunning(id: string): boolean {
    const job = this.#pending.get(id);
    return job !== undefined && !this.#ended.has(job);
  }

  /** It has ended, and its agent has gone on to other calls without asking for the result. */
  isPassedOver(id: string): boolean {
    const job = this.#job(id);
    return this.#ended.has(job) && job !== this.#latest;
  }

  collect(id: string, wait: Wait): Promise<CallResult> {
    return this.answer(this.#job(id), wait, id);
  }

  /** A call that has already finished gives its result instead. */
  async cancel(id: string): Promise<CallResult> {
    const job = this.#job(id);
    this.#forget(job);
    const result = await within(job.result, 0);
    if (result !== LATE) return result;
    withdraw(job, "at your request");
    await within(job.result, 2000);
    return { status: "ok", text: `withdrew ${id}. Input that it had already sent may have taken effect.` };
  }

  /** `by` may be pending itself, having waited for the owner. */
  withdrawNavigations(tab: string, by: Job["call"]): void {
    for (const job of this.#pending.values())
      if (job.call !== by && job.navigatesIn() === tab) withdraw(job, "by a new navigation");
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
