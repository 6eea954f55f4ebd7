// The home at a glance. It waits for nothing and asks no page, so it never slows an agent.
import { basename } from "node:path";
import { clip } from "../../core/text.js";
import type { AgentView, Overview, ProjectView, TabView } from "../../dashboard/views.js";
import { protectionsOf } from "../../tabs/board.js";
import { borrowedViews, unresolvedViews } from "../borrow/by-owner.js";
import { guestViews, invitationViews } from "../guests/owners-view.js";
import type { Parts } from "../parts.js";
import type { Project } from "../projects/project.js";
import { pendingAction } from "../tabs/checkpoints.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import { currentTitle } from "./titles.js";

const MAX_AGENTS = 100;
/** An agent that thinks between two calls is still at work. */
const WORKING_MS = 5000;

function tabView(tab: Tab): TabView {
  const { id, task, profile, seat, free, page, takeover } = tab;
  const shown = (text: string, length: number): string => clip(task.redactor.apply(text), length);
  const holder = free || task.isOwners ? undefined : task;
  const dialog = page?.dialog;
  return {
    id,
    project: task.project,
    profile,
    agent: holder?.agent ?? null,
    task: holder?.id ?? null,
    taskTitle: holder?.title ?? null,
    url: shown(page?.url ?? "about:blank", 4096),
    title: shown(page ? currentTitle(page) : "", 200),
    opener: tab.opener ?? null,
    protected: seat ? protectionsOf(seat) : [],
    isOwners: task.isOwners,
    waitsForSlot: tab.slot !== undefined,
    takenOver: takeover !== undefined,
    held: tab.presence.held,
    loading: page?.navigation.destination !== undefined,
    dialog: dialog
      ? {
          type: dialog.type,
          message: shown(dialog.message, 2000),
          defaultText: shown(dialog.defaultPrompt ?? "", 2000),
        }
      : null,
    pendingAction: pendingAction(tab),
    lastResult: tab.lastResult ?? null,
  };
}

export function stateOf(task: Task, { ownerRequests, tabs }: Parts): AgentView["state"] {
  if (ownerRequests.list().some(({ id }) => task.holds.has(id))) return "waits for you";
  if (tabs.board.tickets(task.project).some(({ holder }) => holder === task.id)) return "waits for a tab";
  const isBusy = tabs.of(task).some(({ calls }) => calls.size > 0);
  return isBusy || performance.now() - task.calledAt < WORKING_MS ? "working" : "idle";
}

function agentView(task: Task, parts: Parts): AgentView {
  const { id, agent, project, title = null } = task;
  const tabs = parts.tabs.of(task).map((tab) => tab.id);
  return { task: id, agent, project, title, tabs, paused: parts.pause.agents.has(task), state: stateOf(task, parts) };
}

/** A paused agent stays listed without a task, or nobody could resume it. */
function withPaused(listed: AgentView[], { pause }: Parts): AgentView[] {
  const missing = pause.agents.list.filter(
    ({ agent, project }) => !listed.some((one) => one.agent === agent && one.project === project),
  );
  return [
    ...listed,
    ...missing.map((one): AgentView => ({ ...one, title: null, tabs: [], paused: true, state: "idle" })),
  ];
}

function projectView({ root, state, monitor, parts }: Project): ProjectView {
  const { allocator, tabs, queue, savedTabs } = parts;
  const { branch, schedule, reason = null } = monitor.monitoring;
  const waiting = queue.waiting(root).map(({ ticket, agent }) => ({ ...ticket, agent, saved: false }));
  const saved = savedTabs.dormant(root).map((request) => ({ ...request, saved: true }));
  const check = monitor.lastCheck;
  const { blocker, nextAction } = monitor.standing();
  return {
    root,
    name: basename(root) || root,
    state,
    limit: allocator.limitOf(root).effective,
    used: tabs.board.seats(root).length,
    queue: [...waiting, ...saved].map(({ id, agent, priority, since, saved }) => ({
      id,
      agent,
      priority,
      since: new Date(since).toISOString(),
      saved,
    })),
    monitoring: { branch, active: schedule?.active ?? false, nextRun: schedule?.nextRun ?? null, reason },
    lastCheck: check ? { time: check.time, trigger: check.trigger } : null,
    blocker: blocker ? { text: blocker, nextAction } : null,
  };
}

export function overviewOf(parts: Parts): Overview {
  const { pause, reconciler, tabs, tasks, projects } = parts;
  const latest = new Set(
    tasks
      .all()
      .sort((a, b) => b.calledAt - a.calledAt)
      .slice(0, MAX_AGENTS),
  );
  return {
    paused: pause.isOn,
    inventoryKnown: reconciler.isComplete,
    // By id, since a tab that changes hands must not jump about.
    tabs: [...tabs.all(), ...tabs.owners()]
      .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }))
      .map(tabView),
    agents: withPaused(
      tasks
        .all()
        .filter((task) => latest.has(task))
        .map((task) => agentView(task, parts)),
      parts,
    ),
    projects: projects
      .all()
      .filter(({ state }) => state !== "idle")
      .map(projectView),
    borrowed: borrowedViews(parts),
    unresolved: unresolvedViews(parts),
    guests: guestViews(parts),
    invitations: invitationViews(parts),
  };
}
