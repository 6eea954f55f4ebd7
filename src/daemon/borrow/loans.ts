// The home's loans, and the one way in which each ends. A loan is on disk before its tab moves, and until it is back.
import { pushBounded } from "../../core/bounded.js";
import { Deadline, ignore, within } from "../../core/deadline.js";
import { Failure, messageOf } from "../../core/errors.js";
import { Lane } from "../../core/lane.js";
import { clip, tail } from "../../core/text.js";
import { type LoanEnding, type LoanRecord, loansFile } from "../../store/loans.js";
import type { Parts } from "../parts.js";
import { safeUrl } from "../tabs/checkpoints.js";
import type { Task } from "../tasks.js";
import { latestOfEach, siteAccount } from "./account.js";
import { auditReturn } from "./audit.js";
import { Loan } from "./loan.js";
import { despiteDragging, type Fate, putBack } from "./moving.js";
import { Own } from "./own.js";
import { watchOwner } from "./watch.js";

const MAX_ENDINGS = 200;
const STOP_MS = 8000;

type Agent = Pick<Task, "agent" | "project">;

export class Loans {
  /** A tab's place is counted among those that are away, so they move one at a time. */
  readonly moves = new Lane();
  readonly #file: ReturnType<typeof loansFile>;
  readonly #loans = new Map<string, Loan>();
  #endings: (LoanEnding & Agent)[] = [];
  /** For agents that had no task when their loan ended. */
  #untold: (Agent & { line: string })[] = [];

  constructor(readonly parts: Parts) {
    this.#file = loansFile(parts.home);
    for (const record of this.#file.read()?.loans ?? []) this.#loans.set(record.tab, new Loan(record));
    watchOwner(parts);
  }

  get(id: string): Loan | undefined {
    return this.#loans.get(id);
  }

  /** Latest first, which is the order in which they are returned. */
  all(): Loan[] {
    return [...this.#loans.values()].reverse();
  }

  of(agent: Agent): Loan[] {
    return this.all().filter((loan) => loan.isFor(agent));
  }

  others(loan: Loan): LoanRecord[] {
    return this.all().flatMap((other) => (other === loan ? [] : other.record));
  }

  /** How an agent's latest loans ended, oldest first. */
  endings({ agent, project }: Agent): LoanEnding[] {
    return latestOfEach(this.#endings.filter((one) => one.agent === agent && one.project === project));
  }

  add(loan: Loan): void {
    this.#loans.set(loan.record.tab, loan);
  }

  save(): void {
    this.parts.dashboard.refresh();
    this.#file.write({ loans: [...this.#loans.values()].map(({ record }) => record) });
  }

  /** Ends all control at once, and then puts the tab back. With `why`, the agent has not asked for it, and is told. */
  end(loan: Loan, why?: string): Promise<LoanEnding> {
    loan.returning ??= this.#end(loan, why).finally(() => {
      loan.returning = undefined;
    });
    return loan.returning;
  }

  /** The owner has ended it, so their yes for the whole task must not let the agent take the tab again unasked. */
  reclaim(loan: Loan, why: string): Promise<LoanEnding> {
    loan.tab?.task.revoke(({ kind }) => kind === "borrow");
    return this.end(loan, why);
  }

  /** The endings of those that had been borrowed, and not merely asked for. */
  async endAll(loans: readonly Loan[], why?: string): Promise<LoanEnding[]> {
    const endings = await Promise.all(loans.map((loan) => this.end(loan, why)));
    return endings.filter(({ state }, index) => loans[index]?.isCommitted || state === "unresolved");
  }

  /** Gives up on a tab that cannot be returned. */
  forget(loan: Loan): LoanEnding {
    const fate = `${loan.record.tab} was left where it is, at the owner's wish`;
    return this.#conclude(loan, { state: "left", fate }, "the owner gave it up");
  }

  /** The browser is connected again: what an earlier daemon or a failed return left goes back now. */
  async resume(): Promise<void> {
    const { candidates } = this.parts;
    const run = Own.of(this.parts)?.run;
    candidates.forget(({ browserRun }) => browserRun !== run);
    const left = this.all().filter(({ life }) => life.aborted);
    for (const { record } of left) if (record.browserRun === run) candidates.of(run, record.browserTab, record.tab);
    await Promise.all(left.map((loan) => loan.returning));
    const open = left.filter((loan) => this.get(loan.record.tab) === loan);
    await Promise.all(
      open.map((loan) => this.end(loan, loan.tab ? "the browser is connected again" : "the daemon restarted")),
    );
  }

  async shutDown(): Promise<void> {
    if (Own.of(this.parts)) await within(this.endAll(this.all(), "the daemon was stopped"), STOP_MS);
  }

  /** Tells a new task what its agent has missed. */
  inherit(task: Task): void {
    const isOwn = ({ agent, project }: Agent): boolean => agent === task.agent && project === task.project;
    const missed = this.#untold.filter(isOwn);
    this.#untold = this.#untold.filter((one) => !isOwn(one));
    for (const { line } of missed) task.tell(line);
    const waiting = this.of(task).map(({ record }) => record);
    for (const { tab } of waiting)
      task.tell(`note: the owner's tab ${tab} has yet to be returned: browser_tabs return`);
  }

  forgetAgents(isMeant: (one: Agent) => boolean): void {
    this.#untold = this.#untold.filter((one) => !isMeant(one));
    this.#endings = this.#endings.filter((one) => !isMeant(one));
  }

  async #end(loan: Loan, why: string | undefined): Promise<LoanEnding> {
    const { record } = loan;
    if (!loan.life.aborted) await this.#endControl(loan, why);
    const ending = this.#conclude(loan, await this.#putBack(loan), why);
    if (why && loan.isCommitted)
      this.#tell(record, `note: ${loan.tab ? "" : `${record.tab} is no longer yours: ${why}; `}${ending.fate}`);
    return ending;
  }

  async #endControl(loan: Loan, why: string | undefined): Promise<void> {
    const { tabs, checkpoints } = this.parts;
    const { tab, record, isHeld } = loan;
    const cause = why ?? "it was returned";
    loan.life.abort(new Failure("not_borrowed", `${record.tab} was not borrowed: ${cause}. See browser_tabs list.`));
    if (!tab) return;
    // What the owner does in a tab that they have taken over is no part of the agent's account.
    const { takeover } = tab;
    if (isHeld) {
      record.url = safeUrl(tab);
      checkpoints.save(tab, "return");
      if (why) tab.task.tell(`note: ${tab.id} is no longer yours: ${why}`);
      if (tab.call) tab.page?.stopLoading();
      const next = "Input already sent may have taken effect. See browser_tabs list.";
      tab.lease.abort(new Failure("not_borrowed", `${tab.id} is the owner's again: ${cause}. ${next}`));
    } else await loan.taking.catch(ignore);
    const page = tab.retire();
    const wasSeated = tabs.get(tab.id) === tab;
    tabs.remove(tab);
    if (wasSeated) tabs.announce({ type: "release", project: record.project, tab });
    if (isHeld) await tab.examine();
    loan.site = siteAccount(tab, takeover?.since);
    if (page) await this.parts.profiles.own?.detach(page).catch(ignore);
  }

  async #putBack(loan: Loan): Promise<Fate> {
    const { record } = loan;
    if (record.stage === "reserved")
      return { state: "returned", fate: `the request for ${record.tab} is withdrawn; it was never moved` };
    try {
      const own = await Own.within(this.parts);
      if (!own && record.stage === "in place")
        return { state: "returned", fate: `returned ${record.tab}, which had stayed in its place` };
      if (!own) throw new Error("the owner's browser is not connected");
      await this.#recognise(own, record);
      return await this.moves.run(new Deadline(), () =>
        despiteDragging(() => putBack(own, record, this.others(loan), () => this.#saveIfAble())),
      );
    } catch (error) {
      record.problem = tail(clip(messageOf(error), 200));
      return { state: "unresolved", fate: `${record.tab} is unresolved: it was not returned (${record.problem})` };
    }
  }

  /** An extension that was reloaded greets as a new run of the browser would. */
  async #recognise(own: Own, record: LoanRecord): Promise<void> {
    const { browserRun, browserTab, target, tab } = record;
    if (browserRun === own.run || !target || target !== (await own.targetOf(browserTab))) return;
    record.browserRun = own.run;
    this.parts.candidates.of(own.run, browserTab, tab);
  }

  #conclude(loan: Loan, fate: Fate, why: string | undefined): LoanEnding {
    const { tab, agent, task, url, project } = loan.record;
    const ending = { tab, agent, task, url, at: new Date().toISOString(), site: loan.site, ...fate };
    if (fate.state !== "unresolved") this.#loans.delete(tab);
    if (fate.state === "gone") this.parts.candidates.forget(({ id }) => id === tab);
    if (loan.isCommitted) pushBounded(this.#endings, { ...ending, project }, MAX_ENDINGS);
    if (loan.isCommitted || fate.state === "unresolved") auditReturn(this.parts, loan, ending, why);
    this.#saveIfAble();
    try {
      if (loan.isCommitted) this.parts.records.of(project).loans.append(ending);
    } catch (error) {
      console.error(error);
    }
    return ending;
  }

  /** A full disk must not keep a tab from its owner. */
  #saveIfAble(): void {
    try {
      this.save();
    } catch (error) {
      console.error(error);
    }
  }

  #tell({ agent, project }: LoanRecord, line: string): void {
    const task = this.parts.tasks.all().find((one) => one.agent === agent && one.project === project);
    if (task) task.tell(line);
    else pushBounded(this.#untold, { agent, project, line }, MAX_ENDINGS);
  }
}
