// While a tab shows a security warning, as for a bad certificate, the browser refuses every command, even one that
// would leave it. So a blank page is put in the warning's place, and stands for it: the tab seems to show an error page.
import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "../../cdp/connection.js";
import { ignore } from "../../core/deadline.js";
import type { Channel } from "./channel.js";

const BLANK = "about:blank";
const HISTORY = "Page.getNavigationHistory";
const LEAVE_MS = 10_000;
const RETRY_MS = 25;

export function isRefusedForWarning(error: Error | undefined): boolean {
  return error?.message === "Cannot attach to this target.";
}

/** Of one tab. */
export class Warnings {
  #standIn: "coming" | "shown" | undefined;
  #leaving: Promise<void> | undefined;

  constructor(
    readonly channel: Channel,
    readonly tabId: number,
  ) {}

  /** Never rejects. */
  leave(): Promise<void> {
    this.#leaving ??= this.#leave()
      .catch(ignore)
      .finally(() => {
        this.#leaving = undefined;
      });
    return this.#leaving;
  }

  /** Whether an event of the tab's own session only tells of the blank page. */
  hides(method: string, params: { url?: string; frame?: Protocol.Page.Frame }): boolean {
    if (!this.#standIn) return false;
    const isComing = this.#standIn === "coming";
    if (method === "Page.frameStartedNavigating") return isComing && params.url === BLANK;
    if (method !== "Page.frameNavigated" || params.frame?.parentId) return false;
    if (isComing && params.frame?.unreachableUrl) return false;
    this.#standIn = isComing && params.frame?.url === BLANK ? "shown" : undefined;
    return this.#standIn === "shown";
  }

  /** Going back must pass over the warning. */
  amend(method: string, result: unknown): unknown {
    if (method !== HISTORY || !this.#standIn || !result) return result;
    const history = result as Protocol.Page.GetNavigationHistoryResponse;
    return { ...history, currentIndex: Math.max(0, history.currentIndex - 1) };
  }

  async #leave(): Promise<void> {
    const { channel, tabId } = this;
    const isRefused = (): Promise<boolean> =>
      channel.call("debugger.sendCommand", { tabId }, HISTORY).then(() => false, isRefusedForWarning);
    if (!(await isRefused())) return;
    this.#standIn = "coming";
    await channel.call("tabs.update", tabId, { url: BLANK });
    for (const end = performance.now() + LEAVE_MS; performance.now() < end && (await isRefused()); )
      await sleep(RETRY_MS);
  }
}
