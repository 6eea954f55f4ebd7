import type { Session } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";
import type { BrowserFacts } from "./browser.js";
import { DirectBrowser } from "./direct.js";
import { type DownloadSettings, watchDownloads } from "./downloads.js";
import type { BrowserProcess } from "./launch.js";
import { UntrackedTab } from "./untracked.js";

/** A browser that we started, and drive over its pipe. */
export class ManagedBrowser extends DirectBrowser {
  readonly facts: BrowserFacts;

  private constructor(readonly process: BrowserProcess) {
    super(process.connection, "browser-exited");
    this.facts = { pid: process.pid, product: process.product, mode: process.mode };
  }

  static async attach(process: BrowserProcess, downloads: DownloadSettings): Promise<ManagedBrowser> {
    const browser = new ManagedBrowser(process);
    const session = browser.session;
    await Promise.all([
      session.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: [{ type: "page" }],
      }),
      browser.gate.watch(session, browser.senders),
      watchDownloads(session, downloads, (frameId) => browser.downloaderOf(frameId)),
    ]);
    return browser;
  }

  stop(): Promise<void> {
    return this.process.stop();
  }

  async untrackedTabs(): Promise<UntrackedTab[]> {
    const visit = <T>(targetId: string, use: (session: Session) => Promise<T>): Promise<T> =>
      this.attach(targetId, (session) =>
        use(session).finally(() =>
          this.session.send("Target.detachFromTarget", { sessionId: session.id ?? "" }).catch(ignore),
        ),
      );
    // One that is attached, and no page, is on its way to being one.
    return (await this.tabs())
      .filter(({ targetId, attached }) => !attached && !this.pages.has(targetId) && !this.changingHands.has(targetId))
      .map((info) => new UntrackedTab(this.session, info, visit));
  }

  protected async createTab(): Promise<string> {
    const { targetId } = await this.session.send("Target.createTarget", { url: "about:blank", background: true });
    if (this.process.mode === "headless") this.#minimizeWindowOf(targetId).catch(ignore);
    return targetId;
  }

  /** A headless browser still draws its window, toolbar and all, which costs a navigation a tenth of its time. */
  async #minimizeWindowOf(targetId: string): Promise<void> {
    const { windowId, bounds } = await this.session.send("Browser.getWindowForTarget", { targetId });
    if (bounds.windowState === "minimized") return;
    await this.session.send("Browser.setWindowBounds", { windowId, bounds: { windowState: "minimized" } });
  }
}
