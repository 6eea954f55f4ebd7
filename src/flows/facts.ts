import * as z from "zod";
import { Failure } from "../core/errors.js";
import { foldName } from "../core/names.js";
import { nearest } from "../core/nearest.js";
import { clip, quote } from "../core/text.js";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";
import { placeholdersIn } from "./variables.js";

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_. -]{0,63}$/u;
const MAX_FACTS = 500;
const MAX_LENGTH = 4000;

const schema = z.object({ facts: z.array(z.object({ name: z.string(), value: z.string() })) });

export type Fact = z.output<typeof schema>["facts"][number];

/** What the owner has said about themselves, to be typed as `{{fact:NAME}}`. `First name` and `first_name` are one fact. */
export class Facts {
  readonly #file: VersionedFile<{ facts: Fact[] }>;

  constructor(home: Home) {
    this.#file = new VersionedFile(home.file("facts.json"), 1, schema);
  }

  list(): Fact[] {
    return this.#file.read()?.facts ?? [];
  }

  find(name: string): string | undefined {
    return this.list().find((fact) => foldName(fact.name) === foldName(name))?.value;
  }

  get(name: string): string {
    const value = this.find(name);
    if (value === undefined) throw new Failure("not_found", `${this.whyMissing(name)}. It was not typed.`);
    return value;
  }

  whyMissing(name: string): string {
    const [meant] = nearest(name, this.list(), { spell: (fact) => fact.name, tolerance: 0.4 });
    const command = `tabwarden fact set ${/^[\w.-]{1,64}$/.test(name) ? name : "NAME"} VALUE`;
    return `there is no fact ${quote(clip(name, 64))}${meant ? ` (did you mean ${meant.name}?)` : ""}. Do not guess it: ask the owner, who stores it with "${command}"`;
  }

  set(name: string, value: string): void {
    const others = this.#without(name);
    const problem = [
      !NAME.test(name) && "a fact's name has up to 64 letters, digits, spaces, dots, dashes and underscores",
      (!value.trim() || value.length > MAX_LENGTH) && `a fact's value has 1 to ${MAX_LENGTH} characters`,
      placeholdersIn(value).length > 0 && "a fact cannot hold a {{…}} placeholder",
      /passw(or)?d|passphrase|apikey|secret$|token$/.test(foldName(name)) &&
        'every agent can read a fact, so keep a password or key with "tabwarden secret set"',
      others.length >= MAX_FACTS && `there are ${MAX_FACTS} facts already; remove one`,
    ].find(Boolean);
    if (problem) throw new Failure("bad_input", `${problem}. Nothing was stored.`);
    this.#file.write({ facts: [...others, { name, value }].sort((a, b) => a.name.localeCompare(b.name)) });
  }

  remove(name: string): void {
    if (this.find(name) === undefined)
      throw new Failure("not_found", `there is no fact ${quote(clip(name, 64))}. Nothing was removed.`);
    this.#file.write({ facts: this.#without(name) });
  }

  #without(name: string): Fact[] {
    return this.list().filter((fact) => foldName(fact.name) !== foldName(name));
  }
}
