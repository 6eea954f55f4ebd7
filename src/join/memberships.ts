// The invitations that this home has taken up, and the hosts that its owner has agreed to reach.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import * as z from "zod";
import { isLoopbackName } from "../core/hosts.js";
import { readConfig } from "../store/config.js";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";

const MAX_HOSTS = 200;

const membership = z.object({ origin: z.url(), key: z.string() });
const hosts = z.object({ origins: z.array(z.string()) });

export type Membership = z.infer<typeof membership>;

export class Memberships {
  readonly #hosts: VersionedFile<z.infer<typeof hosts>>;

  constructor(readonly home: Home) {
    this.#hosts = new VersionedFile(home.file("known-hosts.json"), 1, hosts);
  }

  read(profile: string): Membership | undefined {
    return this.#file(profile).read();
  }

  write(profile: string, joined: Membership): void {
    this.home.create();
    mkdirSync(this.home.folder("joined"), { recursive: true, mode: 0o700 });
    this.#file(profile).write(joined);
    rmSync(this.home.pastMembership(profile), { force: true });
    const others = this.#knownOrigins().filter((origin) => origin !== joined.origin);
    this.#hosts.write({ origins: [...others, joined.origin].slice(-MAX_HOSTS) });
  }

  remove(profile: string): void {
    new VersionedFile(this.home.pastMembership(profile), 1, z.object({})).write({});
    rmSync(this.home.membership(profile), { force: true });
  }

  /** This machine is no stranger. */
  knows(origin: string): boolean {
    return isLoopbackName(new URL(origin).hostname) || this.#knownOrigins().includes(origin);
  }

  /** Whether the name stands for one of this home's own browsers. */
  isOwnProfile(profile: string): boolean {
    if (/^(default|own)$/i.test(profile) || existsSync(this.home.profile(profile))) return true;
    return Object.hasOwn(readConfig(this.home).profiles, profile);
  }

  #knownOrigins(): string[] {
    return this.#hosts.read()?.origins ?? [];
  }

  #file(profile: string): VersionedFile<Membership> {
    return new VersionedFile(this.home.membership(profile), 1, membership);
  }
}
