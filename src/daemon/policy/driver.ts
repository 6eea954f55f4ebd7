import type { Deadline } from "../../core/deadline.js";
import type { Failure } from "../../core/errors.js";
import type { Task } from "../tasks.js";

/** A guest who acts in an agent's tab. The rules are the tab's; the questions and the grants are the guest's own. */
export interface Driver {
  readonly task: Task;
  /** Aborted once they may no longer act there. */
  readonly life: Deadline;
  /** The line before a consequential action. */
  auditAhead(kind: string, origin: string | undefined, flush: boolean): void;
  /** The page that their input led to was not loaded. */
  refused(failure: Failure): void;
}
