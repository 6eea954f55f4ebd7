// The listener for remote agents and guests. Nothing listens until the owner asks.
import { setImmediate as nextTurn } from "node:timers/promises";
import { Deadline } from "../../core/deadline.js";
import { Lane } from "../../core/lane.js";
import type { Site } from "../../sharing/listener.js";
import type { DaemonStatus } from "../../wire/messages.js";
import type { Parts } from "../parts.js";
import { type ReachOptions, reachOptions } from "./options.js";
import type { Reach } from "./reach.js";

export class Serving {
  readonly #changes = new Lane();
  #site: Site | undefined;
  #reach: Reach | undefined;

  constructor(readonly parts: Parts) {}

  get port(): number | undefined {
    return this.#reach?.listener.port;
  }

  get status(): DaemonStatus["serving"] {
    return this.#reach && { ...this.#reach.status, url: `${this.#reach.origin}/mcp` };
  }

  /** The address to give a guest. It is on loopback unless the owner has run `serve`. */
  origin(): Promise<string> {
    return this.#inTurn(async () => (this.#reach ?? (await this.#open(reachOptions.parse({})))).origin);
  }

  /** Whether an address that was given to a guest still leads here. */
  answersAt(origin: string): boolean {
    return origin === this.#reach?.origin || origin === this.#reach?.listener.origin;
  }

  /** Takes the place of an earlier listener, which stays if this one cannot open. */
  start(options: ReachOptions): Promise<string> {
    return this.#inTurn(async () => (await this.#open(options)).origin);
  }

  /** Whether anything listened. */
  stop(): Promise<boolean> {
    return this.#inTurn(async () => {
      const reach = this.#reach;
      this.#reach = undefined;
      await reach?.close();
      return reach !== undefined;
    });
  }

  /** Without waiting for a tunnel that is still opening, which ends with the process. */
  async shutDown(): Promise<void> {
    for (const guest of this.parts.guests.all()) guest.end("stopped");
    // Their pages are told before the sockets go.
    await nextTurn();
    await this.#reach?.close();
  }

  #inTurn<T>(change: () => Promise<T>): Promise<T> {
    return this.#changes.run(new Deadline(), change);
  }

  async #open(options: ReachOptions): Promise<Reach> {
    const [{ Reach }, { sharedSite }] = await Promise.all([import("./reach.js"), import("./site.js")]);
    this.#site ??= await sharedSite(this.parts);
    const [earlier, reach] = [this.#reach, new Reach(this.#site, options)];
    this.parts.sharedPorts.checkApart(reach.listener.publicOrigin);
    this.#reach = undefined;
    await reach.replace(earlier, () => {
      this.#reach = earlier;
    });
    this.#reach = reach;
    return reach;
  }
}
