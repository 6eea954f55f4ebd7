// What a call gets that names one of the owner's tabs without holding it.
import { Failure } from "../../core/errors.js";
import { quote } from "../../core/text.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";

export function howToBorrow(id: string): string {
  return `ask for it with browser_tabs {"action":"borrow","tab":"${id}"}`;
}

export function notBorrowed(id: string, why = "you have not borrowed it"): Failure {
  return new Failure(
    "not_borrowed",
    `${id} is the owner's tab, and ${why}. Nothing was done. To work in it, ${howToBorrow(id)}.`,
  );
}

export function refuseIfReserved({ loans }: Parts, task: Task, id: string): void {
  const loan = loans.get(id);
  if (!loan || loan.isFor(task)) return;
  const { agent, project } = loan.record;
  const who = project === task.project ? `the agent ${quote(agent)}` : "an agent of another project";
  const has = loan.isHeld ? "has borrowed" : "has reserved";
  throw new Failure("tab_leased", `${who} ${has} the owner's tab ${id}. Nothing was done. Try again once it is back.`);
}

/** Whether the id is that of one of the owner's tabs that no agent holds. */
export function isOwners({ loans, candidates }: Parts, id: string): boolean {
  const loan = loans.get(id);
  return loan ? !loan.isHeld : candidates.get(id) !== undefined;
}
