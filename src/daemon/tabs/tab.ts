import { Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Page, PageEnd } from "../../page/page.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { Lane } from "./lane.js";
import { TabHost } from "./page-host.js";

/** A leased tab. It exists from the moment it is granted; its page opens with its first call. */
export class Tab {
  readonly lane = new Lane();
  /** How many navigations wait for their turn. */
  waitingDepartures = 0;
  /** Aborted when its holder closes it, which ends its calls. */
  readonly lease = new Deadline();
  readonly host: TabHost;
  page: Page | undefined;
  /** The call that has its turn. */
  call: Call | undefined;
  /** Pending while it is a popup for which there is no room yet. */
  slot: Promise<void> | undefined;
  /** The tab whose page opened this one. */
  opener: string | undefined;
  #opening: Promise<Page> | undefined;
  #closed = false;

  constructor(
    readonly id: string,
    readonly task: Task,
    readonly profile: string,
    readonly parts: Parts,
  ) {
    this.host = new TabHost(this, parts);
  }

  get url(): string {
    return this.page?.url ?? "about:blank";
  }

  /** The first line of a result. */
  get heading(): string {
    const { redactor } = this.task;
    return `${this.id} ${clip(redactor.apply(this.url), 500)} ${quote(clip(redactor.apply(this.page?.title ?? ""), 150))}`;
  }

  async open(deadline: Deadline): Promise<Page> {
    this.page?.life.throwIfAborted();
    if (this.#closed)
      throw new Failure(
        "not_found",
        `${this.id} closed before this call's turn. Nothing was done. Open a page with browser_navigate.`,
      );
    this.#opening ??= this.#openPage().finally(() => {
      this.#opening = undefined;
    });
    return deadline.race(this.#opening);
  }

  /** Gives the tab a new page in place of one that is stuck. */
  async replacePage(deadline: Deadline): Promise<Page> {
    const stuck = this.page;
    this.page = undefined;
    if (stuck) stuck.unresponsive = true;
    // Opened first, or a visible browser would lose its window with its last tab.
    const page = await this.open(deadline).finally(() => stuck?.close());
    page.news.add(
      "note",
      "the last page had stopped answering and was ended; its input and the tab's history are lost",
    );
    return page;
  }

  async close(): Promise<void> {
    this.#closed = true;
    const next = "Input already sent may have taken effect. See your other tabs with browser_tabs list.";
    this.lease.abort(new Failure("not_found", `${this.id} was closed before this call ended. ${next}`));
    // A browser that is slow to start must not hold up the answer.
    if (this.page) await this.page.close();
    else void this.#opening?.catch(ignore).then(() => this.page?.close());
  }

  async #openPage(): Promise<Page> {
    this.page ??= await (await this.parts.profiles.browser(this.profile)).openPage(this.host);
    const { page } = this;
    await page.life.race(page.ready);
    return page;
  }

  ended(page: Page, how: PageEnd): void {
    if (page !== this.page || this.#closed) return;
    this.#closed = true;
    this.parts.tabs.lost(this, how);
  }
}
