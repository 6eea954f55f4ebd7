// Each call as a step, for the feed and the store. A call only leaves a note; the rest is done later, in batches.
import { setBounded } from "../../core/bounded.js";
import { Failure, messageOf } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import type { Step } from "../../dashboard/views.js";
import { type NewPicture, TimelineStore } from "../../store/timeline.js";
import type { StepEntry } from "../../store/timeline-format.js";
import type { ToolReport } from "../../tools/define.js";
import type { Parts } from "../parts.js";
import { safeUrl } from "../tabs/checkpoints.js";
import { accountOf, type Noted } from "./account.js";
import { Archive, stepView } from "./archive.js";
import { Camera } from "./camera.js";

interface Note {
  id: string;
  at: number;
  call: Noted;
  tab: string | null;
  url: string | undefined;
  ending: readonly string[] | Failure;
}

const WATCHED_BATCH_MS = 50;
const BATCH_MS = 500;
const MAX_RECENT = 100;
/** What a disk that does not answer may keep waiting. */
const MAX_UNWRITTEN_STEPS = 5000;
const MAX_UNWRITTEN_PICTURES = 100;

/** What a run or a chat does for its own bookkeeping. */
function isNoise(call: Noted, { lines, body }: ToolReport): boolean {
  if (call.root === call) return false;
  return call.name === "browser_snapshot" || (lines.length === 0 && !body && call.effect !== "write");
}

export class Timeline {
  readonly camera = new Camera();
  readonly #archive: Archive;
  readonly #recent = new Map<string, Step>();
  #notes: (Note | NewPicture)[] = [];
  #unwritten: (StepEntry | NewPicture)[] = [];
  #writing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #steps = 0;
  #lastProblem = "";

  constructor(readonly parts: Parts) {
    this.#archive = new Archive(new TimelineStore(parts.home.folder("timeline")));
    parts.dashboard.greeters.add(async (viewer) => {
      if (viewer.may("watch")) viewer.send("activity", await this.#latest());
    });
  }

  note(call: Noted, ending: ToolReport | Failure): void {
    const failed = ending instanceof Failure;
    if (!failed && isNoise(call, ending)) return;
    const { task } = call;
    const id = `${task.id}-${++this.#steps}`;
    const tab = call.tab?.task === task ? call.tab : undefined;
    const url = (failed && call.url) || tab?.url;
    this.#add({ id, at: Date.now(), call, tab: call.tab?.id ?? null, url, ending: failed ? ending : ending.lines });
    const { max_size, pictures } = this.parts.config.lastGood.timeline;
    if (tab && pictures && max_size > 0)
      this.camera.wish(tab, call, (data) => this.#add({ task: task.id, step: id, data }));
  }

  /** The store, once it has all that was noted so far. */
  async archive(): Promise<Archive> {
    await this.flush();
    return this.#archive;
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const items = this.#notes.splice(0).map((note) => ("data" in note ? note : entryOf(note)));
    if (items.length === 0) return this.#writing;
    this.#show(items);
    if (this.#unwritten.length === 0) this.#writing = this.#writing.then(() => this.#write());
    const isCrowded = this.#unwritten.filter((item) => "data" in item).length >= MAX_UNWRITTEN_PICTURES;
    const kept = isCrowded ? items.filter((item) => "id" in item) : items;
    this.#unwritten = [...this.#unwritten, ...kept].slice(-MAX_UNWRITTEN_STEPS);
    return this.#writing;
  }

  #add(note: Note | NewPicture): void {
    this.#notes.push(note);
    const isWatched = this.parts.dashboard.viewers.size > 0;
    this.#timer ??= setTimeout(() => void this.flush(), isWatched ? WATCHED_BATCH_MS : BATCH_MS);
  }

  #show(items: readonly (StepEntry | NewPicture)[]): void {
    const changed = new Set<Step>();
    for (const item of items) {
      const step = "data" in item ? this.#recent.get(item.step) : stepView(item, false);
      if (!step) continue;
      if ("data" in item) step.hasPicture = true;
      else setBounded(this.#recent, step.id, step, MAX_RECENT);
      changed.add(step);
    }
    if (changed.size > 0) this.parts.dashboard.broadcast("activity", [...changed]);
  }

  async #write(): Promise<void> {
    try {
      await this.#archive.store.append(this.#unwritten.splice(0), this.parts.config.lastGood.timeline.max_size);
    } catch (error) {
      const problem = `the timeline was not written: ${messageOf(error)}`;
      if (problem !== this.#lastProblem) console.error(problem);
      this.#lastProblem = problem;
    }
  }

  /** An earlier daemon's steps come before this one's. */
  async #latest(): Promise<Step[]> {
    const stored = await (await this.archive()).steps(MAX_RECENT);
    const recent = [...this.#recent.values()];
    const earlier = recent.length < MAX_RECENT ? stored.filter(({ id }) => !this.#recent.has(id)) : [];
    return [...earlier, ...recent].slice(-MAX_RECENT);
  }
}

function entryOf({ id, at, call, tab, url, ending }: Note): StepEntry {
  const { task } = call;
  return {
    id,
    time: new Date(at).toISOString(),
    task: task.id,
    agent: task.agent,
    project: task.project,
    title: task.title === undefined ? null : task.privateValues.mask(task.title),
    tool: task.redactor.apply(call.name),
    tab,
    url: url === undefined ? null : clip(task.privateValues.mask(safeUrl({ task, url })), 500),
    outcome: ending instanceof Failure ? ending.code : "ok",
    ...accountOf(call, ending),
  };
}
