import type { Protocol, Session } from "../cdp/connection.js";
import { setBounded } from "../core/bounded.js";
import { ignore, within } from "../core/deadline.js";
import { clip } from "../core/text.js";
import { Page, type PageHost } from "../page/page.js";
import { type DownloadSettings, watchDownloads } from "./downloads.js";
import { Gate } from "./gate.js";
import type { BrowserProcess } from "./launch.js";

import { canScrub, scrub } from "./scrub.js";
import { UntrackedTab } from "./untracked.js";

const POPUP_ADDRESS_MS = 2500;
const SCRUB_MS = 8000;

/** One profile's running browser: its agents' pages, their popups, and nothing of the owner's own tabs. */
export class Browser {
  readonly #pages = new Map<string, Page>();
  /** New pages whose `Target.createTarget` may not have returned yet. */
  readonly #unclaimed = new Map<string, Session>();
  /** The opener of each popup that has shown nothing yet, and may turn out to be a download. */
  readonly #openers = new Map<string, Page>();
  /** Pooled tabs that are between their last holder's session and their next one's. */
  readonly #changingHands = new Set<string>();
  readonly #session: Session;
  readonly gate: Gate;
  #opening = 0;
  tabsCreated = 0;

  private constructor(readonly process: BrowserProcess) {
    this.#session = process.connection.browser;
    this.gate = new Gate(this.#session);
    this.#session.on("Target.attachedToTarget", (event) => this.#onAttached(event));
    this.#session.on("Target.detachedFromTarget", ({ targetId }) => this.#pages.get(targetId ?? "")?.end("closed"));
    void process.connection.closed.then(() => {
      for (const page of [...this.#pages.values()]) page.end("browser-exited");
    });
  }

  static async attach(process: BrowserProcess, downloads: DownloadSettings): Promise<Browser> {
    const browser = new Browser(process);
    const session = browser.#session;
    await Promise.all([
      session.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: [{ type: "page" }],
      }),
      browser.gate.open(),
      watchDownloads(session, downloads, (frameId) => browser.#openers.get(frameId) ?? browser.#pageOfFrame(frameId)),
    ]);
    return browser;
  }

  get running(): boolean {
    return !this.#session.closed;
  }

  /** Opens a blank tab without taking the focus. */
  openPage(host: PageHost): Promise<Page> {
    this.tabsCreated++;
    return this.#claim(
      async () => (await this.#session.send("Target.createTarget", { url: "about:blank", background: true })).targetId,
      (session, targetId) => {
        if (this.process.mode === "headless") this.#minimizeWindowOf(targetId).catch(ignore);
        return this.#adopt(session, targetId, host);
      },
    );
  }

  /** A blank page in the tab of a pooled one, or in a new tab if that cannot be cleared. A new session has no logs or emulation. */
  async reusePage(pooled: Page, host: PageHost): Promise<Page> {
    const { session, targetId, life } = pooled;
    const cleared =
      canScrub(pooled) &&
      (await within(
        scrub(pooled).then(() => true),
        SCRUB_MS,
        life,
      ).catch(ignore)) === true;
    // Opened first, or a visible browser would lose its window with its last tab.
    if (!cleared) return this.openPage(host).finally(() => pooled.close());
    this.#changingHands.add(targetId);
    try {
      await this.#session.send("Target.detachFromTarget", { sessionId: session.id ?? "" });
      pooled.end("closed");
      return await this.#attach(targetId, (fresh) => this.#adopt(fresh, targetId, host));
    } finally {
      this.#changingHands.delete(targetId);
    }
  }

  /** Ends the pages that the browser no longer has. */
  async reconcile(): Promise<void> {
    const known = [...this.#pages.values()];
    const open = new Set((await this.#tabs()).map(({ targetId }) => targetId));
    for (const page of known) if (!open.has(page.targetId)) page.end("closed");
  }

  async untrackedTabs(): Promise<UntrackedTab[]> {
    const visit = <T>(targetId: string, use: (session: Session) => Promise<T>): Promise<T> =>
      this.#attach(targetId, (session) =>
        use(session).finally(() =>
          this.#session.send("Target.detachFromTarget", { sessionId: session.id ?? "" }).catch(ignore),
        ),
      );
    // One that is attached, and no page, is on its way to being one.
    return (await this.#tabs())
      .filter(({ targetId, attached }) => !attached && !this.#pages.has(targetId) && !this.#changingHands.has(targetId))
      .map((info) => new UntrackedTab(this.#session, info, visit));
  }

  async #tabs(): Promise<Protocol.Target.TargetInfo[]> {
    return (await this.#session.send("Target.getTargets", { filter: [{ type: "page" }] })).targetInfos;
  }

  #attach<T>(targetId: string, use: (session: Session) => T | Promise<T>): Promise<T> {
    return this.#claim(
      () => this.#session.send("Target.attachToTarget", { targetId, flatten: true }).then(() => targetId),
      use,
    );
  }

  /** Takes the session that the browser attaches while `open` runs. */
  async #claim<T>(
    open: () => Promise<string>,
    use: (session: Session, targetId: string) => T | Promise<T>,
  ): Promise<T> {
    this.#opening++;
    try {
      const targetId = await open();
      const session = this.#unclaimed.get(targetId);
      if (!session) throw new Error("the browser did not attach the tab");
      this.#unclaimed.delete(targetId);
      return use(session, targetId);
    } finally {
      this.#opening--;
      this.#releaseUnclaimed();
    }
  }

  /** A headless browser still draws its window, toolbar and all, which costs a navigation a tenth of its time. */
  async #minimizeWindowOf(targetId: string): Promise<void> {
    const { windowId, bounds } = await this.#session.send("Browser.getWindowForTarget", { targetId });
    if (bounds.windowState === "minimized") return;
    await this.#session.send("Browser.setWindowBounds", { windowId, bounds: { windowState: "minimized" } });
  }

  #pageOfFrame(frameId: string): Page | undefined {
    return [...this.#pages.values()].find((page) => page.frames.get(frameId));
  }

  #adopt(session: Session, targetId: string, host: PageHost): Page {
    const page = new Page(session, targetId, host, this.process.mode !== "headless");
    this.#pages.set(targetId, page);
    this.gate.senders.add(page);
    page.life.onAbort(() => this.#pages.delete(targetId));
    return page;
  }

  #onAttached({ sessionId, targetInfo: { targetId, openerId, url } }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.process.connection.session(sessionId);
    // A link opened with a modifier key or the middle button has no opener, but its page has announced it.
    const announced = (): Page | undefined => [...this.#pages.values()].find(({ news }) => news.expects("popup"));
    const opener = openerId ? this.#pages.get(openerId) : url === "about:blank" ? undefined : announced();
    if (opener) {
      this.#onPopup(session, targetId, opener);
      return;
    }
    this.#unclaimed.set(targetId, session);
    this.#releaseUnclaimed();
  }

  #releaseUnclaimed(): void {
    if (this.#opening > 0) return;
    for (const session of this.#unclaimed.values()) {
      session.send("Runtime.runIfWaitingForDebugger").catch(ignore);
      this.#session.send("Target.detachFromTarget", { sessionId: session.id ?? "" }).catch(ignore);
    }
    this.#unclaimed.clear();
  }

  #onPopup(session: Session, targetId: string, opener: Page): void {
    const tab = opener.host.adoptPopup((host) => this.#adopt(session, targetId, host));
    const popup = this.#pages.get(targetId);
    if (!tab || !popup) {
      this.gate.senders.castOut(targetId);
      session.send("Runtime.runIfWaitingForDebugger").catch(ignore);
      this.#session.send("Target.closeTarget", { targetId }).catch(ignore);
      opener.news.add(
        "note",
        "a popup was closed, because too many already wait for room; release some tabs with browser_tabs",
      );
      return;
    }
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
