// All agents' tabs, and which one a call means.
import { Failure } from "../../core/errors.js";
import { clip, count, quote } from "../../core/text.js";
import { originOf } from "../../policy/urls.js";
import { Board } from "../../tabs/board.js";
import { RefIndex } from "../../tabs/ref-index.js";
import { isOwners, notBorrowed, refuseIfReserved } from "../borrow/access.js";
import type { Parts } from "../parts.js";
import { refuseIfUnshared } from "../remote/confine.js";
import type { Task } from "../tasks.js";
import { lossFailure } from "./losses.js";
import type { Tab } from "./tab.js";

/** How a call names its tab. With none of these it means the agent's current one. */
export interface Address {
  tab?: string | undefined;
  index?: number | undefined;
  refs?: number[];
}

export interface TabEvent {
  type: "open" | "close" | "release" | "handoff" | "lost" | "overage" | "batch start" | "batch end";
  project: string;
  tab?: Tab;
}

export function noTab(): Failure {
  return new Failure("not_found", "you have no tab. Nothing was done. Open a page with browser_navigate.");
}

export function takenOver({ id, takeover }: Tab, done = "Nothing was done."): Failure {
  const wait = takeover?.isAwaited
    ? "Wait for your browser_ask_owner call"
    : "Call again once they have handed it back";
  return new Failure(
    "tab_leased",
    `the owner has taken over ${id}, and no agent can see or touch it until it is back. ${done} ${wait}, or open another tab with browser_tabs new.`,
  );
}

export class TabRegister {
  readonly board = new Board();
  /** Told after the fact, and not waited for. */
  readonly listeners = new Set<(event: TabEvent) => void>();
  readonly #tabs = new Map<string, Tab>();
  readonly #refs = new RefIndex();

  constructor(readonly parts: Parts) {}

  /** Agents' tabs, oldest grant first, popups that wait for room included. */
  all(project?: string): Tab[] {
    return [...this.#tabs.values()].filter(({ task }) => !task.isOwners && task.project === (project ?? task.project));
  }

  /** Those that the owner opened from the dashboard. */
  owners(): Tab[] {
    return [...this.#tabs.values()].filter(({ task }) => task.isOwners);
  }

  get(id: string): Tab | undefined {
    return this.#tabs.get(id);
  }

  of(task: Task): Tab[] {
    return this.all().filter((tab) => tab.task === task && !tab.free);
  }

  nextId(): string {
    return `t${this.parts.counters.next("tab")}`;
  }

  /** Enters a tab as its holder's newest. */
  add(tab: Tab): void {
    this.#tabs.delete(tab.id);
    this.#tabs.set(tab.id, tab);
    tab.task.losses.forget(tab.id);
    // A current tab that was lost must not come back as another page.
    tab.task.current.moveOn(tab.id, undefined);
  }

  remove(tab: Tab): void {
    if (this.#tabs.get(tab.id) === tab) this.#tabs.delete(tab.id);
    if (tab.seat) this.board.remove(tab.seat);
  }

  /** Whatever changed may have made room, and has to be written down. */
  announce(event: TabEvent): void {
    this.parts.savedTabs.saveSoon();
    this.parts.allocator.wake();
    event.tab?.refreshBar();
    for (const listener of this.listeners) listener(event);
  }

  refreshBars(): void {
    for (const tab of this.#tabs.values()) tab.refreshBar();
  }

  issueRef(tab: Tab): number {
    const ref = this.parts.counters.next("ref");
    this.#refs.add(ref, tab.id);
    return ref;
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
    return [...ids][0] ?? task.current.of(callerProfile);
  }

  /** The task's tab of that id. */
  held(task: Task, id: string, byRef = false): Tab {
    const tab = this.#tabs.get(id);
    if (isOwners(this.parts, id)) throw notBorrowed(id);
    if (tab?.takeover && tab.task.project === task.project) throw takenOver(tab);
    if (tab?.task === task && !tab.free) return tab;
    const loss = task.losses.of(id);
    if (loss?.cause === "closed") task.current.moveOn(id, this.of(task).at(-1)?.id);
    if (loss) throw lossFailure(loss);
    if (byRef)
      throw new Failure(
        "stale_ref",
        `that ref is from ${id}, which has ${tab ? "been released" : "closed"}. Nothing was done. Use a ref from a new browser_snapshot.`,
      );
    if (tab && mayTakeUp(task, tab))
      throw new Failure("not_found", `${id} has been released. Nothing was done. Take it up with browser_tabs select.`);
    throw new Failure(
      "not_found",
      `${tab ? "you hold" : "there is"} no tab ${quote(clip(id, 20))}. Nothing was done. See yours with browser_tabs list.`,
    );
  }

  /** A line a tab. Of other agents' tabs it shows only the origin, and only within the project. */
  list(task: Task, callerProfile: string): string[] {
    const own = this.of(task);
    const others = this.#shownTo(task).filter((tab) => !own.includes(tab));
    const brackets = (marks: unknown[]): string => marks.map((mark) => (mark ? ` [${mark}]` : "")).join("");
    const ownLine = ({ id, heading, profile, page, seat, takeover }: Tab): string =>
      heading +
      brackets([
        id === task.current.of(callerProfile) && "current",
        profile !== callerProfile && `profile=${profile}`,
        !takeover && page?.dialog && "dialog",
        page?.unresponsive && "unresponsive",
        !seat && "waits for room",
        seat?.guards.has("pinned") && "pinned",
        seat?.guards.has("borrowed") && "borrowed",
      ]);
    const otherLine = ({ id, url, free, seat, tenure, task: holder }: Tab): string =>
      `${id} ${tenure === "opened" ? (originOf(url) ?? "about:blank") : "(the owner's)"}${brackets(free ? ["released", ...(seat?.guards ?? [])] : [`leased to ${quote(holder.agent)}`])}`;
    const none = task.guest
      ? "you hold no tabs; pass a shared one that is released as tab, or ask its holder to hand it off"
      : "you have no tabs of your own; browser_navigate opens one";
    return [...(own.length > 0 ? own.map(ownLine) : [none]), ...others.map(otherLine)];
  }

  #shownTo({ project, remote }: Task): Tab[] {
    if (remote) return remote.guest?.sharedTabs() ?? [];
    return this.all(project).filter((tab) => !tab.free || tab.seat?.guards.size);
  }

  #byIndex(task: Task, index: number): string {
    const own = this.of(task);
    const id = own[index]?.id;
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
    const tab = this.#tabs.get(id);
    refuseIfUnshared(task, id, tab);
    refuseIfReserved(this.parts, task, id);
    // One whose lease lapsed is told so, whoever has the tab now.
    if (!tab || tab.free || tab.task === task || task.losses.of(id)) return;
    const holder = tab.task;
    const next = task.guest ? "Ask for it with browser_team send." : "Open a tab of your own with browser_tabs new.";
    if (holder.isOwners) throw new Failure("tab_leased", `${id} is the owner's own. Nothing was done. ${next}`);
    const who = holder.project === task.project ? `the agent ${quote(holder.agent)}` : "an agent of another project";
    // A subagent that forgets its name calls as its parent.
    const subagent = holder.project === task.project && holder.agent.startsWith(`${task.agent}/`);
    const hint = subagent ? ` If that is you, pass agent: ${quote(holder.agent.slice(task.agent.length + 1))}.` : "";
    throw new Failure("tab_leased", `${id} is leased to ${who}. Nothing was done. ${next}${hint}`);
  }
}

/** A released tab can be had as it is by the agent that left it, and a protected one by any local one, once that task is over. */
export function mayTakeUp(task: Task, tab: Tab): boolean {
  const { free, task: last, seat, takeover } = tab;
  if (!free || takeover || last.project !== task.project) return false;
  if (task.remote) return task.guest ? task.guest.sees(tab) : last.remote === task.remote && last.agent === task.agent;
  return last.agent === task.agent || (last.life.aborted && Boolean(seat?.guards.size));
}
