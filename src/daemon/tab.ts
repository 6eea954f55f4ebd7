import type { Browser } from "../browser/browser.js";
import { Deadline, ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Page, PageEnd, PageHost } from "../page/page.js";
import { judgeUrl } from "../policy/urls.js";
import { Lane } from "./lane.js";
import type { Task } from "./tasks.js";

/** What a tab needs from the register of all tabs. */
export interface TabKeeper {
  browser(profile: string): Promise<Browser>;
  issueRef(tab: Tab): number;
  adoptPopup(opener: Tab): Tab | undefined;
  moved(): void;
  lost(tab: Tab, how: PageEnd): void;
}

export function admit(url: string, next: string): void {
  const verdict = judgeUrl(url);
  if (!verdict.allow) throw new Failure("policy", `${verdict.reason}. ${next}`);
}

/** A leased tab. It exists from the moment it is granted; its page opens with its first call. */
export class Tab implements PageHost {
  readonly lane = new Lane();
  /** How many navigations wait for their turn. */
  waitingDepartures = 0;
  /** Aborted when its holder closes it, which ends its calls. */
  readonly lease = new Deadline();
  page: Page | undefined;
  /** The tab whose page opened this one. */
  opener: string | undefined;
  #opening: Promise<Page> | undefined;
  #closed = false;

  constructor(
    readonly id: string,
    readonly task: Task,
    readonly profile: string,
    readonly keeper: TabKeeper,
  ) {}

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
    this.page ??= await (await this.keeper.browser(this.profile)).openPage(this);
    const { page } = this;
    await page.life.race(page.ready);
    return page;
  }

  issueRef(): number {
    return this.keeper.issueRef(this);
  }

  notePassword(value: string, typed: boolean): void {
    this.task.redactor.add(value, typed);
  }

  admit(url: string): void {
    admit(url, "That page was neither read nor acted on; open another with browser_navigate, or close the tab.");
  }

  adoptPopup(open: (host: PageHost) => Page): string | undefined {
    const popup = this.keeper.adoptPopup(this);
    if (popup) popup.page = open(popup);
    return popup?.id;
  }

  keepDownload(temporaryPath: string, suggestedName: string): Promise<string> {
    return this.task.files.keepDownload(temporaryPath, this.task.redactor.apply(suggestedName));
  }

  navigated(): void {
    // Writing the address down can wait until the call's answer is on its way.
    void this.lane.drained.then(() => setImmediate(() => this.keeper.moved()));
  }

  ended(page: Page, how: PageEnd): void {
    if (page !== this.page || this.#closed) return;
    this.#closed = true;
    this.keeper.lost(this, how);
  }
}
