// One project's life: it runs from its first task, and is paused, resumed and ended.
import { Failure } from "../../core/errors.js";
import { Lane } from "../../core/lane.js";
import { type Run, RunFiles } from "../../store/project-run.js";
import type { Monitoring } from "../../tabs/schedule.js";
import type { Parts } from "../parts.js";
import type { Disposal } from "../tabs/leases.js";
import { Monitor } from "./monitor.js";

export interface Halt extends Disposal {
  /** Its storage, read back, holds no schedule. */
  scheduleStopped: boolean;
  /** The tabs whose leases were taken back. */
  leasesReleased: string[];
}

export class Project {
  readonly files: RunFiles;
  readonly monitor: Monitor;
  /** Pausing and ending wait for the browser, and a resume must not cut in. */
  readonly changes = new Lane();
  run: Run | undefined;
  #unsaved = false;

  constructor(
    readonly root: string,
    readonly parts: Parts,
  ) {
    this.files = new RunFiles(parts.home, root);
    this.monitor = new Monitor(root, this.files, parts);
    this.run = this.files.readRun();
    if (this.state === "paused") parts.allocator.paused.add(root);
  }

  get state(): Run["state"] | "idle" {
    return this.run?.state ?? "idle";
  }

  /** As the storage confirms it at this moment. */
  monitoring(): Monitoring {
    this.#finishStarting();
    if (this.state === "running") this.monitor.verify();
    return this.monitor.monitoring;
  }

  /** Its records are written once the call that starts it is on its way. */
  start(): void {
    this.run = this.#next("running");
    this.#unsaved = true;
    setImmediate(() => this.#finishStarting());
  }

  async pause(): Promise<Halt> {
    if (this.state === "ended")
      throw new Failure("error", "the project has ended. Nothing was changed. Its next task starts it again.");
    this.#become("paused");
    return this.#halt("pause");
  }

  resume(): void {
    if (this.state === "running") return;
    const { allocator } = this.parts;
    this.#become("running");
    allocator.paused.delete(this.root);
    this.monitor.verify();
    this.monitor.check("resume");
    allocator.wake();
  }

  async end(outcome: Run["outcome"]): Promise<Halt> {
    const { allocator, queue, tasks } = this.parts;
    // It is paused while it winds up, so that no call starts it again halfway.
    this.#become("paused");
    queue.shelve(this.root);
    const halt = await this.#halt("end");
    const own = tasks.all().filter(({ project }) => project === this.root);
    await Promise.all(own.map((task) => tasks.end(task)));
    this.#become("ended", outcome);
    allocator.paused.delete(this.root);
    return halt;
  }

  async #halt(trigger: "pause" | "end"): Promise<Halt> {
    const { allocator, pause, leases, savedTabs, tabs } = this.parts;
    allocator.paused.add(this.root);
    const scheduleStopped = this.monitor.stop(`the project ${trigger === "end" ? "has ended" : "is paused"}`);
    const leasesReleased = tabs.all(this.root).flatMap(({ id, seat, free }) => (seat && !free ? [id] : []));
    pause.enforce();
    const disposal = await leases.suspend(this.root);
    savedTabs.saveSoon();
    this.monitor.check(trigger);
    return { ...disposal, scheduleStopped, leasesReleased };
  }

  #next(state: Run["state"], outcome: Run["outcome"] = null): Run {
    const now = new Date().toISOString();
    const startedAt = this.run?.startedAt ?? (state === "running" ? now : null);
    return { root: this.root, state, startedAt, changedAt: now, outcome };
  }

  #become(state: Run["state"], outcome: Run["outcome"] = null): void {
    this.#finishStarting();
    const run = this.#next(state, outcome);
    this.files.writeRun(run);
    this.run = run;
  }

  #finishStarting(): void {
    if (!this.#unsaved || !this.run) return;
    this.#unsaved = false;
    try {
      this.files.writeRun(this.run);
    } catch (error) {
      console.error(error);
    }
    this.monitor.verify();
    this.monitor.check("start");
  }
}
