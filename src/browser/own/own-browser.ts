// The owner's everyday browser, for the length of one connection of its extension.
import { Connection, type Session } from "../../cdp/connection.js";
import { Deadline, ignore, within } from "../../core/deadline.js";
import { Failure, messageOf } from "../../core/errors.js";
import type { Greeting } from "../../core/extension.js";
import type { PageEnd } from "../../page/ending.js";
import type { PageHost } from "../../page/host.js";
import { sessionsOf } from "../../page/owners-turn.js";
import type { Page } from "../../page/page.js";
import { FAREWELL } from "../../page/scripts.js";
import { Browser, type BrowserFacts } from "../browser.js";
import { Backstop } from "./backstop.js";
import type { Channel } from "./channel.js";
import { DebuggerTransport } from "./debugger.js";
import { OwnDownloads } from "./downloads.js";
import { equipper } from "./equip.js";
import { Focus } from "./focus.js";
import { NewTabs } from "./new-tabs.js";
import { AgentWindows } from "./windows.js";

const FAREWELL_MS = 1000;
const STOP_MS = 3000;

/** `opened` by an agent, and closed after it; `lent` by the owner, and never closed; only `read`, and not even gated. */
export type Tenure = "opened" | "lent" | "read";

interface Attachment {
  page: Page;
  tenure: Tenure;
}

export class OwnBrowser extends Browser {
  readonly facts: BrowserFacts;
  readonly windows: AgentWindows;
  readonly #life = new Deadline();
  readonly #transport: DebuggerTransport;
  readonly #connection: Connection;
  readonly #backstop: Backstop;
  readonly #downloads: OwnDownloads;
  readonly #focus: Focus;
  readonly #attached = new Map<number, Attachment>();
  readonly #tabIds = new WeakMap<Page, number>();
  /** The tabs that agents opened, from before the debugger is attached. */
  readonly #opened = new Set<number>();

  constructor(
    readonly channel: Channel,
    { product }: Greeting,
  ) {
    super();
    this.facts = { pid: null, product, mode: "window" };
    this.windows = new AgentWindows(channel);
    this.#transport = new DebuggerTransport(
      channel,
      (targetId) => this.#closeTarget(targetId),
      (tabId) => this.#onDetach(tabId),
    );
    this.#connection = new Connection(this.#transport);
    this.#backstop = new Backstop(channel, (page) => this.tabIdOf(page));
    this.#downloads = new OwnDownloads(channel, (page, frameId) => this.#claimDownload(page, frameId));
    this.#focus = new Focus(channel);
    const newTabs = new NewTabs(channel, this.#backstop, this.#focus, {
      openerOf: (tabId) => (this.#attached.get(tabId)?.tenure === "read" ? undefined : this.pageOf(tabId)),
      claim: (tabId, opener) => this.#claimPopup(tabId, opener),
      take: (tabId, opener) => this.#takePopup(tabId, opener),
    });
    for (const stop of [
      ...newTabs.listen(),
      ...this.#focus.listen(),
      channel.on("downloads.onCreated", (item) => this.#downloads.created(item)),
      channel.on("downloads.onChanged", ({ id }) => this.#downloads.changed(id)),
      channel.on("debugger.onDetach", ({ tabId = -1 }, reason) => void this.#onDetach(tabId, reason)),
      channel.on("tabs.onRemoved", (tabId) => this.#end(tabId, "closed")),
      channel.on("windows.onRemoved", (windowId) => this.windows.removed(windowId)),
      channel.on("disconnected", () => this.#disconnected()),
    ])
      this.#life.onAbort(stop);
    this.#writeWill();
  }

  get running(): boolean {
    return !this.#life.aborted;
  }

  /** It is still known once the page has ended. */
  tabIdOf(page: Page): number | undefined {
    return this.#tabIds.get(page);
  }

  pageOf(tabId: number): Page | undefined {
    return this.#attached.get(tabId)?.page;
  }

  /** Whether an agent opened the tab. */
  isAgents(tabId: number): boolean {
    return this.#opened.has(tabId);
  }

  async openPage(host: PageHost): Promise<Page> {
    this.tabsCreated++;
    const tabId = await this.windows.openTab(host.taskId);
    this.#opened.add(tabId);
    this.#writeWill();
    this.#backstop.exempt(tabId).catch(ignore);
    return this.attachTab(tabId, host, "opened").catch(async (error: unknown) => {
      await this.channel.call("tabs.remove", tabId).catch(ignore);
      throw error;
    });
  }

  /** Clearing a tab would leave its blank pages in the owner's history. */
  reusePage(pooled: Page, host: PageHost): Promise<Page> {
    return this.openPage(host).finally(() => pooled.close());
  }

  /** A page for a tab as it is. It can be used once it is `ready`. */
  async attachTab(tabId: number, host: PageHost, tenure: Tenure = "lent"): Promise<Page> {
    const { session, targetId } = await this.#attachDebugger(tabId, tenure);
    return this.#adopt(tabId, session, targetId, host, tenure);
  }

  /** Leaves the tab open, with nothing of ours at work in it. Its page ends as `detached`. */
  async detach(page: Page): Promise<void> {
    const tabId = this.tabIdOf(page);
    if (tabId === undefined || this.pageOf(tabId) !== page) return;
    const farewells = sessionsOf(page).map((session) => session.send(FAREWELL.method, FAREWELL.params));
    page.end("detached");
    await within(Promise.allSettled(farewells), FAREWELL_MS);
    if (this.pageOf(tabId) !== page) return;
    this.#end(tabId, "detached");
    const leaving = [this.channel.call("debugger.detach", { tabId }), this.#backstop.uncover(page)];
    await within(Promise.allSettled(leaving), STOP_MS);
  }

  async reconcile(): Promise<void> {
    const known = [...this.#attached.keys()];
    const open = new Set((await this.channel.call("tabs.query", {})).map(({ id }) => id));
    for (const tabId of known) if (!open.has(tabId)) this.#end(tabId, "closed");
  }

  /** The other tabs are the owner's, and never ours to clean up. */
  async untrackedTabs(): Promise<[]> {
    return [];
  }

  /** The browser itself goes on. */
  async stop(): Promise<void> {
    const leaving = [...this.#attached.values()].map(({ page }) => this.#closeTarget(page.targetId));
    await within(Promise.allSettled(leaving), STOP_MS);
  }

  async #attachDebugger(tabId: number, tenure: Tenure): Promise<{ session: Session; targetId: string }> {
    const { channel } = this;
    const [targets] = await Promise.all([
      channel.call("debugger.getTargets"),
      channel.call("debugger.attach", { tabId }, "1.3").catch((error: unknown) => {
        if (error instanceof Failure) throw error;
        const said = messageOf(error).replace(/\.$/, "");
        const next = said.includes("chrome-extension:")
          ? "Nothing was done. Ask the owner to close the other extension's frame there, such as a password manager's menu, or to turn that extension off for the site."
          : "Nothing was done. Use another tab, or ask the owner.";
        throw new Failure("unsupported", `the browser does not let tabwarden into that tab (${said}). ${next}`);
      }),
    ]);
    const targetId = targets.find((target) => target.tabId === tabId)?.id;
    if (!targetId) throw new Failure("not_found", "that tab has closed. Nothing was done.");
    return { session: this.#connection.session(this.#transport.announce(tabId, tenure !== "read")), targetId };
  }

  #adopt(tabId: number, session: Session, targetId: string, host: PageHost, tenure: Tenure): Page {
    const equip = equipper({ gate: this.gate, backstop: this.#backstop, downloads: this.#downloads });
    const prompts = tenure === "opened" ? "deny" : "deny at work";
    const page = this.adopt(
      session,
      targetId,
      host,
      tenure === "read" ? { prompts } : { equip, prompts, mayBeCutOff: true },
    );
    this.#attached.set(tabId, { page, tenure });
    this.#tabIds.set(page, tabId);
    if (tenure !== "read") page.dialogListeners.add(() => host.isOwners || this.#keepBehind(tabId).catch(ignore));
    return page;
  }

  async #keepBehind(tabId: number): Promise<void> {
    const attention = this.#focus.before();
    await this.#focus.restore(attention, await this.channel.call("tabs.get", tabId));
  }

  async #closeTarget(targetId: string): Promise<void> {
    const [tabId, attachment] = [...this.#attached].find(([, { page }]) => page.targetId === targetId) ?? [];
    if (tabId === undefined || !attachment) return;
    if (attachment.tenure !== "opened") return this.detach(attachment.page);
    // Unlike `tabs.remove`, this does not let the page ask whether to leave.
    await this.channel
      .call("debugger.sendCommand", { tabId }, "Target.closeTarget", { targetId })
      .catch(() => this.channel.call("tabs.remove", tabId));
  }

  async #claimPopup(tabId: number, { host }: Page): Promise<void> {
    this.#opened.add(tabId);
    this.#writeWill();
    const { windowId } = await this.channel.call("tabs.get", tabId);
    if (host.isOwners || windowId === this.windows.idOf(host.taskId)) return;
    // One that has a window of its own keeps it.
    const { type } = await this.channel.call("windows.get", windowId);
    if (type === "normal") await this.windows.moveIn(host.taskId, tabId).catch(ignore);
  }

  async #takePopup(tabId: number, opener: Page): Promise<Page | undefined> {
    const attached = await this.#attachDebugger(tabId, "opened").catch(ignore);
    const tab =
      attached &&
      opener.host.adoptPopup((host) => this.#adopt(tabId, attached.session, attached.targetId, host, "opened"));
    const popup = this.pageOf(tabId);
    if (!tab || !popup) {
      if (attached) this.refusePopup(opener);
      await this.channel.call("tabs.remove", tabId).catch(ignore);
      return undefined;
    }
    this.announcePopup(tab, popup, opener);
    return popup;
  }

  /** A popup that turns out to be a download closes, as it would have had its first request not been stopped. */
  #claimDownload(page: Page, frameId: string): Page {
    const claimant = this.downloaderOf(frameId) ?? page;
    if (claimant !== page && page.navigation.commits === 0) setImmediate(() => void page.close());
    return claimant;
  }

  async #onDetach(tabId: number, reason?: string): Promise<void> {
    const page = this.pageOf(tabId);
    if (!page) return;
    if (reason === "canceled_by_user") return this.#end(tabId, "dismissed");
    // The reason is the same when the tab goes on to a page that extensions may not touch.
    const isOpen = await this.channel.call("tabs.get", tabId).catch(ignore);
    if (this.pageOf(tabId) === page) this.#end(tabId, isOpen ? "out-of-reach" : "closed");
  }

  #end(tabId: number, how: PageEnd): void {
    const page = this.pageOf(tabId);
    this.#attached.delete(tabId);
    if (this.#opened.delete(tabId)) this.#writeWill();
    page?.end(how);
    if (page && this.running) void this.#backstop.uncover(page);
    this.#transport.forget(tabId);
  }

  #disconnected(): void {
    this.#life.abort(new Error("the extension has gone"));
    for (const tabId of [...this.#attached.keys()]) this.#end(tabId, "disconnected");
    this.#downloads.abandon();
    this.#connection.close();
  }

  #writeWill(): void {
    this.channel.call("relay.setWill", { close: [...this.#opened], farewell: FAREWELL }).catch(ignore);
  }
}
