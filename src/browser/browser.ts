import type { Protocol, Session } from "../cdp/connection.js";
import { setBounded } from "../core/bounded.js";
import { ignore } from "../core/deadline.js";
import { clip } from "../core/text.js";
import { Page, type PageHost } from "../page/page.js";
import { type DownloadSettings, watchDownloads } from "./downloads.js";
import { Gate } from "./gate.js";
import type { BrowserProcess } from "./launch.js";

const POPUP_ADDRESS_MS = 2500;

/** One profile's running browser: its agents' pages, their popups, and nothing of the owner's own tabs. */
export class Browser {
  readonly #pages = new Map<string, Page>();
  /** New pages whose `Target.createTarget` may not have returned yet. */
  readonly #unclaimed = new Map<string, Session>();
  /** The opener of each popup that has shown nothing yet, and may turn out to be a download. */
  readonly #openers = new Map<string, Page>();
  readonly #session: Session;
  readonly gate: Gate;
  #opening = 0;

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
  async openPage(host: PageHost): Promise<Page> {
    this.#opening++;
    try {
      const { targetId } = await this.#session.send("Target.createTarget", { url: "about:blank", background: true });
      const session = this.#unclaimed.get(targetId);
      if (!session) throw new Error("the browser did not attach its new tab");
      this.#unclaimed.delete(targetId);
      if (this.process.mode === "headless") this.#minimizeWindowOf(targetId).catch(ignore);
      return this.#adopt(session, targetId, host);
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
    const page = new Page(session, targetId, host);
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
        "a popup was closed, because this task holds too many tabs; close some with browser_tabs",
      );
      return;
    }
    const item = opener.news.add("popup", `${tab} (still loading)`, false);
    setBounded(this.#openers, targetId, opener, 50);
    // A tab's title is otherwise learnt from a result, and a popup is listed before it has had one.
    session.on("Page.domContentEventFired", async () => {
      const title = await session.send("Runtime.evaluate", { expression: "document.title" }).catch(ignore);
      popup.title ||= String(title?.result.value ?? "");
    });
    const { navigation, changed, life } = popup;
    // A script may write into a blank popup and never navigate it.
    const arrived = (): boolean => life.aborted || navigation.commits > 0 || opener.lastPopupUrl === "about:blank";
    void changed.until(arrived, POPUP_ADDRESS_MS).then(() => {
      if (life.aborted) return opener.news.retract(item);
      if (navigation.commits > 0) this.#openers.delete(targetId);
      opener.news.finish(
        item,
        `${tab} ${clip(navigation.destination ?? navigation.url, 300)}; pass tab: "${tab}" to work in it`,
      );
    });
  }
}
