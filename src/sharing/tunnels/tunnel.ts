// Keeps a tunnel's program running.
import { Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import type { TunnelState } from "../../core/tunnel-state.js";
import type { TunnelProgram } from "./program.js";
import { type OwnersShell, Run } from "./run.js";

const CONNECT_MS = 40_000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;
/** A run that lasted this long was no part of a series of failures. */
const STEADY_MS = 60_000;

export function pauseAfter(failures: number): number {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
}

export class Tunnel {
  readonly state: TunnelState;
  readonly #life = new Deadline();
  #origin: string | undefined;
  #supervised: Promise<unknown> = Promise.resolve();

  constructor(
    readonly program: TunnelProgram,
    readonly shell: OwnersShell,
    readonly reachedAt: (origin: string) => void,
  ) {
    const { label, addressChanges } = program;
    this.state = { program: label, state: "reconnecting", restarts: 0, addressChanges };
  }

  /** Returns once the tunnel is up. One that never comes up is not tried again: the owner is there to read why. */
  open(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#supervised = this.#supervise(resolve).catch(reject);
    });
  }

  async close(): Promise<void> {
    this.#life.abort(new Error("the tunnel was closed"));
    await this.#supervised;
  }

  async #supervise(cameUp: () => void): Promise<void> {
    for (let failures = 0; ; failures++) {
      const began = Date.now();
      const problem = await this.#runOnce(cameUp);
      if (!this.#origin) throw new Failure("network", `the tunnel did not open: ${problem}`);
      Object.assign(this.state, { state: "reconnecting", problem });
      if (Date.now() - began > STEADY_MS) failures = 0;
      await this.#life.sleep(pauseAfter(failures)).catch(ignore);
      if (this.#life.aborted) return;
      this.state.restarts++;
    }
  }

  async #runOnce(cameUp: () => void): Promise<string> {
    const run = new Run(this.program, this.shell, (origin) => {
      this.state.state = origin ? "up" : "reconnecting";
      if (!origin) return;
      clearTimeout(patience);
      if (origin !== this.#origin) {
        this.state.formerUrl = this.#origin;
        this.#origin = origin;
        this.reachedAt(origin);
      }
      cameUp();
    });
    const patience = setTimeout(() => run.cut(run.explain(`did not connect in ${CONNECT_MS / 1000} s`)), CONNECT_MS);
    const forget = this.#life.onAbort(() => run.cut());
    const problem = await run.ended;
    clearTimeout(patience);
    forget();
    return problem;
  }
}
