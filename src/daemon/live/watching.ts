// What one of the dashboard's pages watches. Each tab's next frame is fetched only when its last one has been shown.
import { Deadline, ignore } from "../../core/deadline.js";
import type { Viewer } from "../../dashboard/viewer.js";
import { type Shot, type Size, SMALL_REST_MS } from "../../page/screencast.js";
import type { TabRegister } from "../tabs/register.js";

const LOOK_FOR_PAGE_MS = 100;
const MIN_GAP_MS: Record<Size, number> = { small: SMALL_REST_MS, full: 25 };

export class Watching {
  readonly #shown = new Map<string, () => void>();
  #current = new Deadline();

  constructor(
    readonly viewer: Viewer,
    readonly tabs: TabRegister,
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

  async #stream(tab: string, size: Size, until: Deadline): Promise<never> {
    for (let shot: Shot | undefined; ; ) {
      shot = await this.#next(tab, size, shot, until);
      const shown = new Promise<void>((resolve) => this.#shown.set(tab, resolve));
      this.viewer.send("frame", { tab, ...shot });
      await Promise.all([until.race(shown), until.sleep(MIN_GAP_MS[size])]);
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
