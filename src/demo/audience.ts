// A person who watches the demo in the dashboard. Every wait for them ends by itself.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { openInBrowser } from "../wire/open-in-browser.js";
import type { Narrator } from "./narrator.js";
import type { Owner } from "./owner.js";

const ARRIVAL_MS = 20_000;
const STEP_MS = 1800;
const ANSWER_MS = 45_000;
const STAY_MS = 10 * 60_000;
const LOOK_MS = 200;
/** A page that is being reloaded has not left. */
const GONE_MS = 3000;

export class Audience {
  #entered = false;

  constructor(
    readonly owner: Owner,
    readonly narrator: Narrator,
  ) {}

  /** Opens the dashboard, and waits for somebody to come to it. */
  async invite(): Promise<void> {
    const url = await this.owner.dashboardAddress();
    const opened = await openInBrowser(url);
    // An address works once, and the browser may yet spend the first.
    this.narrator.invitation(await this.owner.dashboardAddress(), opened, ARRIVAL_MS / 1000);
    await this.#until(() => this.owner.isWatching(), ARRIVAL_MS);
  }

  /** Leaves time to follow a step. */
  async follow(): Promise<void> {
    if (await this.owner.isWatching()) await sleep(STEP_MS);
  }

  /** Returns whether they have answered the request. */
  async answer(id: string): Promise<boolean> {
    if (!(await this.owner.isWatching())) return false;
    this.narrator.yourTurn(id, ANSWER_MS / 1000);
    return this.#until(async () => !(await this.owner.waits(id)), ANSWER_MS);
  }

  /** Keeps the agents' tabs open while they look around. */
  async linger(): Promise<void> {
    if (!(await this.owner.isWatching())) return;
    this.narrator.lookAround();
    let seenAt = performance.now();
    await this.#until(async () => {
      if (await this.owner.isWatching()) seenAt = performance.now();
      return performance.now() - seenAt > GONE_MS;
    }, STAY_MS);
  }

  /** Whether the condition came to hold in time. Enter ends the wait. */
  async #until(holds: () => Promise<boolean>, ms: number): Promise<boolean> {
    this.#entered = false;
    const keys = createInterface({ input: process.stdin, terminal: false }).on("line", () => {
      this.#entered = true;
    });
    try {
      for (const end = performance.now() + ms; performance.now() < end && !this.#entered; await sleep(LOOK_MS))
        if (await holds()) return true;
      return false;
    } finally {
      keys.close();
    }
  }
}
