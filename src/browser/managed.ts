import type { Protocol, Session } from "../cdp/connection.js";
import { ignore, within } from "../core/deadline.js";
import type { Page, PageHost } from "../page/page.js";
import { Browser, type BrowserFacts } from "./browser.js";
import { type DownloadSettings, watchDownloads } from "./downloads.js";
import type { BrowserProcess } from "./launch.js";

import { canScrub, scrub } from "./scrub.js";
import { Senders } from "./senders.js";
import { UntrackedTab } from "./untracked.js";

const SCRUB_MS = 8000;

/** A browser that we started, and drive over its pipe. */
export class ManagedBrowser extends Browser {
  /** New pages whose `Target.createTarget` may not have returned yet. */
  readonly #unclaimed = new Map<string, Session>();
  /** Pooled tabs that are between their last holder's session and their next one's. */
  readonly #changingHands = new Set<string>();
  readonly #session: Session;
  readonly #senders: Senders;
  readonly facts: BrowserFacts;
  #opening = 0;

  private constructor(readonly process: BrowserProcess) {
    super();
    this.facts = { pid: process.pid, product: process.product, mode: process.mode };
    this.#session = process.connection.browser;
    this.#senders = new Senders(this.#session);
    this.#session.on("Target.attachedToTarget", (event) => this.#onAttached(event));
    this.#session.on("Target.detachedFromTarget", ({ targetId }) => this.pages.get(targetId ?? "")?.end("closed"));
    void process.connection.closed.then(() => {
      for (const page of [...this.pages.values()]) page.end("browser-exited");
    });
  }

  static async attach(process: BrowserProcess, downloads: DownloadSettings): Promise<ManagedBrowser> {
    const browser = new ManagedBrowser(process);
    const session = browser.#session;
    await Promise.all([
      session.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: [{ type: "page" }],
      }),
      browser.gate.watch(session, browser.#senders),
      watchDownloads(session, downloads, (frameId) => browser.downloaderOf(frameId)),
    ]);
    return browser;
  }

  get running(): boolean {
    return !this.#session.closed;
  }

  stop(): Promise<void> {
    return this.process.stop();
  }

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

  async reconcile(): Promise<void> {
    const known = [...this.pages.values()];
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
      .filter(({ targetId, attached }) => !attached && !this.pages.has(targetId) && !this.#changingHands.has(targetId))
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

  #adopt(session: Session, targetId: string, host: PageHost): Page {
    const page = this.adopt(session, targetId, host);
    this.#senders.add(page);
    return page;
  }

  #onAttached({ sessionId, targetInfo: { targetId, openerId, url } }: Protocol.Target.AttachedToTargetEvent): void {
    const session = this.process.connection.session(sessionId);
    // A link opened with a modifier key or the middle button has no opener, but its page has announced it.
    const announced = (): Page | undefined => [...this.pages.values()].find(({ news }) => news.expects("popup"));
    const opener = openerId ? this.pages.get(openerId) : url === "about:blank" ? undefined : announced();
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
    const popup = this.pages.get(targetId);
    if (!tab || !popup) {
      this.#senders.castOut(targetId);
      session.send("Runtime.runIfWaitingForDebugger").catch(ignore);
      this.#session.send("Target.closeTarget", { targetId }).catch(ignore);
      this.refusePopup(opener);
      return;
    }
    this.announcePopup(tab, popup, opener);
  }
}
