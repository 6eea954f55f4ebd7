// Borrowing as a transaction: reserve, record, ask, get a seat, move, attach, commit. Any failure rolls it back.
import { OWN } from "../../browser/profiles.js";
import { type Deadline, ignore } from "../../core/deadline.js";
import { Failure, messageOf } from "../../core/errors.js";
import { clip, quote, tail } from "../../core/text.js";
import type { Grant } from "../../owner/grants.js";
import type { Page } from "../../page/page.js";
import { originOf } from "../../policy/urls.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Question } from "../policy/consent.js";
import { questionsFor, siteOf } from "../policy/site-asks.js";
import { safeUrl } from "../tabs/checkpoints.js";
import { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import { refuseIfReserved } from "./access.js";
import { unlessUnresolved } from "./account.js";
import { attachPage, explainCrash } from "./attaching.js";
import { auditBorrow } from "./audit.js";
import { type Candidate, isForbidden, isHidden, notShown, titleOf } from "./candidates.js";
import { Loan } from "./loan.js";
import { despiteDragging, placeOf } from "./moving.js";
import { answered, type BrowserTab, type Own } from "./own.js";

/** A page that keeps changing its site must not keep the owner answering. */
const MAX_ASKS = 3;

export interface Wish {
  task: Task;
  candidate: Candidate;
  inPlace: boolean;
  deadline: Deadline;
  /** Absent where the owner lends the tab unasked. */
  call?: Call;
}

function siteIn({ url = "" }: BrowserTab): string {
  return originOf(url) ?? "";
}

function questionFor({ task, candidate, inPlace }: Wish, found: BrowserTab): Question {
  const { url = "" } = found;
  const title = quote(titleOf(task, found));
  return {
    kind: "borrow",
    subject: siteIn(found),
    // The agent is told the origin and the action, and a remote one may know neither the site nor the title yet.
    origin: task.remote ? undefined : siteIn(found),
    action: `borrow the tab ${candidate.id}${task.remote ? "" : ` ${title}`}`,
    details: [
      ...(task.remote ? [`title: ${title}`] : []),
      `address: ${clip(safeUrl({ task, url }), 300)}`,
      inPlace ? "it stays where it is" : "it moves to the agent's window, and comes back to its place",
      `a yes also lets this task open ${siteOf(url)}, with your logins`,
      "a yes for the task lets it borrow your other tabs of that site too",
    ],
    scopes: ["once", "task"],
    rule: "Only their yes, with unattended: false in config.yaml, or their lending it from the side panel,",
  };
}

class Borrowing {
  readonly grants: Grant[] = [];

  constructor(
    readonly parts: Parts,
    readonly wish: Wish,
    readonly loan: Loan,
    readonly tab: Tab,
  ) {}

  async run(found: BrowserTab): Promise<void> {
    const { parts, wish, loan, tab } = this;
    parts.loans.save();
    const site = await this.#agree(found);
    const page = await wish.candidate.lane.run(loan.life, () => this.#take(site));
    for (const document of page.frames.documents()) document.ask("adoptInput").catch(ignore);
    await loan.life.race(tab.examine());
    page.life.throwIfAborted();
    loan.life.throwIfAborted();
    if (tab.seat) parts.tabs.board.pass(tab.seat, wish.task.id, Date.now());
    loan.isCommitted = true;
    parts.dashboard.refresh();
  }

  /** Resolves with the site that the owner has agreed to, once there is a seat and the tab still shows that site. */
  async #agree(first: BrowserTab): Promise<string> {
    const { parts, wish, loan, tab } = this;
    const { task, call } = wish;
    for (let found = first, asks = 1; ; asks++) {
      if (call) await parts.consent.obtain({ task, call, tab, deadline: loan.life }, questionFor(wish, found));
      if (!tab.seat) await parts.queue.seat(tab, loan.life, call);
      const site = siteIn(found);
      found = (await loan.life.race(lookAt(parts, wish))).tab;
      if (siteIn(found) === site) return site;
      if (!call || asks === MAX_ASKS) throw this.#movedOn();
    }
  }

  async #take(site: string): Promise<Page> {
    const { parts, wish, loan, tab } = this;
    const { own, tab: found } = await parts.loans.moves.run(loan.life, async () => {
      const seen = await lookAt(parts, wish);
      if (siteIn(seen.tab) !== site) throw this.#movedOn();
      await this.#move(seen.own, seen.tab);
      return seen;
    });
    loan.life.throwIfAborted();
    this.#allowSite(found.url ?? "");
    if (found.discarded) await own.call("tabs.update", found.id, { url: found.url });
    const page = await attachPage(own, wish.candidate, tab, loan.life);
    if (!found.discarded && originOf(page.url) !== site) throw this.#movedOn();
    return page;
  }

  async #move(own: Own, found: BrowserTab): Promise<void> {
    const { loans } = this.parts;
    const { record, life } = this.loan;
    record.place = await placeOf(own, found, loans.others(this.loan));
    record.target = await own.targetOf(found.id);
    const window = (await own.call("windows.getAll")).find(({ id }) => id === found.windowId);
    life.throwIfAborted();
    // The tab of a popup or an installed app cannot leave its window.
    record.stage = this.wish.inPlace || window?.type !== "normal" ? "in place" : "moving";
    loans.save();
    if (record.stage === "in place") return;
    const { windows } = own.browser;
    await despiteDragging(() => answered(windows.moveIn(record.task, found.id))).catch((error: unknown) => {
      if (error instanceof Failure) throw error;
      throw new Failure(
        "error",
        `the owner's browser would not move ${record.tab} (${tail(clip(messageOf(error), 200))}). It was not borrowed. Ask for it with "in_place":true.`,
      );
    });
    record.agentWindow = windows.idOf(record.task);
    record.stage = "moved";
    loans.save();
  }

  #allowSite(url: string): void {
    const { task, candidate } = this.wish;
    const questions = questionsFor(url, this.parts.policies.of(task.project, OWN).judge(url));
    const made = { id: `borrow of ${candidate.id}`, project: task.project, grantedAt: new Date().toISOString() };
    this.grants.push(...questions.map(({ kind, subject }) => ({ kind, subject, ...made })));
    task.grants.push(...this.grants);
  }

  #movedOn(): Failure {
    const { id } = this.tab;
    return new Failure(
      "not_actionable",
      `${id} went to another site meanwhile. It was not borrowed. Ask for it again.`,
    );
  }
}

/** The owner may lend a tab of a sensitive site, which no agent can see to ask for. */
async function lookAt(parts: Parts, { task, candidate, call }: Wish): ReturnType<Parts["candidates"]["look"]> {
  const seen = await parts.candidates.look(candidate);
  if ((call ? isHidden : isForbidden)(seen.tab, parts.policies.of(task.project, OWN))) throw notShown(candidate.id);
  return seen;
}

function refuseIfLent(parts: Parts, { task, candidate: { id } }: Wish): void {
  refuseIfReserved(parts, task, id);
  const loan = parts.loans.get(id);
  if (!loan) return;
  const state = loan.life.aborted ? "has yet to go back from its last loan" : "is being borrowed already";
  throw new Failure(
    "tab_leased",
    `${id} ${state}. Nothing was done. Wait for that, or end it with browser_tabs return.`,
  );
}

export async function borrow(parts: Parts, wish: Wish): Promise<Tab> {
  const { task, candidate, deadline } = wish;
  const { id, browserRun, browserTab } = candidate;
  refuseIfLent(parts, wish);
  const { own, tab: found } = await deadline.race(lookAt(parts, wish));
  const place = await deadline.race(placeOf(own, found, []));
  refuseIfLent(parts, wish);

  const tab = new Tab(id, task, OWN, parts, "lent");
  const holder = { tab: id, agent: task.agent, task: task.id, project: task.project };
  const url = safeUrl({ task, url: found.url ?? "" });
  const loan = new Loan({ ...holder, url, browserRun, browserTab, place, stage: "reserved" }, tab);
  const borrowing = new Borrowing(parts, wish, loan, tab);
  parts.loans.add(loan);
  loan.taking = borrowing.run(found);
  try {
    await deadline.race(loan.taking);
    auditBorrow(parts, loan, wish.call, "ok");
    return tab;
  } catch (error) {
    auditBorrow(parts, loan, wish.call, error instanceof Failure ? error.code : "error");
    const ending = await parts.loans.end(loan);
    task.revoke((grant) => borrowing.grants.includes(grant));
    unlessUnresolved([ending], [ending.fate]);
    throw explainCrash(error, id);
  }
}
