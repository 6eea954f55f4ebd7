// What it takes to go on with a tab's work once the tab is gone, or another's.
import { setBounded } from "../../core/bounded.js";
import { clip, quote } from "../../core/text.js";
import { sanitizeText, sanitizeUrl } from "../../policy/sanitize.js";
import type { OpenTab } from "../../store/open-tabs.js";
import type { Checkpoint } from "../../store/project-records.js";
import type { Notes } from "../../tools/tab-control.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import type { Tab } from "./tab.js";

const MAX_NOTE = 4000;
const MAX_REMEMBERED = 50;
/** After these the page is gone. */
const CLOSING = new Set(["close", "idle", "cleanup", "reuse", "recovery"]);
const GOING_ON = new Set(["asked", "handoff", "takeover", "download"]);

/** Whatever is stored of a task's own words, or of a page's. */
export function safeText({ redactor }: Task, text: string | undefined): string | undefined {
  return text ? clip(sanitizeText(redactor.apply(text)), MAX_NOTE) : undefined;
}

export function safeUrl({ task, url }: Pick<Tab, "task" | "url">): string {
  return task.redactor.apply(sanitizeUrl(task.redactor.apply(url)));
}

export function pendingAction({ calls }: Tab): string | null {
  return [...calls].map(({ name }) => name).join(", ") || null;
}

function preconditionsOf(tab: Tab): string[] {
  return [
    `profile ${tab.profile}`,
    ...(tab.condition?.signIn.state === "signed_in" ? ["signed in"] : []),
    ...(tab.has("auth") ? ["a sign-in was under way"] : []),
    ...(tab.has("unsaved") ? ["it held unsaved input, which a checkpoint does not keep"] : []),
    ...(tab.has("download") ? ["a download was under way"] : []),
  ];
}

function checking(pending: string | null): string {
  return pending ? `; check whether ${pending} took effect before repeating it` : "";
}

function reopening(url: string, pending: string | null = null): string {
  return `open ${url} with browser_navigate${checking(pending)}`;
}

function borrowing({ id }: Tab): string {
  return `borrow ${id} again with browser_tabs`;
}

/** Opening its address again would lose what a tab that is still held has in it. */
function defaultAction(tab: Tab, trigger: string, pending: string | null): string {
  const url = safeUrl(tab);
  const lost = /[?#]./.test(tab.url.slice(url.length)) ? "; its query was not kept" : "";
  const again = tab.tenure === "lent" ? borrowing(tab) + checking(pending) : reopening(url, pending) + lost;
  return GOING_ON.has(trigger) ? `go on in ${tab.id} from a browser_snapshot; if it is gone, ${again}` : again;
}

export function checkpointLines({
  tab,
  at,
  trigger,
  url,
  findings,
  outcome,
  pending,
  nextAction,
}: Checkpoint): string[] {
  const parts = Object.entries({ findings, outcome, pending, next: nextAction }).flatMap(([name, text]) =>
    text ? [`${name} ${quote(clip(text, 1500))}`] : [],
  );
  return [`checkpoint: ${tab} ${url} at ${at} (${trigger}); ${parts.join("; ")}`];
}

export class Checkpoints {
  constructor(readonly parts: Parts) {}

  /** What an earlier checkpoint of the task noted is carried on. One with notes, or with `flush`, is on disk on return. */
  save(
    tab: Tab,
    trigger: string,
    notes: Notes = {},
    flush = Boolean(notes.note ?? notes.outcome ?? notes.next),
  ): Checkpoint {
    const { task } = tab;
    const last = task.checkpoints.get(tab.id);
    // A pooled tab keeps its id, and may come back to the same task for other work.
    const earlier = last?.trigger === "reuse" ? undefined : last;
    const url = safeUrl(tab);
    const pending = pendingAction(tab);
    const isOwnWord =
      earlier?.url === url && ![reopening(url), borrowing(tab)].some((words) => earlier.nextAction.includes(words));
    const carried = isOwnWord && !pending ? earlier.nextAction : undefined;
    const checkpoint: Checkpoint = {
      at: new Date().toISOString(),
      trigger,
      tab: tab.id,
      agent: task.agent,
      task: task.id,
      title: task.title ?? null,
      batch: task.batch ?? null,
      profile: tab.profile,
      url,
      findings: safeText(task, notes.note) ?? earlier?.findings ?? null,
      evidence: tab.lastResult ?? null,
      outcome: safeText(task, notes.outcome) ?? earlier?.outcome ?? null,
      pending,
      preconditions: preconditionsOf(tab),
      nextAction: safeText(task, notes.next) ?? carried ?? defaultAction(tab, trigger, pending),
    };
    this.remember(task, checkpoint);
    if (!task.isOwners) this.#append(task.project, checkpoint, flush);
    return checkpoint;
  }

  remember(task: Task, checkpoint: Checkpoint): void {
    setBounded(task.checkpoints, checkpoint.tab, checkpoint, MAX_REMEMBERED);
  }

  /** A task's outcome is that of each tab that it had, and that has none of its own. */
  conclude(task: Task, outcome: string): void {
    for (const [id, earlier] of task.checkpoints) {
      if (earlier.outcome !== null) continue;
      const checkpoint = { ...earlier, at: new Date().toISOString(), outcome: safeText(task, outcome) ?? null };
      task.checkpoints.set(id, checkpoint);
      this.#append(task.project, checkpoint, true);
    }
  }

  saveLost(tab: OpenTab): void {
    this.#append(tab.project, lostCheckpoint(tab), false);
  }

  /** Oldest first. With `only`, an agent's latest, which spares parsing megabytes of others. */
  list(project: string, only?: { agent: string; last: number }): Checkpoint[] {
    const { notedCheckpoints, automaticCheckpoints } = this.parts.records.of(project);
    const stored = [automaticCheckpoints, notedCheckpoints].flatMap((journal) =>
      only ? journal.latest("agent", only.agent, only.last) : journal.read(),
    );
    const lost = this.parts.savedTabs.lost(project).filter(({ agent }) => !only || agent === only.agent);
    return [...stored, ...lost.map(lostCheckpoint)].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }

  /** The last checkpoint of each tab that was closed, reused or lost with no outcome saved. */
  unfinished(project: string): Checkpoint[] {
    const finished = new Set<string>();
    const gone = new Map<string, Checkpoint>();
    for (const one of this.list(project)) {
      const key = `${one.task} ${one.tab}`;
      if (one.outcome !== null) finished.add(key);
      if (finished.has(key)) gone.delete(key);
      else if (CLOSING.has(one.trigger) && one.url !== "about:blank") gone.set(key, one);
      if (one.trigger === "reuse") finished.delete(key);
    }
    return [...gone.values()];
  }

  #append(project: string, checkpoint: Checkpoint, noted: boolean): void {
    const { notedCheckpoints, automaticCheckpoints } = this.parts.records.of(project);
    (noted ? notedCheckpoints : automaticCheckpoints).append(checkpoint, noted);
  }
}

/** For a tab that went with its daemon, from its last entry in the inventory. */
function lostCheckpoint({ id, agent, profile, url, entry = {} }: OpenTab): Checkpoint {
  const text = (key: string): string | null => (typeof entry[key] === "string" ? entry[key] : null);
  const pending = text("pendingAction");
  return {
    at: text("lastActiveAt") ?? new Date(0).toISOString(),
    trigger: "recovery",
    tab: id,
    agent,
    task: text("task") ?? "",
    title: text("title"),
    batch: text("batch"),
    profile,
    url,
    findings: null,
    evidence: text("lastResult"),
    outcome: null,
    pending,
    preconditions: [`profile ${profile}`],
    nextAction: reopening(url, pending),
  };
}
