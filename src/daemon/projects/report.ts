// A project's status and its report, as data and as lines. Each record was sanitized before it was stored.
import { clip, count, quote, tail } from "../../core/text.js";
import type { UnresolvedView } from "../../dashboard/views.js";
import type { ProjectIncidents } from "../../store/incidents.js";
import type { LoanEnding } from "../../store/loans.js";
import type { Checkpoint, OverageRecord } from "../../store/project-records.js";
import type { Check, Run } from "../../store/project-run.js";
import type { Monitoring } from "../../tabs/schedule.js";
import { latestOfEach, siteLine } from "../borrow/account.js";
import { unresolvedViews } from "../borrow/by-owner.js";
import { checkpointLines } from "../tabs/checkpoints.js";
import { type Inventory, inventoryOf } from "../tabs/inventory.js";
import type { Project } from "./project.js";

const CHECKS_IN_STATUS = 100;
const CHECKS_IN_REPORT = 1000;
const LINES_A_SECTION = 50;

export interface Status extends Inventory, Pick<Run, "root" | "startedAt" | "outcome"> {
  id: string;
  state: Project["state"];
  monitoring: Monitoring;
  checks: Check[];
  /** Present while a borrowed tab could not be returned. */
  unresolved?: UnresolvedView[];
}

export interface Report extends Status, ProjectIncidents {
  checkpoints: Checkpoint[];
  unfinished: Checkpoint[];
  urls: { url: string; state: string }[];
  overages: OverageRecord[];
  /** Each loan's `site` and `fate` say what happened there, and what became of the tab. */
  loans: LoanEnding[];
}

export function statusOf(project: Project, checks = CHECKS_IN_STATUS): Status {
  const { files, state, root, run, parts } = project;
  const unresolved = unresolvedViews(parts, root);
  return {
    id: files.id,
    state,
    root,
    startedAt: run?.startedAt ?? null,
    outcome: run?.outcome ?? null,
    monitoring: project.monitoring(),
    checks: files.checks.read().slice(-checks),
    ...inventoryOf(parts, root),
    ...(unresolved.length > 0 && { unresolved }),
  };
}

export function reportOf(project: Project): Report {
  const { root, parts } = project;
  return {
    ...statusOf(project, CHECKS_IN_REPORT),
    checkpoints: parts.checkpoints.list(root),
    unfinished: parts.checkpoints.unfinished(root),
    urls: parts.addresses.list(root),
    overages: parts.records.of(root).overages.read(),
    loans: latestOfEach(parts.records.of(root).loans.read()),
    ...parts.incidents.list(root),
  };
}

/** The one line that discloses the branch. */
export function monitoringLine(project: Project): string {
  const { schedule, reason } = project.monitoring();
  if (project.state !== "running") return `monitoring: none, as the project is ${project.state}`;
  if (!schedule?.active) return `monitoring: event-driven checks only; nothing runs on a timer (${reason})`;
  return `monitoring: scheduled every ${schedule.every} (${schedule.id}, ${schedule.timezone}); next run ${schedule.nextRun}`;
}

function checkLine({ time, trigger, tabCount, limit, conflicts, blocker, nextAction, ownerNeeded }: Check): string {
  const finding = blocker ? `blocked: ${tail(blocker)}; next: ${nextAction}` : "clear";
  return [`${time} ${trigger}: ${tabCount} of ${count(limit, "tab")}`, ...conflicts, finding]
    .concat(ownerNeeded ? ["the owner is needed"] : [])
    .join("; ");
}

function section<T>(title: string, items: readonly T[], line: (item: T) => string, most = LINES_A_SECTION): string[] {
  if (items.length === 0) return [];
  const shown = items.length > most ? `the last ${most} of ${items.length}; --json has more` : items.length;
  return ["", `${title} (${shown})`, ...items.slice(-most).map((item) => `  ${line(item)}`)];
}

/** The project, and what it holds at this moment. */
export function stateLines(
  project: Project,
  { id, root, state, outcome, limit, tabs, queue, unresolved = [] }: Status,
): string[] {
  return [
    `project ${id} ${tail(root)} is ${state}${outcome ? ` (${outcome})` : ""}`,
    monitoringLine(project),
    `${tabs.length} of ${count(limit.effective, "tab")} open, ${queue.length} queued`,
    ...section("tabs", tabs, (tab) => `${tab.id} ${tab.url} (${tab.protected.join(", ") || "in the pool"})`),
    ...section(
      "unresolved tasks",
      unresolved,
      (one) => `${one.task} of ${quote(one.agent)} has not returned ${one.tabs.map(({ tab }) => tab).join(", ")}`,
    ),
    ...section("queue", queue, (request) => `${request.id} of ${quote(request.agent)}, ${request.state}`),
  ];
}

export function statusLines(project: Project, status: Status): string[] {
  const blocked = status.checks.filter(({ blocker }) => blocker);
  return [
    ...stateLines(project, status),
    ...section("checks", status.checks, checkLine, 5),
    ...section("checks that found a blocker", blocked, checkLine, 5),
  ];
}

export function reportLines(project: Project, report: Report): string[] {
  const checkpointLine = (checkpoint: Checkpoint): string => checkpointLines(checkpoint).join(" ");
  return [
    ...stateLines(project, report),
    ...section("what happened on the sites of borrowed tabs", report.loans, siteLine),
    ...section(
      "what happened to borrowed tabs",
      report.loans,
      ({ at, agent, fate }) => `${at} ${quote(agent)}: ${fate}`,
    ),
    ...section("unfinished tabs", report.unfinished, checkpointLine),
    ...section("checkpoints", report.checkpoints, checkpointLine),
    ...section("URLs", report.urls, ({ state, url }) => `${state.padEnd(8)} ${clip(url, 300)}`),
    ...section("overages", report.overages, (one) => `${one.at} ${one.count} of ${one.limit}: ${one.reason}`),
    ...section("failures", report.failures, (one) => `${one.time} ${one.class} at ${one.url}: ${tail(one.evidence)}`),
    ...section(
      "CAPTCHAs",
      report.captchas,
      (one) => `${one.time} ${one.host}${one.route}: ${one.state}, ${count(one.attempts, "attempt")}; ${one.outcome}`,
    ),
    ...section("checks", report.checks, checkLine),
  ];
}
