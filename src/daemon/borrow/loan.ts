import { Deadline } from "../../core/deadline.js";
import type { LoanEnding, LoanRecord } from "../../store/loans.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";

/** One of the owner's tabs, from its reservation until it is back. */
export class Loan {
  /** Aborted as its return begins. */
  readonly life = new Deadline();
  /** The borrowing, which a return has to wait out. */
  taking: Promise<unknown> = Promise.resolve();
  /** The borrowing has succeeded. */
  isCommitted: boolean;
  /** The return that is under way. */
  returning: Promise<LoanEnding> | undefined;
  /** What happened on its site, as it stood when the agent lost control. */
  site = "unknown: the daemon restarted during the loan";

  constructor(
    readonly record: LoanRecord,
    /** Absent for a loan from an earlier daemon. */
    readonly tab?: Tab,
  ) {
    this.isCommitted = !tab && record.stage !== "reserved";
    if (!tab) this.life.abort(new Error("the daemon has restarted"));
  }

  get isHeld(): boolean {
    return this.isCommitted && !this.life.aborted;
  }

  /** An agent's next task answers for what its last one could not return. */
  isFor({ agent, project }: Pick<Task, "agent" | "project">): boolean {
    return this.record.agent === agent && this.record.project === project;
  }
}
