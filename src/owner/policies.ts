// The rules in force, as the policy files now stand.
import { setBounded } from "../core/bounded.js";
import { loosenings } from "../policy/loosenings.js";
import { Rules } from "../policy/rules.js";
import type { Home } from "../store/home.js";
import { PolicyFile } from "./policy-file.js";
import { ProjectPolicy } from "./project-policy.js";

/** How stale the rules for a page's own requests may be. A call, and a document, always get the latest. */
const RECENT_MS = 500;
const MAX_PROJECTS = 200;

interface Entry {
  policy: ProjectPolicy;
  /** By profile. */
  rules: Map<string, Rules>;
  checkedAt: number;
}

export interface PolicyReport {
  /** Each broken file, with its line and the mend. */
  problems: string[];
  warnings: string[];
  /** What the project's files would loosen, and so waits for `trust`. */
  untrusted: string[];
}

export class Policies {
  readonly #file: PolicyFile;
  readonly #projects = new Map<string, Entry>();

  constructor(
    readonly home: Home,
    /** Only the daemon writes down what it has seen. */
    readonly options: { remembers: boolean; dashboardPort?: () => number | undefined } = { remembers: true },
  ) {
    this.#file = new PolicyFile(home.file("policy.yaml"));
  }

  /** The same object until a file changes. It costs three `stat`s. */
  of(project: string, profile: string): Rules {
    const { policy, rules } = this.#refreshed(project);
    const known = rules.get(profile);
    if (known) return known;
    const { lastGood, problem } = this.#file;
    const fatal = (lastGood ? undefined : problem) ?? policy.fatalProblem;
    const made = new Rules(
      policy.layers(lastGood ?? {}),
      profile,
      fatal && `nothing is allowed until this is mended: ${fatal}`,
      this.options.dashboardPort,
    );
    rules.set(profile, made);
    return made;
  }

  /** Like `of`, for what happens many times a second. */
  recent(project: string, profile: string): Rules {
    const entry = this.#projects.get(project);
    const isRecent = entry && performance.now() - entry.checkedAt < RECENT_MS;
    return (isRecent && entry.rules.get(profile)) || this.of(project, profile);
  }

  report(project: string): PolicyReport {
    const { policy } = this.#refreshed(project);
    const home = this.#file.lastGood ?? {};
    const { problem } = this.#file;
    return {
      problems: [...(problem ? [problem] : []), ...policy.problems],
      warnings: policy.warnings,
      untrusted: loosenings(policy.layers(home), policy.asWritten(home)),
    };
  }

  /** Accepts the project's files as `report` last saw them. */
  trust(project: string): void {
    const entry = this.#projects.get(project);
    entry?.policy.trust();
    entry?.rules.clear();
  }

  #refreshed(project: string): Entry {
    if (this.#file.refresh()) for (const { rules } of this.#projects.values()) rules.clear();
    let entry = this.#projects.get(project);
    if (!entry) {
      entry = { policy: new ProjectPolicy(project, this.home, this.options.remembers), rules: new Map(), checkedAt: 0 };
      setBounded(this.#projects, project, entry, MAX_PROJECTS);
    }
    if (entry.policy.refresh()) entry.rules.clear();
    entry.checkedAt = performance.now();
    return entry;
  }
}
