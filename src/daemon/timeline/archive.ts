// Looking back through the stored timeline. What a segment holds is remembered until it grows or goes.
import type { Step, TaskRecord } from "../../dashboard/views.js";
import type { Segment, TimelineStore } from "../../store/timeline.js";
import type { PictureEntry, StepEntry } from "../../store/timeline-format.js";

type Tally = Omit<TaskRecord, "running">;

interface Contents {
  tasks: Map<string, Tally>;
  /** By their steps. */
  pictures: Map<string, PictureEntry>;
}

const MAX_TASKS = 500;

export function stepView({ project: _, title: __, ...step }: StepEntry, hasPicture: boolean): Step {
  return { ...step, hasPicture };
}

/** Keeps the tasks in the order of their last steps. */
function add(tasks: Map<string, Tally>, later: Tally): void {
  const { startedAt = later.startedAt, title = null, steps = 0, failures = 0 } = tasks.get(later.task) ?? {};
  tasks.delete(later.task);
  tasks.set(later.task, {
    ...later,
    startedAt,
    title: later.title ?? title,
    steps: steps + later.steps,
    failures: failures + later.failures,
  });
}

function tallyOf({ task, agent, project, title, time, outcome }: StepEntry): Tally {
  return { task, agent, project, title, startedAt: time, lastAt: time, steps: 1, failures: Number(outcome !== "ok") };
}

export class Archive {
  readonly #known = new WeakMap<Segment, { size: number; contents: Promise<Contents> }>();

  constructor(readonly store: TimelineStore) {}

  /** Latest first. */
  async tasks(): Promise<Tally[]> {
    const tasks = new Map<string, Tally>();
    for (const segment of [...(await this.store.segments())])
      for (const tally of (await this.#contents(segment)).tasks.values()) add(tasks, tally);
    return [...tasks.values()].slice(-MAX_TASKS).reverse();
  }

  /** The last steps of one task, or of all. Oldest first. */
  async steps(most: number, task?: string): Promise<Step[]> {
    const pictured = new Set<string>();
    let steps: StepEntry[] = [];
    for (const segment of (await this.store.segments()).toReversed()) {
      if (steps.length >= most) break;
      const { tasks, pictures } = await this.#contents(segment);
      for (const step of pictures.keys()) pictured.add(step);
      if (task !== undefined && !tasks.has(task)) continue;
      const entries = (await this.store.entries(segment)).filter((entry) => "id" in entry);
      steps = [...entries.filter((entry) => entry.task === (task ?? entry.task)), ...steps];
    }
    return steps.slice(-most).map((step) => stepView(step, pictured.has(step.id)));
  }

  async picture(task: string, step: string): Promise<Buffer | undefined> {
    for (const segment of (await this.store.segments()).toReversed()) {
      const entry = (await this.#contents(segment)).pictures.get(step);
      if (entry?.task === task) return this.store.picture(segment, entry);
    }
    return undefined;
  }

  #contents(segment: Segment): Promise<Contents> {
    const known = this.#known.get(segment);
    if (known?.size === segment.jsonl) return known.contents;
    const contents = this.#read(segment);
    this.#known.set(segment, { size: segment.jsonl, contents });
    return contents;
  }

  async #read(segment: Segment): Promise<Contents> {
    const contents: Contents = { tasks: new Map(), pictures: new Map() };
    for (const entry of await this.store.entries(segment)) {
      if ("id" in entry) add(contents.tasks, tallyOf(entry));
      else contents.pictures.set(entry.pictureOf, entry);
    }
    return contents;
  }
}
