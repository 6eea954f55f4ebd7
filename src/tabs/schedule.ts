// Which of its two branches a project's monitoring is on. The clock, the timer and the storage are handed in.

const EVERY = "15m";
export const EVERY_MS = 15 * 60_000;
/** Timers stand still while a machine sleeps, so the clock is looked at this often. */
const LOOK_MS = 60_000;

export interface Receipt {
  id: string;
  every: typeof EVERY;
  timezone: string;
  projectId: string;
  nextRun: string;
}

export interface Monitoring {
  branch: "scheduled" | "events";
  schedule: (Omit<Receipt, "nextRun"> & { active: boolean; nextRun: string | null }) | null;
  /** Why there is no active schedule. */
  reason?: string;
}

export interface ScheduleHost {
  now(): number;
  /** Returns the function that cancels it. */
  after(ms: number, run: () => void): () => void;
  newId(): string;
  timezone(): string;
  /** From the storage itself, never from a cache. Like `store`, it may throw. */
  readBack(): Receipt | undefined;
  store(receipt: Receipt | undefined): void;
  due(): void;
}

function isSame(a: Receipt, b: Receipt | undefined): boolean {
  return (["id", "every", "timezone", "projectId", "nextRun"] as const).every((key) => a[key] === b?.[key]);
}

export class Schedule {
  /** Set only while the storage is known to hold it. */
  #receipt: Receipt | undefined;
  #stopped: Receipt | undefined;
  #reason = "the project is not running";
  #cancel: (() => void) | undefined;

  constructor(
    readonly projectId: string,
    readonly host: ScheduleHost,
  ) {}

  get monitoring(): Monitoring {
    if (this.#receipt) return { branch: "scheduled", schedule: { ...this.#receipt, active: true } };
    const reason = this.#reason;
    if (!this.#stopped) return { branch: "events", schedule: null, reason };
    return { branch: "scheduled", schedule: { ...this.#stopped, active: false, nextRun: null }, reason };
  }

  /** Makes sure of one schedule, however often it is called. It takes up the one that an earlier daemon left. */
  start(): void {
    const stored = this.#stored();
    if (this.#receipt && isSame(this.#receipt, stored)) return;
    const { projectId, host } = this;
    const known = this.#receipt ?? (stored?.projectId === projectId ? stored : undefined);
    const latest = host.now() + EVERY_MS;
    const next = known && Date.parse(known.nextRun) < latest ? Date.parse(known.nextRun) : latest;
    this.#keep(known?.id ?? host.newId(), next);
  }

  /** For a project that goes on with event-driven checks. */
  forgo(reason: string): void {
    this.stop(reason);
    this.#stopped = undefined;
  }

  /** Whether the storage, read back, now holds no receipt. No run comes either way. */
  stop(reason: string): boolean {
    const stored = this.#stored();
    this.#cancel?.();
    this.#stopped = this.#receipt ?? stored ?? this.#stopped;
    this.#receipt = undefined;
    this.#reason = reason;
    try {
      if (stored) this.host.store(undefined);
      return this.host.readBack() === undefined;
    } catch {
      return false;
    }
  }

  #stored(): Receipt | undefined {
    try {
      return this.host.readBack();
    } catch {
      return undefined;
    }
  }

  #keep(id: string, next: number): void {
    const { projectId, host } = this;
    this.#cancel?.();
    this.#receipt = this.#stopped = undefined;
    const nextRun = new Date(next).toISOString();
    const receipt = { id, every: EVERY, timezone: host.timezone(), projectId, nextRun } as const;
    try {
      host.store(receipt);
    } catch {
      this.#reason = "the schedule's receipt could not be stored";
      return;
    }
    this.#reason = "the schedule's receipt could not be read back";
    if (!isSame(receipt, this.#stored())) return;
    this.#receipt = receipt;
    this.#wait(id, next);
  }

  #wait(id: string, next: number): void {
    const { host } = this;
    this.#cancel = host.after(Math.min(Math.max(0, next - host.now()), LOOK_MS), () => {
      const late = host.now() - next;
      if (late < 0) return late < -EVERY_MS ? this.#keep(id, host.now() + EVERY_MS) : this.#wait(id, next);
      // Runs that were missed become one.
      this.#keep(id, next + (Math.floor(late / EVERY_MS) + 1) * EVERY_MS);
      host.due();
    });
  }
}
