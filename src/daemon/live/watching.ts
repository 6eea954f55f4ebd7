// What one of the dashboard's pages watches. Each tab's next frame is fetched only when its last one has been shown.
import { Deadline, ignore, Signal } from "../../core/deadline.js";
import type { Viewer } from "../../dashboard/viewer.js";
import { type Shot, type Size, SMALL_REST_MS } from "../../page/screencast.js";
import type { TabRegister } from "../tabs/register.js";

const LOOK_FOR_PAGE_MS = 100;
/** The small pictures share one budget. Each costs about 15 ms of processor time. */
const SMALL_GAP_MS = { perTab: 200, least: SMALL_REST_MS, most: 2000 };
/** A full picture yields to agents at work, unless the viewer is using the tab. */
const FULL_GAP_MS = { least: 25, yielding: 250 };
const IN_USE_MS = 3000;

/** A tab's next frame, once it differs from `after`. */
export type FrameSource = (tab: string, size: Size, after: Shot | undefined, until: Deadline) => Promise<Shot>;

export class Watching {
  readonly #shown = new Map<string, () => void>();
  readonly #used = new Signal();
  #usedAt = Number.NEGATIVE_INFINITY;
  #current = new Deadline();

  constructor(
    readonly viewer: Viewer,
    readonly tabs: TabRegister,
    /** Without one, the screencast as it is. */
    readonly source?: FrameSource,
  ) {}

  /** Each of these gets a first frame at once, whether or not it was watched before. */
  replace(wishes: readonly { tab: string; size: Size }[]): void {
    this.#current.abort(new Error("something else is watched"));
    this.#current = new Deadline(this.viewer.life);
    this.#shown.clear();
    const sizes = new Map<string, Size>();
    for (const { tab, size } of wishes) if (sizes.get(tab) !== "full") sizes.set(tab, size);
    for (const [tab, size] of sizes) this.#stream(tab, size, this.#current).catch(ignore);
  }

  shown(tab: string): void {
    this.#shown.get(tab)?.();
  }

  /** The viewer has given input, and waits to see what it did. */
  hurry(): void {
    this.#usedAt = performance.now();
    this.#used.notify();
  }

  async #pause(size: Size, until: Deadline): Promise<void> {
    if (size === "small") {
      const { perTab, least, most } = SMALL_GAP_MS;
      return until.sleep(Math.min(most, Math.max(least, perTab * this.#shown.size)));
    }
    await until.sleep(FULL_GAP_MS.least);
    const isInUse = (): boolean => performance.now() - this.#usedAt < IN_USE_MS;
    if (this.tabs.all().some(({ call }) => call && !call.task.holds.any))
      await this.#used.until(isInUse, FULL_GAP_MS.yielding - FULL_GAP_MS.least, until);
  }

  async #stream(tab: string, size: Size, until: Deadline): Promise<never> {
    for (let shot: Shot | undefined; ; ) {
      shot = await (this.source?.(tab, size, shot, until) ?? this.#next(tab, size, shot, until));
      const shown = new Promise<void>((resolve) => this.#shown.set(tab, resolve));
      this.viewer.send("frame", { tab, ...shot });
      await Promise.all([until.race(shown), this.#pause(size, until)]);
    }
  }

  /** An id outlasts its pages: one may be yet to open, be replaced, or pass to the next holder. */
  async #next(id: string, size: Size, after: Shot | undefined, until: Deadline): Promise<Shot> {
    for (; ; await until.sleep(LOOK_FOR_PAGE_MS)) {
      const page = this.tabs.get(id)?.page;
      if (!page || page.life.aborted) continue;
      const whileOpen = new Deadline(until);
      const unlink = page.life.onAbort((reason) => whileOpen.abort(reason));
      const shot = await page.screencast.next(size, after, whileOpen).catch(ignore);
      unlink();
      whileOpen.dispose();
      until.throwIfAborted();
      if (shot) return shot;
    }
  }
}
