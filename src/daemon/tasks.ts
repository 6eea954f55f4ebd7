import { randomBytes } from "node:crypto";
import { pushBounded } from "../core/bounded.js";
import { Deadline } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { Lane } from "../core/lane.js";
import { foldName } from "../core/names.js";
import { clip, quote } from "../core/text.js";
import type { Grant } from "../owner/grants.js";
import type { Redactor } from "../policy/redact.js";
import type { ProjectFiles } from "../store/project-files.js";
import type { Checkpoint } from "../store/project-records.js";
import { CurrentTabs } from "../tabs/current-tabs.js";
import { Pager } from "../tools/pager.js";
import type { Ending } from "../tools/tab-control.js";
import type { Guest } from "./guests/guest.js";
import { Holds } from "./holds.js";
import { Requests } from "./requests.js";
import type { Disposal } from "./tabs/leases.js";
import { Losses } from "./tabs/losses.js";
import { PrivateValues } from "./timeline/private-values.js";

/** One connection's agent, as its greeting named it. */
export interface Caller {
  readonly agent: string;
  readonly profile: string;
  readonly files: ProjectFiles;
  readonly lasting: boolean;
  /** It came over the network, with a key. */
  readonly remote?: Remote;
}

export interface Remote {
  /** Tells it from whoever had its name before, or claims it on this machine. */
  readonly id: string;
  /** When its key was made. Older records under its name are another's. */
  readonly since: string;
  /** The guest whose own agent it is. */
  readonly guest?: Guest;
}

const MAX_TASKS = 1000;
/** So that one key's subagents cannot push out other agents' tasks. */
const MAX_TASKS_A_KEY = 50;

/** One agent's piece of work. */
export class Task {
  readonly id = randomBytes(5).toString("hex");
  /** Aborted when the task ends, and with it each of its calls. */
  readonly life = new Deadline();
  readonly pager = new Pager();
  readonly requests: Requests;
  readonly holds = new Holds();
  readonly privateValues = new PrivateValues();
  /** What the owner has approved for this task. */
  readonly grants: Grant[] = [];
  readonly callers = new Set<Caller>();
  readonly current = new CurrentTabs();
  readonly losses = new Losses((notice) => this.tell(notice));
  /** The calls that wait for it to have a current tab. */
  readonly firstTab = new Lane();
  /** The last checkpoint of each tab that it has had. */
  readonly checkpoints = new Map<string, Checkpoint>();
  title: string | undefined;
  batch: string | undefined;
  lasting = false;
  /** It stands for the owner, as the holder of the tabs that they opened. */
  isOwners = false;
  calledAt = 0;
  graceTimer: NodeJS.Timeout | undefined;
  #notices: string[] = [];

  constructor(
    readonly agent: string,
    readonly files: ProjectFiles,
    nextRequestId: () => string,
    readonly redactor: Redactor,
    readonly remote?: Remote,
  ) {
    this.requests = new Requests(nextRequestId, this.redactor, this.holds.changed);
  }

  get project(): string {
    return this.files.project.root;
  }

  get guest(): Guest | undefined {
    return this.remote?.guest;
  }

  revoke(isMeant: (grant: Grant) => boolean): void {
    this.grants.splice(0, this.grants.length, ...this.grants.filter((grant) => !isMeant(grant)));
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
  holdsTabs(task: Task): boolean;
  started(task: Task): void;
  ended(task: Task, ending: Ending): Promise<Disposal>;
}

export class Tasks {
  readonly #tasks = new Map<string, Task>();
  readonly #connected = new Set<Caller>();

  constructor(readonly hooks: TaskHooks) {}

  all(): Task[] {
    return [...this.#tasks.values()];
  }

  /** Those with a task, and those that are connected and yet to call. */
  agentsOf(project?: string): Pick<Task, "project" | "agent" | "remote">[] {
    const connected = [...this.#connected].map(({ agent, files, remote }) => ({
      agent,
      remote,
      project: files.project.root,
    }));
    const all = [...this.all(), ...connected].filter((one) => project === undefined || one.project === project);
    return [...new Map(all.map((one) => [JSON.stringify([one.project, one.agent]), one])).values()];
  }

  /** The task of another agent of the caller's project, which may be its subagent, or connected and yet to call. */
  named(name: string, { agent, files }: Caller): Task {
    const tasks = this.all().filter(({ project }) => project === files.project.root);
    const callers = [...this.#connected].filter((caller) => caller.files.project.root === files.project.root);
    const task = [`${agent}/${name}`, name].flatMap((full) => tasks.filter((one) => one.agent === full))[0];
    const caller = callers.find((one) => one.agent === name);
    const found = task ?? (caller && this.of(caller, undefined));
    if (found) return found;
    // A guest's name stands for their agent.
    const isTheirs = ({ remote }: Caller | Task): boolean =>
      remote?.guest?.state === "admitted" && foldName(remote.guest.name) === foldName(name);
    const guest = callers.find(isTheirs);
    const theirs = guest ? this.of(guest, undefined) : tasks.find(isTheirs);
    if (theirs) return theirs;
    const known = [...new Set([...tasks, ...callers].map((one) => quote(one.agent)))].slice(0, 30).join(", ");
    throw new Failure(
      "not_found",
      `no agent ${quote(clip(name, 80))} is at work in this project. Nothing was done. It must have made a call, such as browser_task start; there are ${known}.`,
    );
  }

  /** The task of a caller or of one of its subagents, begun if need be. */
  of(caller: Caller, subagent: string | undefined): Task {
    const agent = subagent === undefined || subagent === caller.agent ? caller.agent : `${caller.agent}/${subagent}`;
    const key = JSON.stringify([caller.files.project.root, agent, caller.remote?.id]);
    let task = this.#tasks.get(key);
    if (!task) {
      const { remote } = caller;
      if (remote) this.#makeRoom(MAX_TASKS_A_KEY, (one) => one.remote === remote);
      this.#makeRoom(MAX_TASKS, () => true);
      task = new Task(agent, caller.files, this.hooks.nextRequestId, this.hooks.newRedactor(), caller.remote);
      this.#tasks.set(key, task);
      task.life.onAbort(() => this.#tasks.delete(key));
      this.hooks.started(task);
    }
    clearTimeout(task.graceTimer);
    task.callers.add(caller);
    task.lasting = caller.lasting;
    task.calledAt = performance.now();
    return task;
  }

  /** Subagents and CLI agents seldom end their tasks, and must not use up a daemon that runs for weeks. */
  #makeRoom(limit: number, counts: (task: Task) => boolean): void {
    const open = this.all().filter(counts);
    if (open.length < limit) return;
    const spare = open
      .sort((a, b) => a.calledAt - b.calledAt)
      .find((task) => !task.holds.any && !this.hooks.holdsTabs(task));
    if (!spare)
      throw new Failure("queue_full", `${limit} tasks are open. Nothing was done. End some with browser_close.`);
    void this.end(spare);
  }

  /** A named agent that reconnects keeps its tasks, though it has yet to call. */
  connected(caller: Caller): void {
    this.#connected.add(caller);
    for (const task of this.#tasks.values()) {
      const isSame = task.agent.split("/")[0] === caller.agent && task.remote?.id === caller.remote?.id;
      if (!isSame || task.project !== caller.files.project.root) continue;
      clearTimeout(task.graceTimer);
      task.callers.add(caller);
    }
  }

  disconnected(caller: Caller): void {
    this.#connected.delete(caller);
    for (const task of this.#tasks.values()) {
      if (!task.callers.delete(caller) || task.callers.size > 0 || task.lasting) continue;
      task.graceTimer = setTimeout(() => void this.end(task), this.hooks.graceMs());
    }
  }

  end(task: Task, ending: Ending = {}): Promise<Disposal> {
    clearTimeout(task.graceTimer);
    task.life.abort(
      new Failure(
        "not_found",
        "the task ended during this call. Input already sent may have taken effect. Your next call starts a new task.",
      ),
    );
    return this.hooks.ended(task, ending);
  }
}
