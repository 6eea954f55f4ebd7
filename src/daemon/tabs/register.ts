// All agents' tabs: who holds which, and which one a call means.
import { Failure } from "../../core/errors.js";
import { clip, count, quote } from "../../core/text.js";
import type { PageEnd } from "../../page/page.js";
import { originOf, withoutPrivateParts } from "../../policy/urls.js";
import { type OpenTab, type OpenTabs, openTabsFile } from "../../store/open-tabs.js";
import type { VersionedFile } from "../../store/versioned.js";
import { Leases } from "../../tabs/leases.js";
import { RefIndex } from "../../tabs/ref-index.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { Losses, lossFailure } from "./losses.js";
import { Tab } from "./tab.js";

/** How a call names its tab. With none of these it means the agent's current one. */
export interface Address {
  tab?: string | undefined;
  index?: number | undefined;
  refs?: number[];
}

const MAX_UNTOLD = 200;

export function noTab(): Failure {
  return new Failure("not_found", "you have no tab. Nothing was done. Open a page with browser_navigate.");
}

export class TabRegister {
  readonly #tabs = new Map<string, Tab>();
  readonly #leases = new Leases<Task>();
  readonly #refs = new RefIndex();
  readonly #losses = new Losses();
  /** What earlier daemons had open, until each holder has been told. */
  #untold: OpenTab[];
  #saved = "";
  #stopping = false;

  readonly file: VersionedFile<OpenTabs>;

  constructor(readonly parts: Parts) {
    this.file = openTabsFile(parts.home);
    this.#untold = this.file.read()?.tabs.slice(-MAX_UNTOLD) ?? [];
  }

  all(): Tab[] {
    return [...this.#tabs.values()];
  }

  open(task: Task, profile: string): Tab {
    const tab = new Tab(`t${this.parts.counters.next("tab")}`, task, profile, this.parts);
    this.#leases.grant(tab.id, task);
    this.#tabs.set(tab.id, tab);
    return tab;
  }

  select(tab: Tab, callerProfile: string): void {
    this.#leases.select(tab.task, callerProfile, tab.id);
  }

  /** The id that a call means, or `undefined` if it means the current tab and there is none. */
  identify(task: Task, callerProfile: string, { tab, index, refs = [] }: Address): string | undefined {
    const named = tab
      ? tab.toLowerCase().replace(/^(?=\d)/, "t")
      : index === undefined
        ? undefined
        : this.#byIndex(task, index);
    const ids = new Set([...(named ? [named] : []), ...refs.map((ref) => this.#tabOfRef(ref))]);
    for (const id of ids) this.#refuseIfAnothers(task, id);
    if (ids.size > 1) {
      throw new Failure(
        "bad_input",
        `the call names more than one tab (${[...ids].join(", ")}); a ref belongs to the tab that gave it. Nothing was done.`,
      );
    }
    return [...ids][0] ?? this.#leases.currentOf(task, callerProfile);
  }

  /** The task's tab of that id. */
  held(task: Task, id: string, byRef = false): Tab {
    const tab = this.#tabs.get(id);
    if (tab) return tab;
    const loss = this.#losses.of(task, id);
    if (loss?.cause === "closed") this.#leases.moveOn(task, id, this.#leases.tabsOf(task).at(-1));
    if (loss) throw lossFailure(loss);
    if (byRef)
      throw new Failure(
        "stale_ref",
        `that ref is from ${id}, which has closed. Nothing was done. Use a ref from a new browser_snapshot.`,
      );
    throw new Failure(
      "not_found",
      `there is no tab ${quote(clip(id, 20))}. Nothing was done. See yours with browser_tabs list.`,
    );
  }

  /** The task's tab of that id, or a new one in its place if it was lost. */
  reopen(task: Task, id: string): Tab {
    const loss = this.#losses.of(task, id);
    if (!loss) return this.held(task, id);
    const tab = this.open(task, loss.profile);
    this.#leases.moveOn(task, id, tab.id);
    return tab;
  }

  async close(task: Task, id: string): Promise<void> {
    const tab = this.#losses.of(task, id) ? undefined : this.held(task, id);
    if (tab) this.#remove(tab);
    const others = this.#leases.tabsOf(task);
    this.#leases.moveOn(task, id, others.find((other) => other === tab?.opener) ?? others.at(-1));
    await tab?.close();
  }

  async closeAll(task: Task): Promise<string[]> {
    const ids = this.#leases.tabsOf(task);
    const closing = ids.map((id) => this.close(task, id));
    this.#leases.forget(task);
    this.#losses.forget(task);
    await Promise.all(closing);
    return ids;
  }

  /** A line a tab. Of other agents' tabs it shows only the origin, and only within the project. */
  list(task: Task, callerProfile: string): string[] {
    const current = this.#leases.currentOf(task, callerProfile);
    const own = this.all().filter((tab) => tab.task === task);
    const others = this.all().filter((tab) => tab.task !== task && tab.task.project === task.project);
    const marks = ({ id, profile, page }: Tab): string =>
      [
        id === current && "current",
        profile !== callerProfile && `profile=${profile}`,
        page?.dialog && "dialog",
        page?.unresponsive && "unresponsive",
      ]
        .map((mark) => (mark ? ` [${mark}]` : ""))
        .join("");
    return [
      ...(own.length > 0
        ? own.map((tab) => tab.heading + marks(tab))
        : ["you have no tabs; browser_navigate opens one"]),
      ...others.map((tab) => `${tab.id} ${originOf(tab.url) ?? "about:blank"} [leased to ${quote(tab.task.agent)}]`),
    ];
  }

  /** Tells a new task of the tabs that its agent had under the last daemon. */
  inherit(task: Task): void {
    const own = this.#untold.filter(({ agent, project }) => agent === task.agent && project === task.project);
    this.#untold = this.#untold.filter((tab) => !own.includes(tab));
    for (const tab of own) {
      this.#losses.add(task, tab, tab.stopped ? "daemon-stopped" : "daemon-died");
      this.#leases.select(task, tab.profile, tab.id);
    }
    if (own.length > 0) this.moved();
  }

  /** Records what is open for the next daemon, which the browsers' closing must not then erase. */
  shutDown(): void {
    this.#save(true);
    this.#stopping = true;
  }

  issueRef(tab: Tab): number {
    const ref = this.parts.counters.next("ref");
    this.#refs.add(ref, tab.id);
    return ref;
  }

  adoptPopup(opener: Tab): Tab | undefined {
    const { task, profile } = opener;
    if (task.life.aborted || this.#leases.tabsOf(task).length >= this.parts.config.lastGood.browser.tabs.max_total)
      return undefined;
    return Object.assign(this.open(task, profile), { opener: opener.id });
  }

  moved(): void {
    if (!this.#stopping) this.#save(false);
  }

  lost(tab: Tab, how: PageEnd): void {
    this.#remove(tab);
    // A popup that became a download closes before anyone has heard of it.
    if (how === "closed" && tab.opener && tab.page?.navigation.commits === 0) return;
    this.#losses.add(tab.task, tab, how);
    // A sign-in popup that closes itself hands back to the page that opened it.
    if (how === "closed" && tab.opener && this.#tabs.has(tab.opener)) this.#leases.moveOn(tab.task, tab.id, tab.opener);
  }

  #remove(tab: Tab): void {
    this.#tabs.delete(tab.id);
    this.#leases.release(tab.id);
    this.moved();
  }

  #save(stopped: boolean): void {
    const tabs = this.all().map(({ id, task, profile, url }) => ({
      id,
      profile,
      stopped,
      agent: task.agent,
      project: task.project,
      url: task.redactor.apply(withoutPrivateParts(url)),
    }));
    const state = { tabs: [...this.#untold, ...tabs] };
    if (JSON.stringify(state) === this.#saved) return;
    this.#saved = JSON.stringify(state);
    this.file.write(state);
  }

  #byIndex(task: Task, index: number): string {
    const own = this.#leases.tabsOf(task);
    const id = own[index];
    if (!id)
      throw new Failure(
        "not_found",
        `you have ${count(own.length, "tab")}, so none at index ${index}. Nothing was done. See them with browser_tabs list.`,
      );
    return id;
  }

  #tabOfRef(ref: number): string {
    const id = this.#refs.tabOf(ref);
    if (id) return id;
    const next = "Nothing was done. Use a ref from a new browser_snapshot.";
    if (ref > this.parts.counters.last("ref") || ref === 0)
      throw new Failure("not_found", `e${ref} was never given to an element. ${next}`);
    throw new Failure("stale_ref", `e${ref} is from a tab that is gone. ${next}`);
  }

  #refuseIfAnothers(task: Task, id: string): void {
    const holder = this.#leases.holderOf(id);
    if (!holder || holder === task) return;
    const who = holder.project === task.project ? `the agent ${quote(holder.agent)}` : "an agent of another project";
    // A subagent that forgets its name calls as its parent.
    const subagent = holder.project === task.project && holder.agent.startsWith(`${task.agent}/`);
    const hint = subagent ? ` If that is you, pass agent: ${quote(holder.agent.slice(task.agent.length + 1))}.` : "";
    throw new Failure(
      "tab_leased",
      `${id} is leased to ${who}. Nothing was done. Open a tab of your own with browser_tabs new.${hint}`,
    );
  }
}
