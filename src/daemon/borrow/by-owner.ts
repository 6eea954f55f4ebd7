// What the owner does about loans, and what they are shown of them.

import * as z from "zod";
import { OWN } from "../../browser/profiles.js";
import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Handlers } from "../../dashboard/viewer.js";
import type { BorrowedView, UnresolvedView } from "../../dashboard/views.js";
import type { CommandOutcome } from "../../wire/messages.js";
import { audited } from "../audit.js";
import { type Command, defineCommand } from "../commands/define.js";
import type { Parts } from "../parts.js";
import { safeUrl } from "../tabs/checkpoints.js";
import { borrow } from "./borrowing.js";
import { isForbidden } from "./candidates.js";
import type { Loan } from "./loan.js";
import { Own } from "./own.js";

const LEND_MS = 15_000;

export async function takeBack({ loans }: Parts, loan: Loan): Promise<CommandOutcome> {
  const { tab, state, fate } = await loans.reclaim(loan, "the owner took it back");
  if (state !== "unresolved") return { json: { tab, state, fate }, lines: [fate] };
  throw new Failure(
    "unresolved",
    `${fate}. No agent controls it. Open that browser and try again, or move the tab yourself and run tabwarden take-back ${tab} --forget.`,
  );
}

export const takeBackCommand: Command = defineCommand({
  name: "take-back",
  // Like a pause it only takes away from agents, so it is never to wait for a key.
  owners: ({ forget }) => forget,
  audited: true,
  input: z.object({ tab: z.string().trim().toLowerCase(), forget: z.boolean().default(false) }),
  run({ tab, forget }, { parts }) {
    const loan = parts.loans.get(tab);
    if (!loan)
      throw new Failure(
        "not_found",
        `${quote(clip(tab, 20))} is not borrowed. Nothing was changed. See tabwarden status.`,
      );
    if (!forget || !loan.life.aborted || loan.returning) return takeBack(parts, loan);
    const { state, fate } = parts.loans.forget(loan);
    return { json: { tab, state, fate }, lines: [fate] };
  },
});

async function lend(parts: Parts, browserTab: number, taskId: string, inPlace: boolean): Promise<{ tab: string }> {
  const task = parts.tasks.all().find(({ id }) => id === taskId);
  if (!task) throw new Failure("not_found", "that agent's task has ended. Nothing was lent. Choose another agent.");
  if (task.guest)
    throw new Failure("policy", "a guest's agent works in shared tabs alone. Nothing was lent. Choose another agent.");
  parts.pause.check(task);
  const own = Own.of(parts);
  const found = own && (await own.tab(browserTab));
  if (!own || !found)
    throw new Failure("not_found", "that tab has closed, or its browser is not connected. Nothing was lent.");
  if (!own.isOwners(found))
    throw new Failure("tab_leased", "an agent has that tab already. Nothing was lent. Choose one of your own.");
  if (isForbidden(found, parts.policies.of(task.project, OWN)))
    throw new Failure("policy", "that tab shows no web page, or one that your rules deny to agents. Nothing was lent.");
  const late = (): Failure =>
    new Failure(
      "timeout",
      "the tab was not lent in time. If the project is at its tab limit, raise that or close a tab.",
    );
  const deadline = new Deadline(task.life).abortAfter(LEND_MS, late);
  const candidate = parts.candidates.of(own.run, browserTab);
  const tab = await borrow(parts, { task, candidate, inPlace, deadline }).finally(() => deadline.dispose());
  // A call that is on its way must not land in another tab than its agent meant.
  for (const { profile } of task.callers)
    if (!parts.tabs.get(task.current.of(profile) ?? "")) task.current.select(profile, tab.id);
  task.tell(
    `note: the owner has lent you their tab ${tab.id} (${clip(safeUrl(tab), 200)}); pass tab: "${tab.id}" to work in it, and give it back with browser_tabs return`,
  );
  return { tab: tab.id };
}

export function lendHandler(parts: Parts): Handlers["tab.lend"] {
  return ({ browserTab, task, inPlace }) =>
    audited(parts, "lend", { task }, () => lend(parts, browserTab, task, inPlace));
}

export function borrowedViews({ loans }: Parts): BorrowedView[] {
  return loans
    .all()
    .filter(({ isHeld }) => isHeld)
    .reverse()
    .map(({ record: { tab: id, agent, task, project, url, browserTab, stage }, tab }) => ({
      tab: id,
      browserTab,
      agent,
      task,
      project,
      url: tab ? safeUrl(tab) : url,
      title: clip(tab?.task.redactor.apply(tab.page?.title ?? "") ?? "", 200),
      inPlace: stage === "in place",
    }));
}

/** Those whose return has failed, and those of an earlier daemon, which wait for the browser. */
export function unresolvedViews({ loans }: Parts, scope?: string): UnresolvedView[] {
  const tasks = new Map<string, UnresolvedView>();
  for (const { record, tab: live } of loans.all()) {
    const { task, agent, project, tab, url } = record;
    const problem = record.problem ?? (live ? undefined : "the daemon restarted, and the browser has yet to connect");
    if (problem === undefined || project !== (scope ?? project)) continue;
    const view = tasks.get(task) ?? { task, agent, project, state: "unresolved", tabs: [] };
    view.tabs.push({ tab, url, problem });
    tasks.set(task, view);
  }
  return [...tasks.values()];
}
