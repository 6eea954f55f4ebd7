// What a home remembers for its agents, and a tool's view of it.
import { Failure } from "../core/errors.js";
import { clip } from "../core/text.js";
import { Facts } from "../flows/facts.js";
import { Journal } from "../flows/journal.js";
import { type PlaybookEntry, Playbooks, variableList } from "../flows/playbooks.js";
import { resumableUrl, type SavedRun, SavedRuns } from "../flows/saved-runs.js";
import { originOf } from "../policy/urls.js";
import type { Home } from "../store/home.js";
import { isSpare } from "../tabs/board.js";
import type { Knowledge, MemoryAccess, Progress } from "../tools/memory-access.js";
import type { Call } from "./call.js";
import type { Parts } from "./parts.js";
import { forbidden } from "./policy/site-asks.js";
import { checkpointLines, safeText } from "./tabs/checkpoints.js";
import type { Tab } from "./tabs/tab.js";
import type { Task } from "./tasks.js";

const MAX_MENTIONED = 5;
const MAX_CHECKPOINTS = 50;
const MAX_DONE = 500;

export class Memory {
  readonly facts: Facts;
  readonly playbooks: Playbooks;
  /** The playbooks as each task first found them, and those that it has been told of. */
  readonly #known = new WeakMap<Task, { edits: number; all: PlaybookEntry[]; told: Set<string> }>();

  constructor(home: Home) {
    this.facts = new Facts(home);
    this.playbooks = new Playbooks(home);
  }

  /** Tells a task, once, of the playbooks that start on the site that its tab has come to. */
  mentionPlaybooks({ task, url, call }: Tab): void {
    const site = originOf(url);
    // A replay needs no telling.
    if (!site || task.guest || (call && ("playbook" in call.root.input || "journal" in call.root.input))) return;
    const { edits } = this.playbooks;
    let known = this.#known.get(task);
    if (known?.edits !== edits) {
      known = { edits, all: this.#listOrNone(), told: known?.told ?? new Set() };
      this.#known.set(task, known);
    }
    const { all, told } = known;
    const fresh = all.filter((one) => one.site === site && !told.has(one.name));
    if (fresh.length === 0) return;
    for (const { name } of fresh) told.add(name);
    const named = fresh
      .slice(0, MAX_MENTIONED)
      .map(({ name, vars }) => (vars.length > 0 ? `${name} (vars: ${variableList(vars)})` : name));
    const rest = fresh.length > MAX_MENTIONED ? "; browser_memory lists more" : "";
    task.tell(
      `note: browser_run has ${fresh.length > 1 ? "playbooks" : "a playbook"} for this site: ${named.join(", ")}${rest}`,
    );
  }

  /** A folder that cannot be read is no reason for a navigation to fail. */
  #listOrNone(): PlaybookEntry[] {
    try {
      return this.playbooks.list();
    } catch {
      return [];
    }
  }
}

export function knowledge(parts: Parts, project: string, profile: string): Knowledge {
  return {
    facts: parts.memory.facts,
    secretNames: () => parts.secrets.list().map(({ name }) => name),
    admit(url) {
      const { verdict, rule } = parts.policies.of(project, profile).judge(url);
      if (verdict === "deny") throw forbidden(url, rule, "Nothing was done.");
    },
  };
}

function placeOf({ task: { redactor }, url }: Tab): string {
  return redactor.apply(resumableUrl(redactor.apply(url)));
}

function runOf({ task, caller }: Call, parts: Parts, progress: Progress, earlier: SavedRun | undefined): SavedRun {
  const safe = (texts: string[] | undefined): string[] | undefined =>
    texts?.flatMap((text) => safeText(task, text) ?? []);
  const current = parts.tabs.identify(task, caller.profile, {});
  const tabs = parts.tabs
    .of(task)
    .filter(({ url }) => originOf(url))
    .sort((a, b) => Number(a.id === current) - Number(b.id === current));
  // Those that nobody added to say only that a tab was once open.
  const noted = [...task.checkpoints.values()].filter(
    ({ trigger, findings, outcome }) => trigger === "asked" || findings || outcome,
  );
  const checkpoints = new Set([...(earlier?.checkpoints ?? []), ...noted.flatMap(checkpointLines)]);
  return {
    savedAt: new Date().toISOString(),
    agent: task.agent,
    goal: safeText(task, progress.goal) ?? (earlier?.goal || task.title) ?? "",
    done: [...new Set([...(earlier?.done ?? []), ...(safe(progress.done) ?? [])])].slice(-MAX_DONE),
    next: safe(progress.next) ?? earlier?.next ?? [],
    tabs: tabs.map((tab) => ({ url: placeOf(tab), profile: tab.profile })),
    checkpoints: [...checkpoints].slice(-MAX_CHECKPOINTS),
  };
}

export function memoryAccess(call: Call, parts: Parts): MemoryAccess {
  const { task, caller } = call;
  const { home, memory, tabs, allocator } = parts;
  const runs = new SavedRuns(home, task.project);
  return {
    ...knowledge(parts, task.project, caller.profile),
    playbooks: memory.playbooks,
    runs,
    journal(id) {
      const journal = new Journal(home, id);
      if (call.subagent === undefined && task.agent.startsWith("playbook-") && task.agent.endsWith(`-${journal.mark}`))
        return journal;
      throw new Failure("policy", 'only "tabwarden playbook run" runs rows. Nothing was done. Use browser_run.');
    },
    redact: (text) => task.redactor.apply(text),
    saveTask(name, progress) {
      const earlier = runs.find(name);
      const run = runOf(call, parts, progress, earlier);
      const isOwn = earlier?.agent === task.agent || task.title === clip(earlier?.goal ?? "", 200);
      if (earlier?.goal && earlier.goal !== run.goal && !isOwn) {
        const next = "Resume it first, or choose another name.";
        throw new Failure("ambiguous", `${name} is another agent's run, with another goal. Nothing was saved. ${next}`);
      }
      runs.write(name, run);
      return run;
    },
    openUrls: () => tabs.of(task).map(placeOf),
    room: () =>
      allocator.limitOf(task.project).effective -
      tabs.board.seats(task.project).filter((seat) => !isSpare(seat)).length,
  };
}
