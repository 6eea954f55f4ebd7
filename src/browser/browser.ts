import type { Session } from "../cdp/connection.js";
import { setBounded } from "../core/bounded.js";
import { ignore } from "../core/deadline.js";
import { clip } from "../core/text.js";
import type { PageHost, PageSetUp } from "../page/host.js";
import { Page } from "../page/page.js";
import type { DisplayMode } from "./display.js";
import { Gate } from "./gate.js";
import type { UntrackedTab } from "./untracked.js";

const POPUP_ADDRESS_MS = 2500;

export interface BrowserFacts {
  /** Only of a browser that we started. */
  pid: number | null;
  product: string;
  /** A remote browser counts as headless: whatever window it has, the owner is not at it. */
  mode: DisplayMode;
  remote?: true;
}

/** One profile's running browser: its agents' pages, their popups, and nothing of the owner's own tabs. */
export abstract class Browser {
  abstract readonly facts: BrowserFacts;
  abstract readonly running: boolean;
  readonly gate = new Gate();
  tabsCreated = 0;
  /** By the id of their target. */
  protected readonly pages = new Map<string, Page>();
  /** The opener of each popup that has shown nothing yet, and may turn out to be a download. */
  readonly #openers = new Map<string, Page>();

  /** Opens a blank tab without taking the focus. */
  abstract openPage(host: PageHost): Promise<Page>;
  /** A blank page in place of a pooled one. */
  abstract reusePage(pooled: Page, host: PageHost): Promise<Page>;
  /** Ends the pages that the browser no longer has. */
  abstract reconcile(): Promise<void>;
  abstract untrackedTabs(): Promise<UntrackedTab[]>;
  abstract stop(): Promise<void>;

  protected adopt(session: Session, targetId: string, host: PageHost, setUp?: PageSetUp): Page {
    const page = new Page(session, targetId, host, { ...setUp, hasWindow: this.facts.mode !== "headless" });
    this.pages.set(targetId, page);
    page.life.onAbort(() => this.pages.delete(targetId));
    return page;
  }

  /** The page that is told of a frame's download. */
  protected downloaderOf(frameId: string): Page | undefined {
    return this.#openers.get(frameId) ?? [...this.pages.values()].find((page) => page.frames.get(frameId));
  }

  protected refusePopup(opener: Page): void {
    opener.news.add(
      "note",
      "a popup was closed, because too many already wait for room; release some tabs with browser_tabs",
    );
  }

  protected announcePopup(tab: string, popup: Page, opener: Page): void {
    const { session, targetId } = popup;
    opener.traces.entangled = popup.traces.entangled = true;
    const item = opener.news.add("popup", `${tab} (still loading)`, false);
    setBounded(this.#openers, targetId, opener, 50);
    // A tab's title is otherwise learnt from a result, and a popup is listed before it has had one.
    session.on("Page.domContentEventFired", async () => {
      const title = await session.send("Runtime.evaluate", { expression: "document.title" }).catch(ignore);
      popup.title ||= String(title?.result.value ?? "");
    });
    const { navigation, changed, life, host } = popup;
    // A script may write into a blank popup and never navigate it.
    const arrived = (): boolean =>
      life.aborted || navigation.commits > 0 || opener.lastPopupUrl === "about:blank" || host.heldNotice !== undefined;
    void changed.until(arrived, POPUP_ADDRESS_MS).then(() => {
      if (life.aborted) return opener.news.retract(item);
      if (navigation.commits > 0) this.#openers.delete(targetId);
      opener.news.finish(
        item,
        `${tab} ${host.heldNotice ?? `${clip(navigation.destination ?? navigation.url, 300)}; pass tab: "${tab}" to work in it`}`,
      );
    });
  }
}
