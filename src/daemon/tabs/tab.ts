import type { Tenure } from "../../browser/own/own-browser.js";
import { Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { Lane } from "../../core/lane.js";
import { clip, quote } from "../../core/text.js";
import { type Condition, conditionOf } from "../../page/condition.js";
import type { PageEnd } from "../../page/ending.js";
import type { Page } from "../../page/page.js";
import { hostOf } from "../../policy/urls.js";
import type { Guard, Seat } from "../../tabs/board.js";
import { pageEnded } from "../borrow/watch.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Takeover } from "../takeover/takeover.js";
import type { Task } from "../tasks.js";
import { TabHost } from "./page-host.js";
import { Presence } from "./presence.js";

/** A tab from one grant to its closing or reuse. Its page opens with its first call. */
export class Tab {
  readonly lane = new Lane();
  readonly host: TabHost;
  readonly presence = new Presence(this);
  /** How many navigations wait for their turn. */
  waitingDepartures = 0;
  /** Aborted when its holder gives it up. */
  lease = new Deadline();
  /** Aborted with the lease, and when the owner takes the tab over. That ends its calls and questions. */
  use = new Deadline(this.lease);
  page: Page | undefined;
  /** The page of its last holder, which its first call clears and takes over. */
  pooledPage: Page | undefined;
  /** The calls that use it or wait for it. */
  readonly calls = new Set<Call>();
  /** The call that has its turn. */
  call: Call | undefined;
  /** Its place under the limit. A popup has none while it waits for one. */
  seat: Seat | undefined;
  /** Pending while it is a popup for which there is no room yet. */
  slot: Promise<void> | undefined;
  /** The tab whose page opened this one. */
  opener: string | undefined;
  /** Present while the owner has it. */
  takeover: Takeover | undefined;
  /** As last observed. */
  condition: Condition | undefined;
  lastResult: string | undefined;
  /** The address that was asked for, and the page that it led to. */
  arrival: { asked: string; url: string } | undefined;
  #opening: Promise<Page> | undefined;
  #closed = false;

  constructor(
    readonly id: string,
    /** Its holder, or its last one. */
    public task: Task,
    readonly profile: string,
    readonly parts: Parts,
    readonly tenure: Tenure = "opened",
  ) {
    this.host = new TabHost(this, parts);
  }

  get url(): string {
    if (this.takeover) return this.takeover.tab === this ? this.takeover.url : "about:blank";
    return this.page?.url ?? "about:blank";
  }

  get free(): boolean {
    return this.seat !== undefined && this.seat.holder === undefined;
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** The first line of a result. */
  get heading(): string {
    const { redactor } = this.task;
    if (this.takeover) return `${this.id} ${clip(redactor.apply(this.url), 500)} "" [taken over by the owner]`;
    return `${this.id} ${clip(redactor.apply(this.url), 500)} ${quote(clip(redactor.apply(this.page?.title ?? ""), 150))}`;
  }

  has(guard: Guard): boolean {
    return this.seat?.guards.has(guard) ?? false;
  }

  guard(guard: Guard, holds: boolean): void {
    if (holds) this.seat?.guards.add(guard);
    else this.seat?.guards.delete(guard);
    this.refreshBar();
  }

  /** Looks at the page for what protects it. */
  async examine(): Promise<void> {
    if (!this.page || this.takeover) return;
    this.condition = await conditionOf(this.page);
    this.guard("unsaved", this.condition.unsaved);
    this.guard("auth", this.condition.signingIn);
    this.guard("download", this.condition.downloading);
  }

  enter(call: Call): void {
    call.tab = this;
    this.calls.add(call);
    this.touch();
  }

  leave(call: Call): void {
    this.calls.delete(call);
    this.touch();
  }

  touch(): void {
    const calls = this.calls.size + Number(this.presence.held);
    if (this.seat) Object.assign(this.seat, { calls, lastActiveAt: Date.now(), site: hostOf(this.url) });
    this.refreshBar();
  }

  refreshBar(): void {
    void this.page?.window?.refresh();
  }

  /** Ends its holder's calls, and leaves it ready for another's. */
  endLease(how: string): void {
    const next = "Input already sent may have taken effect. See your other tabs with browser_tabs list.";
    this.lease.abort(new Failure("not_found", `${this.id} was ${how} before this call ended. ${next}`));
    if (this.#closed) return;
    this.lease = new Deadline();
    this.use = new Deadline(this.lease);
  }

  /** Ends its holder's calls, and leaves the lease. */
  interrupt(reason: Failure): void {
    // A load that an agent began must not go on where nothing gates it.
    if (this.call) this.page?.stopLoading();
    this.use.abort(reason);
    this.use = new Deadline(this.lease);
  }

  /** Its page, for the owner, who does not wait for one to open. */
  livePage(): Page {
    if (this.page && !this.page.life.aborted) return this.page;
    throw new Failure("not_actionable", `${this.id} has no page yet. Nothing was done. Try again in a moment.`);
  }

  async open(deadline: Deadline): Promise<Page> {
    this.page?.life.throwIfAborted();
    if (this.#closed)
      throw new Failure(
        "not_found",
        `${this.id} closed before this call's turn. Nothing was done. Open a page with browser_navigate.`,
      );
    if (this.slot) await deadline.race(this.slot);
    this.#opening ??= this.#openPage().finally(() => {
      this.#opening = undefined;
    });
    return deadline.race(this.#opening);
  }

  /** Gives the tab a new page in place of one that is stuck. */
  async replacePage(deadline: Deadline): Promise<Page> {
    if (this.tenure !== "opened")
      throw new Failure(
        "unresponsive",
        `${this.id} has stopped answering, and a borrowed tab is never replaced. Nothing was done. Try again later, or give it back with browser_tabs return.`,
      );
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

  /** Ends it, and leaves its page to the tab that takes its seat. */
  retire(): Page | undefined {
    this.#closed = true;
    return this.page ?? this.pooledPage;
  }

  async close(): Promise<void> {
    const page = this.retire();
    this.endLease("closed");
    // A browser that is slow to start must not hold up the answer.
    void this.#opening?.catch(ignore).then(() => (this.page === page ? undefined : this.page?.close()));
    await page?.close();
  }

  ended(page: Page, how: PageEnd): void {
    if (page !== this.page || this.#closed) return;
    this.#closed = true;
    if (this.tenure === "opened") this.parts.leases.lost(this, how);
    else pageEnded(this, how);
  }

  async #openPage(): Promise<Page> {
    if (!this.page) {
      const browser = await this.parts.profiles.browser(this.profile);
      const pooled = this.pooledPage;
      this.pooledPage = undefined;
      this.page = await (pooled ? browser.reusePage(pooled, this.host) : browser.openPage(this.host));
    }
    const { page } = this;
    await page.life.race(page.ready);
    return page;
  }
}
