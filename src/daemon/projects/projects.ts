// The home's projects, and the events that their monitors hear of.
import { existsSync } from "node:fs";
import { knownProjects } from "../../store/project-run.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { TabEvent } from "../tabs/register.js";
import { Project } from "./project.js";

/** A lost tab is checked as the crash that lost it. */
const CHECKED: ReadonlySet<TabEvent["type"]> = new Set([
  "open",
  "close",
  "release",
  "handoff",
  "overage",
  "batch start",
  "batch end",
]);

export class Projects {
  readonly #known = new Map<string, Project>();

  constructor(readonly parts: Parts) {
    parts.tabs.listeners.add(({ type, project }) => {
      if (CHECKED.has(type)) this.#soon(project, ({ monitor }) => monitor.onEvent(type.replace(" ", "_")));
    });
    parts.incidents.listen((incident) =>
      this.#soon(incident.project, ({ monitor }) => monitor.check(incident.trigger, incident)),
    );
    setImmediate(() => {
      for (const root of knownProjects(parts.home, "running")) if (existsSync(root)) this.of(root);
    });
  }

  /** Those that this daemon has met. */
  all(): Project[] {
    return [...this.#known.values()];
  }

  of(root: string): Project {
    let project = this.#known.get(root);
    if (!project) {
      project = new Project(root, this.parts);
      this.#known.set(root, project);
      // What an earlier daemon left running goes on being monitored.
      this.#soon(root, ({ monitor }) => monitor.verify());
    }
    return project;
  }

  /** An agent that only tidies up, or asks how things stand, does not start an ended project again. */
  noteCall({ task, intent, name, input }: Call): void {
    const project = this.of(task.project);
    if (project.state === "running" || project.state === "paused") return;
    const works = intent.need !== "nothing" || (name === "browser_task" && Object(input).action === "start");
    if (works || project.state === "idle") project.start();
  }

  /** Off the path of the call that caused it, and only for a project that is running. */
  #soon(root: string, work: (project: Project) => void): void {
    const project = this.#known.get(root);
    if (project?.state === "running") setImmediate(() => project.state === "running" && work(project));
  }
}
