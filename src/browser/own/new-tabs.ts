// Sorts each new tab of the browser into an agent's popup or the owner's own, and loads what the backstop stopped in it.
import { ignore, Signal } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";
import type { Backstop } from "./backstop.js";
import type { Channel } from "./channel.js";
import type { Focus } from "./focus.js";

const STOPPED = "net::ERR_BLOCKED_BY_CLIENT";
const FIRST_LOAD_MS = 10_000;

export interface PopupTaker {
  /** The gated page of a tab. */
  openerOf(tabId: number): Page | undefined;
  /** From now on the tab is an agent's. */
  claim(tabId: number, opener: Page): Promise<void>;
  /** Gives the popup's page, or closes the tab. */
  take(tabId: number, opener: Page): Promise<Page | undefined>;
}

interface NewTab {
  /** The page whose popup it is, and where it was sent. */
  source?: { opener: Page; url: string };
  /** How its first load ended. */
  outcome?: "stopped" | "other";
}

export class NewTabs {
  readonly #tabs = new Map<number, NewTab>();
  readonly #changed = new Signal();

  constructor(
    readonly channel: Channel,
    readonly backstop: Backstop,
    readonly focus: Focus,
    readonly taker: PopupTaker,
  ) {}

  /** Returns the functions that remove the listeners. */
  listen(): (() => void)[] {
    const { channel, backstop } = this;
    return [
      channel.on("tabs.onCreated", (tab) => void this.#created(tab).catch(ignore)),
      channel.on("webNavigation.onCreatedNavigationTarget", ({ tabId, sourceTabId, url }) => {
        // A popup that is not yet gated may open one in turn.
        const opener = this.taker.openerOf(sourceTabId) ?? this.#tabs.get(sourceTabId)?.source?.opener;
        const tab = this.#tabs.get(tabId);
        if (tab && opener) tab.source = { opener, url };
      }),
      channel.on("webNavigation.onErrorOccurred", ({ tabId, frameId, error }) => {
        if (frameId === 0 && error !== "net::ERR_ABORTED") this.#ended(tabId, error === STOPPED ? "stopped" : "other");
      }),
      channel.on("webNavigation.onCommitted", ({ tabId, frameId, url }) => {
        if (frameId === 0 && url.startsWith("http")) this.#ended(tabId, "other");
      }),
      channel.on("tabs.onRemoved", (tabId) => {
        this.#ended(tabId, "other");
        backstop.forget(tabId);
      }),
      channel.on("tabs.onReplaced", (tabId) => void backstop.exempt(tabId).catch(ignore)),
    ];
  }

  #ended(tabId: number, outcome: NewTab["outcome"]): void {
    const tab = this.#tabs.get(tabId);
    if (!tab) return;
    tab.outcome ??= outcome;
    this.#changed.notify();
  }

  async #created(created: chrome.tabs.Tab): Promise<void> {
    const { id: tabId = -1 } = created;
    const attention = this.focus.before(created);
    const tab: NewTab = {};
    this.#tabs.set(tabId, tab);
    try {
      // Its opener is told right after it, and so ahead of any answer. `openerTabId` may name the wrong tab.
      await this.channel.call("tabs.get", tabId);
      const { opener, url = "" } = tab.source ?? {};
      if (opener && !opener.host.isOwners) this.focus.restore(attention, created).catch(ignore);
      const page = opener && (await this.#takePopup(tabId, tab, opener, url));
      if (opener && !page) return;
      await page?.ready;
      delete tab.source;
      await this.backstop.exempt(tabId);
      await this.#firstLoad(tab);
      if (tab.outcome !== "stopped") return;
      // A reload keeps the method, the body, the referrer and the opener.
      await (page ? page.session.send("Page.reload") : this.channel.call("tabs.reload", tabId));
    } finally {
      this.#tabs.delete(tabId);
    }
  }

  #firstLoad(tab: NewTab): Promise<boolean> {
    return this.#changed.until(() => tab.outcome !== undefined, FIRST_LOAD_MS);
  }

  async #takePopup(tabId: number, tab: NewTab, opener: Page, url: string): Promise<Page | undefined> {
    const coming = opener.news.add("popup", "one is opening; browser_tabs list will show it", false);
    try {
      await this.taker.claim(tabId, opener);
      // Its page is to begin after the browser's error page, as if it had shown nothing yet.
      if (url.startsWith("http")) await this.#firstLoad(tab);
      return await this.taker.take(tabId, opener);
    } finally {
      opener.news.retract(coming);
    }
  }
}
