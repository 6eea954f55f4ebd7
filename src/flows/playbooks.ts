// The playbooks in a home: YAML that a run saved, or that a person wrote.
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { stringify } from "yaml";
import * as z from "zod";
import { Failure, messageOf } from "../core/errors.js";
import { foldName } from "../core/names.js";
import { nearest } from "../core/nearest.js";
import { clip, count, quote } from "../core/text.js";
import { normalizeUrl, originOf } from "../policy/urls.js";
import type { Home } from "../store/home.js";
import { MAX_YAML_BYTES, readYaml } from "../store/yaml-file.js";
import { NamedFiles } from "./named-files.js";
import { MAX_STEPS, readStep, type Step, toValue, type Value } from "./steps.js";
import { expandText, type Variables, variableNamed, variablesIn } from "./variables.js";

const VERSION = 1;

export interface Playbook {
  description?: string | undefined;
  /** Every variable that its steps use, with its default if it has one. */
  vars: Map<string, Value | undefined>;
  steps: Step[];
}

export interface PlaybookEntry {
  name: string;
  description: string | null;
  /** The origin that it starts on. */
  site: string | null;
  steps: number;
  vars: { name: string; required: boolean }[];
  /** Why it cannot be run. */
  problem?: string;
}

const step = z.unknown().transform((raw, context) => {
  const read = readStep(raw);
  if (!read.step) context.addIssue({ code: "custom", message: `is a wrong step: ${read.faults.join("; ")}.` });
  return read.step ?? z.NEVER;
});

const fallback = z
  .unknown()
  .refine((given) => given === undefined || toValue(given) !== undefined, "must be text; put quotes around {{…}}.")
  .transform(toValue)
  .optional();

const schema = z.strictObject({
  version: z.coerce
    .number()
    .refine((version) => version <= VERSION, "is that of a newer tabwarden. Upgrade tabwarden.")
    .optional(),
  name: z.string().optional(),
  description: z.string().optional(),
  vars: z.record(z.string(), fallback).optional(),
  steps: z.array(step).min(1).max(MAX_STEPS),
});

export function playbookText({ description, vars, steps }: Playbook): string {
  const declared = Object.fromEntries([...vars].map(([name, value]) => [name, value ?? null]));
  const document = { version: VERSION, description, vars: vars.size > 0 ? declared : undefined, steps };
  const hint = vars.size > 0 ? "# A value under vars is a default. A variable without one must be given.\n" : "";
  return hint + stringify(document, { lineWidth: 0, nullStr: "", aliasDuplicateObjects: false });
}

function siteOf({ steps, vars }: Playbook): string | null {
  const start = steps.find((one) => one.do === "goto")?.value ?? "";
  try {
    return originOf(normalizeUrl(expandText(String(start), ({ name }) => vars.get(name), true))) ?? null;
  } catch {
    return null;
  }
}

export function variablesOf({ vars }: Playbook): PlaybookEntry["vars"] {
  return [...vars].map(([name, fallback]) => ({ name, required: fallback === undefined }));
}

/** One with a default is marked `?`. */
export function variableList(vars: PlaybookEntry["vars"]): string {
  return vars.map(({ name, required }) => (required ? name : `${name}?`)).join(", ");
}

/** A playbook's variables: those given, over its defaults. A misspelt one would silently leave a default in force. */
export function variablesFor({ vars }: Playbook, given: Variables): Variables {
  const names = [...vars.keys()];
  const unknown = [...given.keys()].find((name) => !names.some((known) => foldName(known) === foldName(name)));
  if (unknown !== undefined) {
    const [meant] = nearest(unknown, names, { tolerance: 0.5 });
    throw new Failure(
      "bad_input",
      `the playbook has no variable ${quote(clip(unknown, 60))}${meant ? ` (did you mean ${meant}?)` : ""}. Nothing was done. It takes ${names.join(", ") || "none"}.`,
    );
  }
  return new Map(
    [...vars].flatMap(([name, fallback]) => {
      const value = variableNamed(given, name) ?? fallback;
      const isList = Array.isArray(fallback) && typeof value === "string";
      return value === undefined ? [] : [[name, isList ? value.split(/\s*[,;\n]\s*/).filter(Boolean) : value] as const];
    }),
  );
}

/** A default may be the data of whoever the playbook was recorded for, so its use is pointed out. */
export function defaultsNote({ vars }: Playbook, given: Variables): string[] {
  const used = [...vars.keys()].filter((name) => variableNamed(given, name) === undefined);
  return used.length > 0 ? [`note: the playbook's defaults were used for ${clip(used.join(", "), 300)}`] : [];
}

export function playbookLine({ name, description, site, steps, vars, problem }: PlaybookEntry): string {
  if (problem) return `${name}: cannot be run: ${problem}`;
  const takes = variableList(vars);
  const parts = [site, count(steps, "step"), takes && `vars: ${takes}`, description];
  return `${name}: ${parts.filter(Boolean).join("; ").replace(/\s+/g, " ")}`;
}

export class Playbooks {
  readonly files: NamedFiles;
  /** Grows with each change made through this object. */
  edits = 0;

  constructor(home: Home) {
    this.files = new NamedFiles(home.folder("playbooks"), ".yaml", "playbook");
  }

  read(name: string): Playbook {
    const { description, vars = {}, steps } = readYaml(this.files.existing(name), schema, { numbersAsWritten: true });
    const defaults = new Map(Object.entries(vars).map(([name, value]) => [foldName(name), value]));
    return {
      description,
      steps,
      vars: new Map(variablesIn(steps).map((used) => [used, defaults.get(foldName(used))])),
    };
  }

  entry(name: string): PlaybookEntry {
    try {
      const playbook = this.read(name);
      const { description = null, steps } = playbook;
      return { name, description, site: siteOf(playbook), steps: steps.length, vars: variablesOf(playbook) };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { name, description: null, site: null, steps: 0, vars: [], problem: messageOf(error) };
    }
  }

  list(): PlaybookEntry[] {
    return this.files.names().map((name) => this.entry(name));
  }

  /** An earlier one of that name may have been edited by hand, so it is kept beside the new one. */
  write(name: string, playbook: Playbook): { path: string; replaced: boolean } {
    const path = this.files.pathToWrite(name);
    const text = playbookText(playbook);
    if (Buffer.byteLength(text) > MAX_YAML_BYTES)
      throw new Error("it would be over 1 MB, and could not be read again. Split it into several.");
    const replaced = existsSync(path) && readFileSync(path, "utf8") !== text;
    if (replaced) copyFileSync(path, `${path}.bak`);
    writeFileAtomic.sync(path, text, { mode: 0o600 });
    this.edits++;
    return { path, replaced };
  }

  remove(name: string): void {
    rmSync(this.files.existing(name));
    this.edits++;
  }
}
