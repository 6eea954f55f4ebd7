import { randomBytes } from "node:crypto";
import { pushBounded } from "../core/bounded.js";
import { Deadline } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Grant } from "../owner/grants.js";
import type { Redactor } from "../policy/redact.js";
import type { ProjectFiles } from "../store/project-files.js";
import { Pager } from "../tools/pager.js";
import { Holds } from "./holds.js";
import { Requests } from "./requests.js";

/** One connection's agent, as its greeting named it. */
export interface Caller {
  readonly agent: string;
  readonly profile: string;
  readonly files: ProjectFiles;
  readonly lasting: boolean;
}

const MAX_TASKS = 1000;

/** One agent's piece of work. */
export class Task {
  readonly id = randomBytes(5).toString("hex");
  /** Aborted when the task ends, and with it each of its calls. */
  readonly life = new Deadline();
  readonly pager = new Pager();
  readonly requests: Requests;
  readonly holds = new Holds();
  /** What the owner has approved for this task. */
  readonly grants: Grant[] = [];
  readonly callers = new Set<Caller>();
  lasting = false;
  graceTimer: NodeJS.Timeout | undefined;
  #notices: string[] = [];

  constructor(
    readonly agent: string,
    readonly files: ProjectFiles,
    nextRequestId: () => string,
    readonly redactor: Redactor,
  ) {
    this.requests = new Requests(nextRequestId, this.redactor, this.holds.changed);
  }

  get project(): string {
    return this.files.project.root;
  }

  /** A line for the agent's next result. */
  tell(notice: string): void {
    pushBounded(this.#notices, notice, 25);
  }

  takeNotices(): string[] {
    return this.#notices.splice(0);
  }
}

export interface TaskHooks {
  nextRequestId(): string;
  newRedactor(): Redactor;
  graceMs(): number;
  started(task: Task): void;
  /** Returns the ids of the tabs that it closed. */
  ended(task: Task): Promise<string[]>;
}

export class Tasks {
  readonly #tasks = new Map<string, Task>();

  constructor(readonly hooks: TaskHooks) {}

  /** The task of a caller or of one of its subagents, begun if need be. */
  of(caller: Caller, subagent: string | undefined): Task {
    const agent = subagent === undefined || subagent === caller.agent ? caller.agent : `${caller.agent}/${subagent}`;
    const key = JSON.stringify([caller.files.project.root, agent]);
    let task = this.#tasks.get(key);
    if (!task) {
      if (this.#tasks.size >= MAX_TASKS)
        throw new Failure("queue_full", `${MAX_TASKS} tasks are open. Nothing was done. End some with browser_close.`);
      task = new Task(agent, caller.files, this.hooks.nextRequestId, this.hooks.newRedactor());
      this.#tasks.set(key, task);
      task.life.onAbort(() => this.#tasks.delete(key));
      this.hooks.started(task);
    }
    clearTimeout(task.graceTimer);
    task.callers.add(caller);
    task.lasting = caller.lasting;
    return task;
  }

  /** A named agent that reconnects keeps its tasks, though it has yet to call. */
  connected(caller: Caller): void {
    for (const task of this.#tasks.values()) {
      if (task.project !== caller.files.project.root || task.agent.split("/")[0] !== caller.agent) continue;
      clearTimeout(task.graceTimer);
      task.callers.add(caller);
    }
  }

  disconnected(caller: Caller): void {
    for (const task of this.#tasks.values()) {
      if (!task.callers.delete(caller) || task.callers.size > 0 || task.lasting) continue;
      task.graceTimer = setTimeout(() => void this.end(task), this.hooks.graceMs());
    }
  }

  end(task: Task): Promise<string[]> {
    clearTimeout(task.graceTimer);
    task.life.abort(
      new Failure(
        "not_found",
        "the task ended during this call. Input already sent may have taken effect. Your next call starts a new task.",
      ),
    );
    return this.hooks.ended(task);
  }
}
