// The audit lines of a loan. Many a loan begins or ends with no call that would leave one.
import { originOf } from "../../policy/urls.js";
import type { AuditEntry } from "../../store/audit.js";
import type { LoanEnding } from "../../store/loans.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Loan } from "./loan.js";

function subjectOf({ record: { agent, task, tab, url } }: Loan): Pick<AuditEntry, "agent" | "task" | "tab" | "origin"> {
  return { agent, task, tab, origin: originOf(url) };
}

/** Without a call, the owner has lent it unasked. */
export function auditBorrow({ audit }: Parts, loan: Loan, call: Call | undefined, outcome: string): void {
  const authority = call ? [...call.authorities].join(", ") || "none: refused" : "lent by the owner";
  audit.append({ ...subjectOf(loan), tool: "borrow", authority, outcome });
}

export function auditReturn({ audit }: Parts, loan: Loan, { state }: LoanEnding, why: string | undefined): void {
  const outcome = state === "returned" ? "ok" : state;
  audit.append({ ...subjectOf(loan), tool: "return", authority: why ?? "own task", outcome });
}
