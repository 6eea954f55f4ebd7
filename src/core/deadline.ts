/** One per call and passed to every wait, so that a call ends promptly whatever stops it. */
export class Deadline {
  #reason: Error | undefined;
  readonly #waiters = new Set<(reason: Error) => void>();
  readonly #cleanups: (() => void)[] = [];
  readonly #status: { waitingFor: () => string };

  constructor(parent?: Deadline) {
    this.#status = parent ? parent.#status : { waitingFor: () => "the browser" };
    if (parent) this.#cleanups.push(parent.onAbort((reason) => this.abort(reason)));
  }

  /** What a `pending` answer tells the agent. Shared with the parent. */
  get waitingFor(): string {
    return this.#status.waitingFor();
  }

  describeWait(describe: () => string): void {
    this.#status.waitingFor = describe;
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }

  abort(reason: Error): void {
    if (this.#reason) return;
    this.#reason = reason;
    for (const waiter of [...this.#waiters]) waiter(reason);
    this.dispose();
  }

  abortAfter(ms: number, reason: () => Error): this {
    const timer = setTimeout(() => this.abort(reason()), ms);
    this.#cleanups.push(() => clearTimeout(timer));
    return this;
  }

  /** Returns the function that removes the listener. */
  onAbort(listener: (reason: Error) => void): () => void {
    if (this.#reason) listener(this.#reason);
    else this.#waiters.add(listener);
    return () => this.#waiters.delete(listener);
  }

  throwIfAborted(): void {
    if (this.#reason) throw this.#reason;
  }

  race<T>(work: Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      work.then(resolve, reject).finally(this.onAbort(reject));
    });
  }

  async sleep(ms: number): Promise<void> {
    await within(new Promise<never>(() => {}), ms, this);
  }

  dispose(): void {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
  }
}

export const LATE = Symbol("late");

/** The work's result, or `LATE` once `ms` have passed. The work itself goes on. */
export function within<T>(work: Promise<T>, ms: number, deadline?: Deadline): Promise<T | typeof LATE> {
  let timer: ReturnType<typeof setTimeout>;
  const late = new Promise<typeof LATE>((resolve) => {
    timer = setTimeout(resolve, Math.max(0, ms), LATE);
  });
  const first = Promise.race([work, late]);
  return (deadline ? deadline.race(first) : first).finally(() => clearTimeout(timer));
}

/** Wakes those who wait for some state to change. */
export class Signal {
  readonly #waiters = new Set<() => void>();

  notify(): void {
    for (const waiter of [...this.#waiters]) waiter();
  }

  /** For as long as the signal lasts. */
  watch(listener: () => void): void {
    this.#waiters.add(listener);
  }

  /** Whether the condition came to hold within `ms`. */
  async until(condition: () => boolean, ms: number, deadline?: Deadline): Promise<boolean> {
    if (condition()) return true;
    let waiter = (): void => {};
    const held = new Promise<void>((resolve) => {
      waiter = () => condition() && resolve();
    });
    this.#waiters.add(waiter);
    try {
      return (await within(held, ms, deadline)) !== LATE;
    } finally {
      this.#waiters.delete(waiter);
    }
  }
}

/** For a promise whose failure means only that its subject is gone. */
export function ignore(): undefined {
  return undefined;
}
