// A browser on another machine, for the length of one connection. Others may be using it, so the gate is set on each
// of our tabs, and on the browser only for documents.
import type { Connection, Session } from "../../cdp/connection.js";
import { ignore, LATE, within } from "../../core/deadline.js";
import type { PageHost } from "../../page/host.js";
import type { Page } from "../../page/page.js";
import type { BrowserFacts } from "../browser.js";
import { type Attached, DirectBrowser } from "../direct.js";
import { divertPdf } from "../pdfs.js";
import { sendersOf } from "../senders.js";
import { standInForSwitches } from "../stand-ins.js";
import { watchRemoteDownloads } from "./downloads.js";
import { Unreachable } from "./endpoint.js";
import { closeLeftovers } from "./leftovers.js";
import type { LinkHost } from "./link.js";
import type { Ledger, RemoteSettings } from "./settings.js";
import { carry } from "./uploads.js";

/** Calls in other profiles wait for a reconciliation too, so it gets no longer than this. */
const ANSWER_MS = 1500;
const STOP_MS = 3000;
const WINDOW = { width: 1280, height: 860 };

/** The browser ends it, tabs and all, when the connection goes, so that no page of an agent's outlives its gate. */
async function privateContext(browser: Session): Promise<string> {
  const made = await browser.send("Target.createBrowserContext", { disposeOnDetach: true }).catch((error: unknown) => {
    throw browser.closed ? error : new Unreachable("it makes no private context; context: shared would use its own");
  });
  return made.browserContextId;
}

export class RemoteBrowser extends DirectBrowser {
  readonly facts: BrowserFacts;
  /** It has yet to answer a reconciliation. */
  isSilent = false;
  readonly #asides = new Set<string | undefined>();

  private constructor(
    readonly connection: Connection,
    product: string,
    /** Our private one. Without it we work in the browser's own. */
    readonly context: string | undefined,
    readonly ledger: Ledger,
  ) {
    super(connection, "cut-off");
    this.facts = { pid: null, product, mode: "headless", remote: true };
    this.session.on("Target.detachedFromTarget", ({ targetId }) => {
      const { tabs } = ledger.read();
      if (tabs.includes(targetId ?? "")) ledger.note({ tabs: tabs.filter((id) => id !== targetId) });
    });
  }

  static async attach(
    connection: Connection,
    product: string,
    kind: RemoteSettings["context"],
    { ledger, staging }: LinkHost,
  ): Promise<RemoteBrowser> {
    const session = connection.browser;
    await closeLeftovers(session, ledger.read());
    const context = kind === "private" ? await privateContext(session) : undefined;
    ledger.note({ context, tabs: [] });
    const browser = new RemoteBrowser(connection, product, context, ledger);
    const types = context ? ["page", "service_worker", "shared_worker"] : ["page"];
    await Promise.all([
      session.send("Target.setAutoAttach", {
        autoAttach: true,
        waitForDebuggerOnStart: true,
        flatten: true,
        filter: types.map((type) => ({ type })),
      }),
      // A link that is opened with a modifier key or the middle button loads before its tab's session can be gated.
      browser.gate.watch(session, browser.senders, { only: "documents" }),
      watchRemoteDownloads(
        session,
        context,
        staging,
        (frameId) => browser.downloaderOf(frameId),
        (use) => browser.#aside(use),
      ),
    ]);
    return browser;
  }

  override async reconcile(): Promise<void> {
    if (this.isSilent) return;
    const answered = super.reconcile().catch(ignore);
    if ((await within(answered, ANSWER_MS)) !== LATE) return;
    this.isSilent = true;
    void answered.then(() => {
      this.isSilent = false;
    });
  }

  /** The other tabs are other people's, and never ours to clean up. */
  async untrackedTabs(): Promise<[]> {
    return [];
  }

  /** The browser itself goes on. */
  async stop(): Promise<void> {
    if (!this.running) return;
    const { connection, ledger } = this;
    connection.leaving = true;
    for (const page of [...this.pages.values()]) page.end("browser-exited");
    const closed = closeLeftovers(this.session, ledger.read()).then(() =>
      ledger.note({ context: undefined, tabs: [] }),
    );
    await within(closed.catch(ignore), STOP_MS);
    connection.close();
    await connection.closed;
  }

  protected async createTab(): Promise<string> {
    const { session, context } = this;
    const where = context ? { browserContextId: context } : {};
    const { targetId } = await session.send("Target.createTarget", { url: "about:blank", background: true, ...where });
    if (context) await this.#sizeWindowOf(targetId).catch(ignore);
    return targetId;
  }

  protected override take(session: Session, targetId: string, host: PageHost): Page {
    this.ledger.note({ tabs: [...this.ledger.read().tabs, targetId] });
    const equip = (page: Page, target: Session): Promise<unknown> =>
      Promise.all([
        this.gate.watch(target, sendersOf(page), {
          only: "resources",
          onAnswer: (paused) => divertPdf(page, target, paused),
        }),
        // There a service worker is other tabs' too, so what it fetched for this one could not be gated.
        !this.context && target.send("Network.setBypassServiceWorker", { bypass: true }),
        target === session && standInForSwitches(page),
      ]);
    return super.take(session, targetId, host, { equip, carry, prompts: "deny" });
  }

  protected override attached(session: Session, event: Attached): void {
    const { type, targetId, browserContextId } = event.targetInfo;
    const isOurs = browserContextId === this.context || this.#asides.has(browserContextId);
    if (this.context && !isOurs) super.letGo(session, targetId);
    else if (type === "page") super.attached(session, event);
    else {
      this.gate.watch(session, this.senders, { only: "resources" }).catch(ignore);
      session.send("Runtime.runIfWaitingForDebugger").catch(ignore);
    }
  }

  /** Nobody else opens tabs in a private context, so one that is no agent's has escaped from an agent's page. */
  protected override letGo(session: Session, targetId: string): void {
    if (this.context) this.castOut(session, targetId);
    else super.letGo(session, targetId);
  }

  protected override castOut(session: Session, targetId: string): void {
    this.gate.watch(session, this.senders, { only: "resources" }).catch(ignore);
    super.castOut(session, targetId);
  }

  async #sizeWindowOf(targetId: string): Promise<void> {
    const { windowId, bounds } = await this.session.send("Browser.getWindowForTarget", { targetId });
    if (bounds.width !== WINDOW.width) await this.session.send("Browser.setWindowBounds", { windowId, bounds: WINDOW });
  }

  /** Lends a blank page that no site has touched, in a context of its own. */
  async #aside(use: (page: Session, context: string) => Promise<void>): Promise<void> {
    const browserContextId = await privateContext(this.session);
    this.#asides.add(browserContextId);
    try {
      await this.claim(
        async () => (await this.session.send("Target.createTarget", { url: "about:blank", browserContextId })).targetId,
        (page) => page.send("Runtime.runIfWaitingForDebugger").then(() => use(page, browserContextId)),
      );
    } finally {
      this.#asides.delete(browserContextId);
      await this.session.send("Target.disposeBrowserContext", { browserContextId }).catch(ignore);
    }
  }
}
