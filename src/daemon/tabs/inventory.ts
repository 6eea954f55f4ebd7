// The inventory as the owner and the reports see it. Nothing in it is private.

import type { OverageRecord } from "../../store/project-records.js";
import { protectionsOf } from "../../tabs/board.js";
import type { UrlState } from "../../tabs/url-states.js";
import type { Parts } from "../parts.js";
import { pendingAction, safeUrl } from "./checkpoints.js";
import type { Tab } from "./tab.js";

const MAX_OVERAGES = 20;

export interface TabEntry {
  id: string;
  agent: string | null;
  lastAgent: string;
  lease: "held" | "free";
  project: string;
  profile: string;
  task: string;
  title: string | null;
  batch: string | null;
  url: string;
  urlState: UrlState | null;
  protected: string[];
  pinned: boolean;
  download: "none" | "in_progress";
  lastResult: string | null;
  pendingAction: string | null;
  checkpointAt: string | null;
  lastActiveAt: string;
  idleForMs: number;
}

export interface QueueEntry {
  id: string;
  agent: string;
  project: string;
  priority: number;
  after: string | null;
  since: string;
  popup: string | null;
  /** A `saved` one waits for its agent to come back for it. */
  state: "waiting" | "saved";
}

export interface Inventory {
  limit: { default: number; override: number | null; effective: number };
  inventory: "known" | "unknown";
  /** The remote profiles that make it unknown, if any do. */
  unreachable?: string[];
  tabs: TabEntry[];
  queue: QueueEntry[];
  /** Tabs that went with an earlier daemon, until their agents have been told. */
  lost: object[];
  /** The latest times that the project went over its limit. */
  overages: OverageRecord[];
}

export function entryOf(tab: Tab): TabEntry {
  const { id, task, profile, seat, free, parts } = tab;
  const lastActiveAt = seat?.lastActiveAt ?? Date.now();
  return {
    id,
    agent: free ? null : task.agent,
    lastAgent: task.agent,
    lease: free ? "free" : "held",
    project: task.project,
    profile,
    task: task.id,
    title: task.title ?? null,
    batch: task.batch ?? null,
    url: safeUrl(tab),
    urlState: parts.addresses.stateOf(task.project, tab.url) ?? (tab.url.startsWith("http") ? "opened" : null),
    protected: seat ? protectionsOf(seat) : [],
    pinned: tab.has("pinned"),
    download: tab.has("download") ? "in_progress" : "none",
    lastResult: tab.lastResult ?? null,
    pendingAction: pendingAction(tab),
    checkpointAt: task.checkpoints.get(id)?.at ?? null,
    lastActiveAt: new Date(lastActiveAt).toISOString(),
    idleForMs: tab.calls.size > 0 ? 0 : Math.max(0, Date.now() - lastActiveAt),
  };
}

/** As it is known at this moment. With `all`, of the whole home; the limit is the project's in either case. */
export function inventoryOf(parts: Parts, project: string, all = false): Inventory {
  const { tabs, queue, savedTabs, allocator, reconciler } = parts;
  const unreachable = parts.profiles.unknown();
  const scope = all ? undefined : project;
  const waiting = queue
    .waiting(scope)
    .map(({ ticket, agent, popup }) => ({ ...ticket, agent, popup, state: "waiting" as const }));
  const saved = savedTabs.dormant(scope).map((request) => ({ ...request, popup: null, state: "saved" as const }));
  return {
    limit: allocator.limitOf(project),
    inventory: reconciler.isComplete ? "known" : "unknown",
    ...(unreachable.length > 0 && { unreachable }),
    tabs: tabs
      .all(scope)
      .filter(({ seat }) => seat)
      .map(entryOf),
    queue: [...waiting, ...saved].map(({ id, agent, project, priority, after, since, popup, state }) => ({
      id,
      agent,
      project,
      priority,
      after: after ?? null,
      since: new Date(since).toISOString(),
      popup,
      state,
    })),
    overages: parts.records.of(project).overages.read().slice(-MAX_OVERAGES),
    lost: savedTabs.lost(scope).map(({ entry, stopped: _, ...tab }) => ({ ...entry, ...tab })),
  };
}

/** Reconciles, and looks at each page for what protects it. Returns whether the inventory is known. */
export async function refreshInventory({ reconciler, tabs }: Parts, project: string | undefined): Promise<boolean> {
  if (!(await reconciler.reconcile())) return false;
  await Promise.all(tabs.all(project).map((tab) => tab.seat && tab.examine()));
  return true;
}
