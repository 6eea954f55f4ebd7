// The ways in which a lease ends or changes hands. Each leaves a checkpoint first.
import { OWN } from "../../browser/profiles.js";
import { Failure } from "../../core/errors.js";
import { quote } from "../../core/text.js";
import type { PageEnd } from "../../page/ending.js";
import { wasPosted } from "../../page/evidence.js";
import { isPrivateUrl } from "../../policy/sanitize.js";
import type { LoanEnding } from "../../store/loans.js";
import type { Guard } from "../../tabs/board.js";
import type { Ending, Notes } from "../../tools/tab-control.js";
import type { Parts } from "../parts.js";
import { checkMayReceive } from "../remote/confine.js";
import type { Task } from "../tasks.js";
import { checkpointLines } from "./checkpoints.js";
import type { Tab } from "./tab.js";

export interface Disposal {
  closed: string[];
  /** Released to the pool. */
  released: string[];
  /** Released, and protected. */
  kept: { id: string; protected: Guard[] }[];
  /** The owner's tabs, which are never closed or pooled. */
  returned: LoanEnding[];
}

/** What an agent's own `browser_close` may throw away. */
const OWN_TO_DISCARD: readonly Guard[] = ["unsaved", "auth"];

/** The checkpoint's trigger for each cause. */
const TAKING_BACK = { lapsed: "lapse", suspended: "suspend", unshared: "release" };

function guardsOf(tab: Tab): Guard[] {
  return [...(tab.seat?.guards ?? [])];
}

function isInOrder({ seat, page }: Tab): boolean {
  return Boolean(seat && page && !page.dialog && !page.unresponsive);
}

/** In the owner's browser a task's tabs go with it. */
function isFitForPool(tab: Tab): boolean {
  return isInOrder(tab) && tab.profile !== OWN;
}

/** Not the answer to a form, an address that may work only once, or what the owner was doing. */
function isSafeToReload({ page, url, takeover }: Tab): boolean {
  return Boolean(page && !takeover && url.startsWith("http") && !wasPosted(page) && !isPrivateUrl(url));
}

export class Leases {
  constructor(readonly parts: Parts) {}

  async close(tab: Tab, trigger: string, notes?: Notes): Promise<void> {
    if (tab.closed) return;
    if (tab.tenure !== "opened") return void (await this.#return([tab]));
    if (tab.page) this.parts.checkpoints.save(tab, trigger, notes);
    this.#moveOn(tab);
    this.parts.tabs.remove(tab);
    const closing = tab.close();
    this.parts.tabs.announce({ type: "close", project: tab.task.project, tab });
    await closing;
  }

  /** Gives a tab to the pool, where what protects it still does. One that is of no use there is closed. */
  async release(tab: Tab, notes?: Notes, discard = false): Promise<Disposal> {
    if (tab.tenure !== "opened") return { ...this.#disposalOf([]), returned: await this.#return([tab]) };
    return this.#dispose([tab], "release", notes, discard);
  }

  /** Takes a lease back from its holder, who is told with its next call. */
  takeBack(tab: Tab, cause: keyof typeof TAKING_BACK): void {
    this.#free(tab, TAKING_BACK[cause]);
    tab.task.losses.add(tab, cause);
  }

  returnIdle(tab: Tab): void {
    void this.#return([tab], "it was idle for lease_idle, and has gone back to the owner");
  }

  takeUp(tab: Tab, task: Task): void {
    this.#give(tab, task);
    this.parts.tabs.announce({ type: "handoff", project: task.project, tab });
  }

  handOff(tab: Tab, to: Task, notes: Notes): void {
    const from = tab.task;
    if (tab.tenure !== "opened")
      throw new Failure(
        "policy",
        `the owner lent ${tab.id} to you alone. Nothing was done. Return it, and the other agent can borrow it.`,
      );
    checkMayReceive(to, tab);
    if (!tab.seat)
      throw new Failure("not_actionable", `${tab.id} still waits for room. Nothing was done. Release a tab first.`);
    const checkpoint = this.parts.checkpoints.save(tab, "handoff", notes, true);
    this.#moveOn(tab);
    tab.endLease("handed off");
    this.#give(tab, to);
    this.parts.checkpoints.remember(to, checkpoint);
    for (const profile of new Set([tab.profile, ...[...to.callers].map((caller) => caller.profile)]))
      if (!to.current.of(profile)) to.current.select(profile, tab.id);
    to.tell(`note: ${quote(from.agent)} has handed you ${tab.id}; pass tab: "${tab.id}" to work in it`);
    for (const line of checkpointLines(checkpoint)) to.tell(line);
    this.parts.tabs.announce({ type: "handoff", project: to.project, tab });
  }

  async endTask(task: Task, { discard = false, outcome }: Ending): Promise<Disposal> {
    const { tabs, checkpoints, loans } = this.parts;
    const open = loans.of(task);
    const returned = open.length > 0 ? await loans.endAll(open) : [];
    const disposal = await this.#dispose(tabs.of(task), "task end", { outcome }, discard && !task.guest);
    if (outcome) checkpoints.conclude(task, outcome);
    if (task.batch) tabs.announce({ type: "batch end", project: task.project });
    return { ...disposal, returned };
  }

  /** For a project that is paused or ended: releases every lease, and closes what nothing protects. */
  async suspend(project: string): Promise<Disposal> {
    const { tabs, reconciler, loans } = this.parts;
    const open = loans.all().filter(({ record }) => record.project === project);
    const returned = await loans.endAll(open, "the project was paused or ended, so it has gone back to the owner");
    const known = await reconciler.reconcile();
    if (known) await Promise.all(tabs.all(project).map((tab) => tab.examine()));
    const all = tabs.all(project);
    for (const tab of all) if (tab.seat && !tab.free) this.takeBack(tab, "suspended");
    const disposable = known ? all.filter((tab) => guardsOf(tab).length === 0) : [];
    await Promise.all(disposable.map((tab) => this.close(tab, "close")));
    return { ...this.#disposalOf(all), returned };
  }

  lost(tab: Tab, how: PageEnd): void {
    const { tabs, checkpoints } = this.parts;
    const { task, opener } = tab;
    const wasHeld = !tab.free;
    tabs.remove(tab);
    // A popup that waited for room gives up its place in the queue.
    if (!tab.seat) tab.endLease("closed");
    // A popup that became a download closes before anyone has heard of it.
    const unseen = how === "closed" && opener && tab.page?.navigation.commits === 0;
    if (!unseen) checkpoints.save(tab, how === "closed" ? "close" : "recovery");
    if (!unseen && wasHeld) task.losses.add(tab, how, (how === "crashed" || how === "cut-off") && isSafeToReload(tab));
    // A sign-in popup that closes itself hands back to the page that opened it.
    if (how === "closed" && tabs.of(task).some(({ id }) => id === opener)) task.current.moveOn(tab.id, opener);
    tabs.announce({ type: how === "closed" ? "close" : "lost", project: task.project, tab });
  }

  #return(tabs: readonly Tab[], why?: string): Promise<LoanEnding[]> {
    const { loans } = this.parts;
    return loans.endAll(
      loans.all().filter(({ tab }) => tab && tabs.includes(tab)),
      why,
    );
  }

  async #dispose(own: Tab[], trigger: string, notes: Notes | undefined, discard: boolean): Promise<Disposal> {
    const holders = new Map(own.map((tab) => [tab, tab.task]));
    const examined = own.map((tab) => isInOrder(tab) && tab.examine());
    const [known] = await Promise.all([this.parts.reconciler.reconcile(), ...examined]);
    const closing = own.map((tab) => {
      if (tab.closed || tab.free || tab.task !== holders.get(tab)) return undefined;
      const guards = guardsOf(tab);
      const closes =
        guards.length === 0 ? !isFitForPool(tab) : discard && guards.every((guard) => OWN_TO_DISCARD.includes(guard));
      if (closes && (known || !tab.seat)) return this.close(tab, "close", notes);
      this.#moveOn(tab);
      return this.#free(tab, trigger, notes);
    });
    const disposal = this.#disposalOf(own);
    await Promise.all(closing);
    return disposal;
  }

  #disposalOf(tabs: readonly Tab[]): Disposal {
    const open = tabs.filter(({ closed }) => !closed).map((tab) => ({ id: tab.id, protected: guardsOf(tab) }));
    return {
      closed: tabs.filter(({ closed }) => closed).map(({ id }) => id),
      released: open.filter((tab) => tab.protected.length === 0).map(({ id }) => id),
      kept: open.filter((tab) => tab.protected.length > 0),
      returned: [],
    };
  }

  #free(tab: Tab, trigger: string, notes?: Notes): void {
    const { tabs, checkpoints } = this.parts;
    checkpoints.save(tab, trigger, notes);
    tab.endLease("released");
    if (tab.seat) tabs.board.pass(tab.seat, undefined, Date.now());
    tabs.announce({ type: "release", project: tab.task.project, tab });
  }

  #give(tab: Tab, to: Task): void {
    to.redactor.inherit(tab.task.redactor);
    to.privateValues.inherit(tab.task.privateValues);
    tab.task = to;
    if (tab.seat) this.parts.tabs.board.pass(tab.seat, to.id, Date.now());
    this.parts.tabs.add(tab);
  }

  #moveOn(tab: Tab): void {
    if (tab.free) return;
    const others = this.parts.tabs.of(tab.task).filter((other) => other !== tab);
    tab.task.current.moveOn(tab.id, (others.find(({ id }) => id === tab.opener) ?? others.at(-1))?.id);
  }
}
