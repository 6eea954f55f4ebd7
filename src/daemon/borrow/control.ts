// What `browser_tabs` does with the owner's tabs.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { isOwners, notBorrowed } from "./access.js";
import { siteLine, unlessUnresolved } from "./account.js";
import { borrow } from "./borrowing.js";
import type { Loan } from "./loan.js";

export async function borrowFor(
  call: Call,
  parts: Parts,
  deadline: Deadline,
  named: string,
  inPlace: boolean,
): Promise<{ id: string; line: string }> {
  const { task, caller } = call;
  const id = parts.tabs.identify(task, caller.profile, { tab: named }) ?? named;
  if (!parts.loans.get(id)?.isHeld) {
    const candidate = isOwners(parts, id) && parts.candidates.get(id);
    if (!candidate)
      throw new Failure(
        "not_found",
        `${quote(clip(id, 20))} is not one of the owner's tabs. Nothing was done. browser_tabs list shows them while their browser is connected.`,
      );
    await borrow(parts, { task, candidate, inPlace, deadline, call });
  }
  call.tab = parts.tabs.held(task, id);
  task.current.select(caller.profile, id);
  const where = parts.loans.get(id)?.record.stage === "moved" ? "into your window" : "in place";
  return { id, line: `borrowed ${id} ${where}; it is your current tab. Give it back with browser_tabs return.` };
}

export async function giveBack({ task }: Call, { loans, tabs }: Parts, loan: Loan): Promise<string[]> {
  const id = loan.record.tab;
  // With no other tab it stays the current one, so that a stray call learns why it is refused.
  const next = tabs.of(task).findLast((other) => other.id !== id);
  if (next) task.current.moveOn(id, next.id);
  const ending = await loans.end(loan);
  return unlessUnresolved([ending], [ending.fate, ...(loan.isCommitted ? [siteLine(ending)] : [])]);
}

/** With no tab named: the current one if it is borrowed, or else the agent's latest loan. */
export async function returnFor(
  call: Call,
  parts: Parts,
  named: string | undefined,
  index: number | undefined,
): Promise<string[]> {
  const { task, caller } = call;
  const { loans, tabs } = parts;
  const meant = tabs.identify(task, caller.profile, { tab: named, index });
  const isNamed = named !== undefined || index !== undefined;
  const loan = loans.get(meant ?? "") ?? (isNamed ? undefined : loans.of(task)[0]);
  if (loan) return giveBack(call, parts, loan);
  const ending = loans.endings(task).findLast(({ tab }) => !isNamed || tab === meant);
  if (ending) return [`that loan has ended already: ${ending.fate}`, siteLine(ending)];
  if (meant && isOwners(parts, meant)) throw notBorrowed(meant);
  throw new Failure(
    "not_borrowed",
    `you have not borrowed ${isNamed ? quote(clip(meant ?? "", 20)) : "a tab"}. Nothing was done. Give up a tab of your own with browser_tabs release.`,
  );
}
