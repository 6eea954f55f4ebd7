import type { Connection, Protocol, Session } from "../cdp/connection.js";
import { ignore, within } from "../core/deadline.js";
import type { PageEnd } from "../page/ending.js";
import type { PageHost, PageSetUp } from "../page/host.js";
import type { Page } from "../page/page.js";
import { Browser } from "./browser.js";
import { canScrub, scrub } from "./scrub.js";
import { Senders } from "./senders.js";

const SCRUB_MS = 8000;

export type Attached = Protocol.Target.AttachedToTargetEvent;

/** A browser whose own session we hold, so that each new tab waits for us before it runs. */
export abstract class DirectBrowser extends Browser {
  protected readonly session: Session;
  protected readonly senders: Senders;
  /** Pooled tabs that are between their last holder's session and their next one's. */
  protected readonly changingHands = new Set<string>();
  /** New pages whose `Target.createTarget` may not have returned yet. */
  readonly #unclaimed = new Map<string, Session>();
  #opening = 0;

  /** `ending` is how its pages end with the connection. */
  protected constructor(connection: Connection, ending: PageEnd) {
    super();
    this.session = connection.browser;
    this.senders = new Senders(this.session);
    this.session.on("Target.attachedToTarget", (event) => this.attached(connection.session(event.sessionId), event));
    this.session.on("Target.detachedFromTarget", ({ targetId }) => this.pages.get(targetId ?? "")?.end("closed"));
    void connection.closed.then(() => {
      for (const page of [...this.pages.values()]) page.end(ending);
    });
  }

  /** Opens a blank tab, and gives its target's id. */
  protected abstract createTab(): Promise<string>;

  get running(): boolean {
    return !this.session.closed;
  }

  openPage(host: PageHost): Promise<Page> {
    this.tabsCreated++;
    return this.claim(
      () => this.createTab(),
      (session, targetId) => this.take(session, targetId, host),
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
    this.changingHands.add(targetId);
    try {
      await this.session.send("Target.detachFromTarget", { sessionId: session.id ?? "" });
      pooled.end("closed");
      return await this.attach(targetId, (fresh) => this.take(fresh, targetId, host));
    } finally {
      this.changingHands.delete(targetId);
    }
  }

  async reconcile(): Promise<void> {
    const known = [...this.pages.values()];
    const open = new Set((await this.tabs()).map(({ targetId }) => targetId));
    for (const page of known) if (!open.has(page.targetId)) page.end("closed");
  }

  protected async tabs(): Promise<Protocol.Target.TargetInfo[]> {
    return (await this.session.send("Target.getTargets", { filter: [{ type: "page" }] })).targetInfos;
  }

  protected attach<T>(targetId: string, use: (session: Session) => T | Promise<T>): Promise<T> {
    return this.claim(
      () => this.session.send("Target.attachToTarget", { targetId, flatten: true }).then(() => targetId),
      use,
    );
  }

  /** Takes the session that the browser attaches while `open` runs. */
  protected async claim<T>(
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

  protected take(session: Session, targetId: string, host: PageHost, setUp?: PageSetUp): Page {
    const page = this.adopt(session, targetId, host, setUp);
    this.senders.add(page);
    return page;
  }

  protected attached(session: Session, { targetInfo: { targetId, openerId, url } }: Attached): void {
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

  /** For a target that is no agent's. */
  protected letGo(session: Session, _targetId: string): void {
    session.send("Runtime.runIfWaitingForDebugger").catch(ignore);
    this.session.send("Target.detachFromTarget", { sessionId: session.id ?? "" }).catch(ignore);
  }

  /** Closes a new tab, whose requests fail meanwhile. */
  protected castOut(session: Session, targetId: string): void {
    this.senders.castOut(targetId);
    session.send("Runtime.runIfWaitingForDebugger").catch(ignore);
    this.session.send("Target.closeTarget", { targetId }).catch(ignore);
  }

  #releaseUnclaimed(): void {
    if (this.#opening > 0) return;
    for (const [targetId, session] of this.#unclaimed) this.letGo(session, targetId);
    this.#unclaimed.clear();
  }

  #onPopup(session: Session, targetId: string, opener: Page): void {
    const tab = opener.host.adoptPopup((host) => this.take(session, targetId, host));
    const popup = this.pages.get(targetId);
    if (!tab || !popup) {
      this.castOut(session, targetId);
      this.refusePopup(opener);
      return;
    }
    this.announcePopup(tab, popup, opener);
  }
}
