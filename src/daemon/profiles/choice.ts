// The home's managed and remote profiles, and the one that the owner has picked for agents that name none.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import * as z from "zod";
import { OWN } from "../../browser/profiles.js";
import { Failure } from "../../core/errors.js";
import { nearest } from "../../core/nearest.js";
import { PROFILE_NAME } from "../../store/home.js";
import { VersionedFile } from "../../store/versioned.js";
import { joinedNames, notJoined } from "../../store/visits.js";
import type { Identity } from "../../wire/messages.js";
import type { Parts } from "../parts.js";
import { checkProfile } from "./names.js";

const DEFAULT = "default";
const MAX_PROFILES = 100;

const schema = z.object({ picked: z.string().regex(PROFILE_NAME) });

export class ProfileChoice {
  readonly #file: VersionedFile<z.infer<typeof schema>>;

  constructor(readonly parts: Parts) {
    this.#file = new VersionedFile(parts.home.file("profile.json"), 1, schema);
  }

  get picked(): string {
    return this.#file.read()?.picked ?? DEFAULT;
  }

  of({ profile, anyProfile }: Pick<Identity, "profile" | "anyProfile">): string {
    return anyProfile ? this.picked : profile;
  }

  names(): string[] {
    const folder = this.parts.home.folder("profiles");
    const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
    const made = entries.filter((entry) => !entry.isFile() && PROFILE_NAME.test(entry.name)).map(({ name }) => name);
    const remote = Object.keys(this.parts.config.lastGood.profiles);
    return [...new Set([DEFAULT, this.picked, ...made.sort(), ...remote])];
  }

  /** Throws if the name stands for a visit to another daemon, or did, where using it would make a profile. */
  refuseVisit(name: string): void {
    const { home } = this.parts;
    const isJoined = existsSync(home.membership(name));
    if (!(isJoined || existsSync(home.pastMembership(name))) || this.names().includes(name)) return;
    if (!isJoined) throw notJoined(name);
    throw new Failure(
      "bad_input",
      `${name} stands for tabs that another person shares, and is no browser of yours. Nothing was done. Reach them with tabwarden mcp --profile ${name}, or name another profile.`,
    );
  }

  /** A note, if there is no such profile yet and the name may be a slip for another. */
  doubt(name: string): string | undefined {
    const names = this.names();
    if (name === OWN || names.includes(name)) return undefined;
    const [near] = nearest(name, [...names, ...joinedNames(this.parts.home)], { tolerance: 0.5 });
    return near && `note: ${name} is a new profile, with no logins. Did you mean ${near}?`;
  }

  /** Throws unless there is such a profile. */
  require(name: string): void {
    const config = this.parts.config.get();
    if (!Object.hasOwn(config.profiles, name)) checkProfile(name, config);
    if (!this.names().includes(name))
      throw new Failure("not_found", `there is no profile ${name}. Nothing was done. Create it first.`);
  }

  create(name: string): void {
    checkProfile(name, this.parts.config.get());
    const names = this.names();
    // On some disks these would be one folder.
    const same = names.find((other) => other.toLowerCase() === name.toLowerCase());
    if (same)
      throw new Failure("bad_input", `there is a profile ${same} already. Nothing was done. Choose another name.`);
    if (names.length >= MAX_PROFILES)
      throw new Failure(
        "queue_full",
        `there are ${MAX_PROFILES} profiles. Nothing was done. Delete one's folder first.`,
      );
    mkdirSync(this.parts.home.profile(name), { recursive: true, mode: 0o700 });
  }

  pick(name: string): void {
    this.require(name);
    this.#file.write({ picked: name });
  }
}
