// The frames that guests get of a tab. The screencast only says when the page has changed; no frame of it is sent.
import { Deadline, ignore } from "../../core/deadline.js";
import { Lane } from "../../core/lane.js";
import type { Page } from "../../page/page.js";
import type { Shot } from "../../page/screencast.js";
import { sceneOf, unveil, veiledPicture } from "../../page/veil.js";
import type { FrameSource } from "../live/watching.js";
import type { Tab } from "../tabs/tab.js";
import type { Guest } from "./guest.js";
import { whyWithheld } from "./sight.js";

/** How often a still page is held against the policy and the secrets, which change without a frame. */
const LOOK_MS = 300;
const RETRY_MS = 40;
const MAX_RETRY_MS = 1000;
const REST_MS = 60;
const AGENTS_SHARE = 3;
const DOUBTS_TO_TELL = 6;
const UNVEIL_AFTER_MS = 2000;
/** These change the viewport, which a capture would put back. */
const RESIZING = /^browser_(take_screenshot|resize|pdf_save)$/;

const films = new WeakMap<Tab, Film>();

/** One tab's pictures, which all of its guests share. */
class Film {
  /** How many pictures in a row could not be vouched for. */
  doubts = 0;
  readonly #lane = new Lane();
  #last: { raw: string; scene: string; shot: Shot } | undefined;
  /** Checking a large page keeps its thread busy, so an agent at work gets it for longer than a picture took. */
  #agentsUntil = 0;
  #unveiling: NodeJS.Timeout | undefined;

  constructor(readonly tab: Tab) {}

  /** The veil goes a moment after the last call of this. */
  stayVeiled(page: Page): void {
    clearTimeout(this.#unveiling);
    this.#unveiling = setTimeout(
      () => (this.#lane.busy ? this.stayVeiled(page) : unveil(page)),
      UNVEIL_AFTER_MS,
    ).unref();
  }

  /** A picture that is no older than the screencast's frame `raw`. */
  after(page: Page, raw: Shot, until: Deadline): Promise<Shot | undefined> {
    const isResizing = (): boolean => [...this.tab.calls].some(({ name }) => RESIZING.test(name));
    return this.#lane.run(until, async () => {
      const scene = sceneOf(page);
      if (this.#last?.raw === raw.data && this.#last.scene === scene) return this.#last.shot;
      if (page.dialog || page.navigation.destination || isResizing()) return undefined;
      const start = performance.now();
      if (this.tab.call && start < this.#agentsUntil) return undefined;
      const data = await veiledPicture(page, page.life, () => {
        if (isResizing()) throw new Error("the agent is changing the viewport");
      });
      this.#agentsUntil = performance.now() + AGENTS_SHARE * (performance.now() - start);
      this.stayVeiled(page);
      this.doubts = data ? 0 : this.doubts + 1;
      if (!data || sceneOf(page) !== scene) return undefined;
      this.#last = { raw: raw.data, scene, shot: { ...raw, data } };
      return this.#last.shot;
    });
  }
}

export function isDoubtful(tab: Tab): boolean {
  return (films.get(tab)?.doubts ?? 0) >= DOUBTS_TO_TELL;
}

async function changeOf(page: Page, after: Shot | undefined, until: Deadline): Promise<Shot | undefined> {
  const wait = new Deadline(until).abortAfter(LOOK_MS, () => new Error("the page is still"));
  return page.screencast
    .next("full", after, wait)
    .catch(ignore)
    .finally(() => wait.dispose());
}

/** A tab that is not shared is, for a guest, one that does not exist: no frame of either comes. */
export function framesFor(guest: Guest): FrameSource {
  const raws = new WeakMap<Page, Shot>();
  const shows = (tab: Tab, page: Page): boolean =>
    guest.sees(tab) && tab.page === page && !page.life.aborted && whyWithheld(guest, tab) === undefined;

  return async (id, _size, after, until) => {
    // Before the first one too, or asking afresh again and again would bring frames without limit.
    await until.sleep(REST_MS);
    for (let isDue = true; ; until.throwIfAborted()) {
      const tab = guest.parts.tabs.get(id);
      const page = tab?.page;
      if (!tab || !page || !shows(tab, page)) {
        after = undefined;
        isDue = true;
        await until.sleep(LOOK_MS);
        continue;
      }
      const film = films.get(tab) ?? new Film(tab);
      films.set(tab, film);
      film.stayVeiled(page);
      const raw = (await changeOf(page, isDue ? undefined : raws.get(page), until)) ?? raws.get(page);
      if (!raw || !shows(tab, page)) continue;
      raws.set(page, raw);
      const shot = await film.after(page, raw, until);
      until.throwIfAborted();
      if (shot && shows(tab, page) && shot.data !== after?.data) return shot;
      isDue = !shot;
      await until.sleep(Math.min(RETRY_MS * 2 ** film.doubts, MAX_RETRY_MS));
    }
  };
}
