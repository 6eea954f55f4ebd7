// A project's policy files. Agents can write them, so every version seen since the owner's last `trust` stays in force.
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { Failure, messageOf } from "../core/errors.js";
import { joined, overlaid, type Settings } from "../policy/settings.js";
import { type Home, realPathOrSelf } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";
import { PolicyFile, settingsSchema } from "./policy-file.js";

/** Past this many, a new version counts while it stands but is not remembered. */
const MAX_VERSIONS = 50;

/** Null stands for a missing file. */
const version = settingsSchema.nullable();
const history = z.object({ trusted: version, seen: z.array(version) });
const schema = z.object({ project: z.string(), own: history, aiwg: history });

type History = { trusted: Settings | null; seen: (Settings | null)[] };
type Memory = { project: string; own: History; aiwg: History };

const NAMES = ["own", "aiwg"] as const;
type Name = (typeof NAMES)[number];

function isSame(a: Settings | null, b: Settings | null): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

export function projectPolicyPaths(project: string): Record<Name, string> {
  return { own: join(project, ".tabwarden", "policy.yaml"), aiwg: join(project, ".aiwg", "browser-allowlist.yaml") };
}

export class ProjectPolicy {
  readonly files: Record<Name, PolicyFile>;
  readonly #names: Name[];
  readonly #store: VersionedFile<Memory>;
  readonly #mark: VersionedFile<{ project: string }>;
  #memory: Memory;
  /** Why what was seen before cannot be recalled. */
  #amnesia: string | undefined;

  constructor(
    project: string,
    home: Home,
    readonly remembers: boolean,
  ) {
    const { own, aiwg } = projectPolicyPaths(project);
    this.files = { own: new PolicyFile(own), aiwg: new PolicyFile(aiwg, true) };
    this.#store = new VersionedFile<Memory>(home.trustRecord(project, "policy"), 1, schema);
    this.#mark = new VersionedFile(home.trustRecord(project, "folder"), 1, z.object({ project: z.string() }));
    this.#memory = { project, own: { trusted: null, seen: [] }, aiwg: { trusted: null, seen: [] } };
    // Where the project is the user's home folder, its .tabwarden/ may be the home itself.
    this.#names = NAMES.filter((name) => this.files[name].path !== join(realPathOrSelf(home.path), "policy.yaml"));
    try {
      this.#memory = this.#store.read() ?? this.#memory;
    } catch (error) {
      this.#amnesia = `${messageOf(error)} Or run tabwarden trust.`;
    }
  }

  /** Says whether a file had changed. */
  refresh(): boolean {
    const changed = this.#names.filter((name) => this.files[name].refresh());
    const news = changed.filter((name) => this.#isNew(name) && this.#memory[name].seen.length < MAX_VERSIONS);
    for (const name of news) this.#memory[name].seen.push(this.#current(name));
    try {
      if (news.length > 0 && this.remembers && !this.#amnesia) this.#save(this.#memory);
    } catch (error) {
      this.#amnesia = `${this.#store.path} cannot be written: ${messageOf(error)}. Mend that, then run tabwarden trust.`;
    }
    return changed.length > 0;
  }

  get problems(): string[] {
    return [this.#amnesia, ...NAMES.map((name) => this.files[name].problem)].flatMap((problem) => problem ?? []);
  }

  get warnings(): string[] {
    return NAMES.flatMap((name) => this.files[name].warnings);
  }

  /** A problem that leaves no good rules to fall back on. */
  get fatalProblem(): string | undefined {
    const isUnknown = (name: Name): boolean =>
      [this.#memory[name].trusted, ...this.#memory[name].seen].every((one) => one === null);
    return this.#amnesia ?? NAMES.filter(isUnknown).flatMap((name) => this.files[name].problem ?? [])[0];
  }

  /** The policy as trusted, and then as each later version of a file would have it. */
  layers(home: Settings): [Settings, ...Settings[]] {
    const { own, aiwg } = this.#memory;
    const over = (a: Settings | null, b: Settings | null): Settings => overlaid(home, joined(a ?? {}, b ?? {}));
    const since = (name: Name): (Settings | null)[] => [
      ...this.#memory[name].seen,
      ...(this.#isNew(name) ? [this.#current(name)] : []),
    ];
    return [
      over(own.trusted, aiwg.trusted),
      ...since("own").map((one) => over(one, aiwg.trusted)),
      ...since("aiwg").map((one) => over(own.trusted, one)),
    ];
  }

  /** The policy that `trust` would put in force. */
  asWritten(home: Settings): Settings {
    return overlaid(home, joined(this.#current("own") ?? {}, this.#current("aiwg") ?? {}));
  }

  trust(): void {
    const [problem] = NAMES.flatMap((name) => this.files[name].problem ?? []);
    if (problem) throw new Failure("bad_input", `${problem} Nothing was trusted. Mend the file, then try again.`);
    const accept = (name: Name): History => ({ trusted: this.#current(name), seen: [] });
    const { project } = this.#memory;
    this.#save({ project, own: accept("own"), aiwg: accept("aiwg") });
    this.#mark.write({ project });
    if (NAMES.every((name) => this.#current(name) === null)) rmSync(this.#store.path);
    this.#amnesia = undefined;
  }

  #current(name: Name): Settings | null {
    return this.files[name].lastGood ?? null;
  }

  #isNew(name: Name): boolean {
    const { trusted, seen } = this.#memory[name];
    return !this.files[name].problem && ![trusted, ...seen].some((one) => isSame(one, this.#current(name)));
  }

  #save(memory: Memory): void {
    mkdirSync(dirname(this.#store.path), { recursive: true, mode: 0o700 });
    this.#store.write(memory);
    this.#memory = memory;
  }
}
