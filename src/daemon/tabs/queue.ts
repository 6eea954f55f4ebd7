// The calls and popups that wait for a seat.

import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, count, quote } from "../../core/text.js";
import { isPrivateUrl } from "../../policy/sanitize.js";
import { hostOf } from "../../policy/urls.js";
import type { SavedRequest } from "../../store/open-tabs.js";
import type { Rules, Seat, Ticket } from "../../tabs/board.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { Tab } from "./tab.js";
import { describeWait, toGiveUp } from "./wait-reason.js";

interface Waiter {
  task: Task;
  /** Aborting it withdraws the ticket. */
  deadline: Deadline;
  call?: Call | undefined;
  popup?: Tab;
  /** A tab of the owner's that is being borrowed. */
  borrowed?: Tab;
  /** What it takes to make the request again after a restart, where that can be done. */
  saved?: SavedRequest | undefined;
  /** It has been considered, and has to wait. */
  waits: boolean;
  serve(tab: Tab): void;
}

const MAX_WAITING_POPUPS = 5;

export class TabQueue {
  readonly #waiters = new Map<Ticket, Waiter>();
  /** The calls that took a ticket and have not ended, for those that are to come after them. */
  readonly #underWay = new Map<string, Call>();

  constructor(readonly parts: Parts) {}

  /** A tab for a call, as soon as the rules give it one. */
  async acquire(call: Call, profile: string, deadline: Deadline): Promise<Tab> {
    const { task, intent } = call;
    const { url, priority = 0, after, passing = false } = intent;
    if (after !== undefined) this.#checkAfter(after);
    const urlWithheld = url !== undefined && (isPrivateUrl(url) || task.redactor.apply(url) !== url);
    const wish = {
      agent: task.agent,
      project: task.project,
      profile,
      priority,
      after,
      url: urlWithheld ? undefined : url,
      urlWithheld,
    };
    const resumable = call.root === call && (intent.need === "new tab" || url !== undefined);
    const earlier = call.resumes ?? (resumable ? this.parts.savedTabs.claim(wish) : undefined);
    const { id, since } = earlier ?? {
      id: this.parts.nextRequestId(),
      since: performance.timeOrigin + performance.now(),
    };
    this.#underWay.set(id, call);
    const ticket = {
      ...wish,
      id,
      since,
      passing,
      fresh: intent.fresh,
      holder: task.id,
      site: hostOf(url ?? intent.site ?? ""),
      popup: undefined,
      overtaken: 0,
    };
    return this.#wait(ticket, {
      task,
      deadline: new Deadline(deadline),
      call,
      saved: resumable ? { ...wish, id, since } : undefined,
    });
  }

  /** A tab for a page's popup, whose documents are held until it has a seat. `undefined` refuses the popup. */
  adoptPopup(opener: Tab): Tab | undefined {
    const { task, profile } = opener;
    const { tabs, leases } = this.parts;
    const isUnattended = !opener.takeover && (opener.free || task.life.aborted);
    const waiting = tabs.of(task).filter(({ seat }) => !seat).length;
    if (isUnattended || opener.closed || waiting >= MAX_WAITING_POPUPS) return undefined;
    const popup = Object.assign(new Tab(tabs.nextId(), task, profile, this.parts), { opener: opener.id });
    tabs.add(popup);
    for (const guest of this.parts.guests.all()) guest.notePopup(opener, popup);
    const ticket: Ticket = {
      ...this.#ticketFor(popup),
      // A takeover may begin or end while it waits.
      get popup() {
        return popup.takeover ? "owner's" : "agent's";
      },
    };
    popup.slot = this.#wait(ticket, { task, popup, deadline: new Deadline(popup.lease) }).then(
      () => {
        popup.slot = undefined;
      },
      () => leases.close(popup, "close"),
    );
    return popup;
  }

  /** A seat for a tab that is open already. */
  async seat(borrowed: Tab, deadline: Deadline, call: Call | undefined): Promise<void> {
    const { task } = borrowed;
    // No time counts as idle until the loan is committed.
    const ticket = { ...this.#ticketFor(borrowed), passing: true, fresh: true };
    await this.#wait(ticket, { task, borrowed, call, deadline: new Deadline(deadline) });
  }

  /** Seats a ticket, in place of a pooled tab if one is given. */
  serve(ticket: Ticket, rules: Rules, pooled: Tab | undefined): Seat {
    const { tabs } = this.parts;
    const waiter = this.#waiters.get(ticket);
    if (!waiter) throw new Error(`nobody waits with ${ticket.id}`);
    const { task, popup, borrowed, call, waits } = waiter;
    const tab = popup ?? borrowed ?? new Tab(pooled?.id ?? tabs.nextId(), task, ticket.profile, this.parts);
    tab.seat = tabs.board.serve(ticket, tab.id, rules);
    tab.pooledPage = pooled?.retire();
    tab.guard("takeover", tab.takeover !== undefined);
    tab.guard("borrowed", borrowed !== undefined);
    // The owner's popup may come after the end of its task, which would never release it.
    if (task.life.aborted) tabs.board.pass(tab.seat, undefined, rules.now);
    if (!popup) tabs.add(tab);
    if (call && !borrowed) tab.enter(call);
    if (popup && waits)
      task.tell(`note: the popup ${tab.id} has room now, and loads; pass tab: "${tab.id}" to work in it`);
    this.#waiters.delete(ticket);
    waiter.serve(tab);
    tabs.announce({ type: "open", project: task.project, tab });
    return tab.seat;
  }

  /** After the rules have had their turn: those who are left do wait, or are too many. */
  noteWaiting(): void {
    const { max_queue } = this.parts.config.lastGood.browser.tabs;
    for (const [ticket, waiter] of this.#waiters) {
      if (waiter.waits) continue;
      const ahead = [...this.#waiters.values()].filter(({ waits, task }) => waits && task.project === ticket.project);
      if (!waiter.popup && ahead.length >= max_queue) {
        const next = "Nothing was done. Release a tab with browser_tabs, or try again later.";
        waiter.deadline.abort(
          new Failure(
            "queue_full",
            `no tab is free, and ${count(ahead.length, "request")} already wait for one. ${next}`,
          ),
        );
        continue;
      }
      waiter.waits = true;
      waiter.popup?.page?.changed.notify();
    }
    for (const task of new Set([...this.#waiters.values()].map((waiter) => waiter.task))) task.holds.changed.notify();
  }

  /** What a popup's opener is told, once it is clear that the popup has to wait. */
  popupNotice(popup: Tab): string | undefined {
    const [ticket] = [...this.#waiters].find(([, waiter]) => waiter.popup === popup && waiter.waits) ?? [];
    return ticket && `is held, and waits as ${ticket.id} for ${describeWait(this.parts, ticket)}`;
  }

  callEnded(call: Call): void {
    for (const [id, other] of this.#underWay) if (other === call) this.#underWay.delete(id);
    if (this.#waiters.size > 0) setImmediate(() => this.parts.allocator.wake());
  }

  isOpen(request: string): boolean {
    const { tasks, ownerRequests, savedTabs } = this.parts;
    return (
      this.#underWay.has(request) ||
      [...this.#waiters.keys(), ...ownerRequests.list(), ...savedTabs.dormant()].some(({ id }) => id === request) ||
      tasks.all().some(({ requests }) => requests.isRunning(request))
    );
  }

  agentOf(ticket: Ticket): string {
    return this.#waiters.get(ticket)?.task.agent ?? "";
  }

  /** In the order in which they will be served. */
  waiting(
    project?: string,
  ): { ticket: Ticket; agent: string; popup: string | null; saved: SavedRequest | undefined }[] {
    return this.parts.tabs.board.tickets(project).map((ticket) => {
      const { popup, saved } = this.#waiters.get(ticket) ?? {};
      return { ticket, agent: this.agentOf(ticket), popup: popup?.id ?? null, saved };
    });
  }

  /** For a project that ends: its waiting calls end too, and can be resumed as after a restart. */
  shelve(project: string): void {
    for (const [{ id }, { task, saved, deadline }] of this.#waiters) {
      if (task.project !== project) continue;
      if (saved) this.parts.savedTabs.keep(saved);
      const next = saved
        ? `To take it up again later, call browser_wait_for {"id":"${id}"}.`
        : "Ask the owner before going on.";
      deadline.abort(
        new Failure("paused", `the project was ended while ${id} waited for a tab. Nothing was done. ${next}`),
      );
    }
  }

  async #wait(ticket: Ticket, who: Omit<Waiter, "serve" | "waits">): Promise<Tab> {
    const { tabs, allocator, savedTabs } = this.parts;
    const { task, deadline, call, popup } = who;
    deadline.throwIfAborted();
    const served = new Promise<Tab>((serve, refuse) => {
      this.#waiters.set(ticket, { ...who, serve, waits: false });
      tabs.board.enqueue(ticket);
      deadline.onAbort((reason) => {
        if (!this.#waiters.delete(ticket)) return;
        tabs.board.withdraw(ticket);
        savedTabs.saveSoon();
        allocator.wake();
        refuse(reason);
      });
    });
    savedTabs.saveSoon();
    allocator.wake();
    const isUrgent = (): boolean =>
      Boolean(this.#waiters.get(ticket)?.waits) && (popup !== undefined || toGiveUp(this.parts, ticket).length > 0);
    const hold = { id: ticket.id, text: () => describeWait(this.parts, ticket), isUrgent, call, tab: popup };
    return task.holds.during(hold, served).finally(() => deadline.dispose());
  }

  /** For a tab that is open already, and so wants no particular site. */
  #ticketFor({ task, profile }: Tab): Ticket {
    return {
      id: this.parts.nextRequestId(),
      project: task.project,
      profile,
      holder: task.id,
      site: "",
      priority: 0,
      after: undefined,
      since: performance.timeOrigin + performance.now(),
      passing: false,
      popup: undefined,
      overtaken: 0,
    };
  }

  #checkAfter(after: string): void {
    const number = Number(/^r(\d+)$/.exec(after)?.[1]);
    if (number >= 1 && number <= this.parts.counters.last("request")) return;
    throw new Failure(
      "bad_input",
      `there has been no request ${quote(clip(after, 20))}. Nothing was done. Pass the id from a pending answer as after.`,
    );
  }
}
