// Each project's latest failures and CAPTCHA encounters. Addresses in them are sanitized, so they can be exported.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { pushBounded, setBounded } from "../core/bounded.js";
import type { Home } from "./home.js";
import { projectId } from "./project-records.js";
import { VersionedFile } from "./versioned.js";

const where = {
  time: z.string(),
  lastSeenAt: z.string(),
  agent: z.string(),
  tab: z.string().nullable(),
  /** The tool that met it, or that it came between calls. */
  step: z.string(),
  evidence: z.string(),
  attempts: z.int(),
};

const failure = z.object({ class: z.string(), url: z.string(), ...where });

const encounter = z.object({
  host: z.string(),
  route: z.string(),
  kind: z.string(),
  profile: z.string(),
  state: z.enum(["unresolved", "resolved"]),
  outcome: z.string(),
  ...where,
});

const schema = z.object({ failures: z.array(failure), captchas: z.array(encounter) });

export type FailureRecord = z.infer<typeof failure>;
export type Encounter = z.infer<typeof encounter>;
export type ProjectIncidents = z.infer<typeof schema>;

/** Something has just gone wrong in a project, for the first time running. */
export interface Incident {
  project: string;
  trigger: "crash" | "sign_in" | "rate_limit" | "stalled_download" | "block";
  tab: string | null;
  /** One line, safe to store and to show. */
  summary: string;
}

const MAX_RECORDS = 200;
const MAX_PROJECTS_IN_MEMORY = 50;

export class Incidents {
  readonly #loaded = new Map<string, ProjectIncidents>();
  readonly #listeners = new Set<(incident: Incident) => void>();

  constructor(readonly home: Home) {}

  /** Oldest first. */
  list(project: string): ProjectIncidents {
    const incidents = this.#loaded.get(project) ?? this.#file(project).read() ?? { failures: [], captchas: [] };
    setBounded(this.#loaded, project, incidents, MAX_PROJECTS_IN_MEMORY);
    return incidents;
  }

  listen(listener: (incident: Incident) => void): void {
    this.#listeners.add(listener);
  }

  announce(incident: Incident): void {
    for (const listener of this.#listeners) listener(incident);
  }

  /** Returns whether it is new, and no further attempt at one that the same agent has just met. */
  addFailure(project: string, record: FailureRecord): boolean {
    const { failures } = this.list(project);
    const last = failures.findLast(({ agent }) => agent === record.agent);
    const again =
      last?.class === record.class &&
      last.class !== "crash" &&
      last.url === record.url &&
      last.evidence === record.evidence;
    if (again) Object.assign(last, { attempts: last.attempts + 1, lastSeenAt: record.time });
    else pushBounded(failures, record, MAX_RECORDS);
    this.save(project);
    return !again;
  }

  addEncounter(project: string, record: Encounter): void {
    pushBounded(this.list(project).captchas, record, MAX_RECORDS);
    this.save(project);
  }

  /** Call after changing a listed record. A full disk must not fail the call that met the trouble. */
  save(project: string): void {
    const file = this.#file(project);
    try {
      mkdirSync(dirname(file.path), { recursive: true, mode: 0o700 });
      file.write(this.list(project));
    } catch (error) {
      console.error(error);
    }
  }

  #file(project: string): VersionedFile<ProjectIncidents> {
    return new VersionedFile(join(this.home.folder("incidents"), `${projectId(project)}.json`), 1, schema, {
      expendable: true,
    });
  }
}
