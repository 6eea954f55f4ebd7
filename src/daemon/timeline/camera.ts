// The picture of a tab's last action, taken once the tab is quiet. Any call comes first.
import { Deadline } from "../../core/deadline.js";
import { glimpse } from "../../page/glimpse.js";
import type { Page } from "../../page/page.js";
import type { Call } from "../call.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import type { Noted } from "./account.js";

interface Wish {
  task: Task;
  page: Page;
  commits: number;
  touches: number;
  keep(picture: Buffer): void;
}

interface Sitting {
  /** The last call that may have changed the page. */
  actor?: Noted;
  wish?: Wish | undefined;
  timer?: NodeJS.Timeout;
  taking?: { until: Deadline; over: Promise<void> } | undefined;
  last?: { task: Task; picture: Buffer };
}

interface Pace {
  answeredAt: number;
  /** How many calls in a row have come with no time for a picture before them. */
  hurried: number;
}

const QUALITY = 40;
const QUIET_MS = 40;
/** A picture that is given up has still cost the next call time, so a hurried client has to be silent for longer. */
const HURRIED_MS = 130;
/** Looking for secrets keeps a large page's thread busy, and cannot be broken off. */
const LARGE_PAGE = { bytes: 100_000, quietMs: 1000 };
const MAX_AT_ONCE = 2;

function isAction({ effect, name, begun }: Noted): boolean {
  return begun === true && (effect === "navigate" || effect === "write") && name !== "browser_ask_owner";
}

/** A released tab still shows its last holder's page. */
function stillShows(tab: Tab, { task, page, commits, touches }: Wish): boolean {
  const isPersons = tab.takeover !== undefined || tab.presence.held || tab.presence.touches !== touches;
  return !tab.closed && !isPersons && tab.task === task && tab.page === page && page.navigation.commits === commits;
}

export class Camera {
  readonly #sittings = new WeakMap<Tab, Sitting>();
  readonly #paces = new WeakMap<Task, Pace>();
  #busy = 0;

  /** Call as a call gets its turn, and wait for what it returns: that takes no answer from the browser. */
  makeWay(tab: Tab, call: Call): Promise<void> | undefined {
    const sitting = this.#sittings.get(tab) ?? {};
    this.#sittings.set(tab, sitting);
    const pace = this.#paces.get(call.task);
    // The steps of a run say nothing of how fast its agent is.
    if (pace && call.root === call)
      pace.hurried = performance.now() - pace.answeredAt < HURRIED_MS ? pace.hurried + 1 : 0;
    if (call.effect !== "read") Object.assign(sitting, { actor: call, wish: undefined });
    sitting.taking?.until.abort(new Error("a call has come"));
    return sitting.taking?.over;
  }

  /** Call as any call ends. An action gets a picture unless another comes first; reading only puts that off. */
  wish(tab: Tab, call: Noted, keep: Wish["keep"]): void {
    const sitting = this.#sittings.get(tab);
    const { page } = tab;
    if (!sitting || !page) return;
    this.#paces.set(call.task, { hurried: this.#hurried(call.task), answeredAt: performance.now() });
    if (sitting.actor === call && isAction(call))
      sitting.wish = { task: call.task, page, commits: page.navigation.commits, touches: tab.presence.touches, keep };
    this.#whenQuiet(tab, sitting);
  }

  /** The tab as it was last pictured for its present holder. */
  last(tab: Tab): Buffer | undefined {
    const { last } = this.#sittings.get(tab) ?? {};
    return last?.task === tab.task ? last.picture : undefined;
  }

  #hurried(task: Task): number {
    return this.#paces.get(task)?.hurried ?? 0;
  }

  #whenQuiet(tab: Tab, sitting: Sitting): void {
    clearTimeout(sitting.timer);
    if (!sitting.wish) return;
    const { page, task } = sitting.wish;
    const isCostly = page.seen.size > LARGE_PAGE.bytes && (task.redactor.edition > 0 || task.privateValues.any);
    const quietMs = isCostly ? LARGE_PAGE.quietMs : this.#hurried(task) > 1 ? HURRIED_MS : QUIET_MS;
    sitting.timer = setTimeout(() => this.#begin(tab, sitting), quietMs);
  }

  #begin(tab: Tab, sitting: Sitting): void {
    const { wish } = sitting;
    if (!wish || !stillShows(tab, wish)) sitting.wish = undefined;
    else if (tab.lane.busy) void tab.lane.drained.then(() => this.#whenQuiet(tab, sitting));
    else if (tab.call || sitting.taking || this.#busy >= MAX_AT_ONCE) this.#whenQuiet(tab, sitting);
    else {
      const until = new Deadline(tab.use);
      sitting.taking = { until, over: this.#take(tab, sitting, wish, until) };
    }
  }

  async #take(tab: Tab, sitting: Sitting, wish: Wish, until: Deadline): Promise<void> {
    this.#busy++;
    const { privateValues } = wish.task;
    const alsoCovered = privateValues.any ? privateValues : undefined;
    const picture = await glimpse(wish.page, until, QUALITY, { alsoCovered });
    this.#busy--;
    until.dispose();
    sitting.taking = undefined;
    if (until.aborted) return this.#whenQuiet(tab, sitting);
    sitting.wish = undefined;
    if (!picture || !stillShows(tab, wish)) return;
    sitting.last = { task: wish.task, picture };
    wish.keep(picture);
  }
}
