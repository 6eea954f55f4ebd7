// The brake: while it is on, no agent sends input to a page or reads one.
import { existsSync, rmSync } from "node:fs";
import * as z from "zod";
import { type Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { VersionedFile } from "../../store/versioned.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { type PausedAgent, PausedAgents } from "./paused-agents.js";

const schema = z.object({ since: z.string() });
const LONGEST_HOLD_MS = 24 * 86_400_000;

export class Pause {
  readonly agents: PausedAgents;
  /** It exists exactly while agents are paused, so a damaged one still pauses them. */
  readonly #file: VersionedFile<z.infer<typeof schema>>;
  readonly #underWay = new Map<Call, Deadline>();
  #paused: boolean;

  constructor(readonly parts: Parts) {
    this.#file = new VersionedFile(parts.home.file("paused.json"), 1, schema);
    this.agents = new PausedAgents(parts.home);
    this.#paused = existsSync(this.#file.path) || this.agents.unknown;
  }

  get isOn(): boolean {
    return this.#paused || this.parts.login.isOpen;
  }

  begin(): void {
    const was = this.#paused;
    this.#paused = true;
    // Stopping comes first: it must not depend on the disk.
    this.enforce();
    if (!was) this.#file.write({ since: new Date().toISOString() });
  }

  end(): void {
    if (!this.#paused && this.agents.list.length === 0) return;
    rmSync(this.#file.path, { force: true });
    this.#paused = false;
    this.agents.remove();
    this.letGoOn();
  }

  beginFor(agent: PausedAgent): void {
    this.agents.add(agent);
    this.enforce();
    this.agents.save();
  }

  /** Returns the pauses that it ended. */
  endFor(agent: PausedAgent): PausedAgent[] {
    const ended = this.agents.remove(agent);
    if (ended.length > 0) this.letGoOn();
    return ended;
  }

  /** Whether the task of this id is paused by itself. */
  holdsTask(id: string): boolean {
    return (
      this.agents.list.length > 0 && this.parts.tasks.all().some((task) => task.id === id && this.agents.has(task))
    );
  }

  stops(task: Task): boolean {
    return this.#cause(task) !== undefined;
  }

  /** An agent that was not allowed to work has not left its tabs idle. */
  letGoOn(): void {
    const { tabs, allocator } = this.parts;
    for (const tab of tabs.all()) if (!tab.free) tab.touch();
    allocator.wake();
  }

  /** Throws `paused` if the task may not go on. */
  check(task: Task, call?: Call): void {
    const refusal = this.#refusal(task, call);
    if (refusal) throw refusal;
  }

  /** Runs a call's work, unless or until its agent is paused. A call that needs no page is left alone. */
  async guard<T>(call: Call, deadline: Deadline, work: () => Promise<T>): Promise<T> {
    if (call.intent.need === "nothing") return work();
    this.check(call.task, call);
    this.#underWay.set(call, deadline);
    try {
      return await work();
    } finally {
      this.#underWay.delete(call);
    }
  }

  /** Ends the calls that may not go on. One that waits for the owner or for a tab keeps its place until that is over. */
  enforce(): void {
    this.parts.tabs.refreshBars();
    for (const [call, deadline] of this.#underWay) {
      const { task } = call;
      if (!this.#refusal(task, call)) continue;
      const stop = (): void => {
        const refusal = this.#underWay.has(call) && this.#refusal(task, call);
        if (refusal) deadline.abort(refusal);
      };
      const isFree = (): boolean => task.holds.on(call).length === 0 || !this.#underWay.has(call);
      // A paused project's leases go, so nothing can wait in one. A takeover must protect its tab until then.
      const losesTab = this.#isProjectPaused(task) && call.tab !== undefined && !call.tab.has("takeover");
      if (isFree() || losesTab) stop();
      else task.holds.changed.until(isFree, LONGEST_HOLD_MS, deadline).then(stop, ignore);
    }
  }

  #refusal(task: Task, call: Call | undefined): Failure | undefined {
    const [cause, next] = this.#cause(task) ?? [];
    if (!cause) return undefined;
    const done = call?.root.begun
      ? "This call was stopped; input that it had already sent may have taken effect."
      : "Nothing was done.";
    return new Failure("paused", `${cause}. ${done} ${next}`);
  }

  #cause(task: Task): [cause: string, next: string] | undefined {
    if (this.#paused)
      return ["every agent is paused", 'Stop, and tell the owner: they let you go on with "tabwarden resume".'];
    if (this.agents.has(task))
      return ["you are paused", 'Stop, and tell the owner: they let you go on with "tabwarden resume".'];
    if (this.parts.login.isOpen)
      return ["the owner is signing in", "Call again once they have closed that browser, and open your page anew."];
    return this.#isProjectPaused(task)
      ? ["this project is paused", 'Stop, and tell the owner: "tabwarden project resume" lets you go on.']
      : undefined;
  }

  #isProjectPaused({ project }: Task): boolean {
    return this.parts.projects.of(project).state === "paused";
  }
}
