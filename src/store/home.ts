import { chmodSync, lstatSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Unix sockets take about 104 bytes of path on macOS and 108 on Linux. */
const MAX_SOCKET_PATH = 100;
const STICKY = 0o1000;

/** A profile's name becomes a folder's. */
export const PROFILE_NAME: RegExp = /^[a-z\d][\w.-]{0,63}$/i;

/** The paths within a home. */
export class Home {
  readonly path: string;

  constructor(path: string = process.env.TABWARDEN_HOME || join(homedir(), ".tabwarden")) {
    this.path = resolve(expandTilde(path));
  }

  create(): void {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    // One made by hand, to hold a config, is about to hold logins. A shared folder such as /tmp is left alone.
    const { uid, mode } = statSync(this.path);
    if (uid === process.getuid?.() && mode & 0o077 && !(mode & STICKY)) chmodSync(this.path, 0o700);
  }

  file(name: `${string}.${"yaml" | "json" | "log" | "lock"}`): string {
    return join(this.path, name);
  }

  folder(
    name:
      | "audit"
      | "downloads"
      | "incidents"
      | "joined"
      | "output"
      | "profiles"
      | "projects"
      | "playbooks"
      | "providers"
      | "runs"
      | "timeline",
  ): string {
    return join(this.path, name);
  }

  profile(name: string): string {
    return join(this.folder("profiles"), name);
  }

  /** Exists while that profile's name stands for another daemon's shared tabs. */
  membership(profile: string): string {
    return join(this.folder("joined"), `${profile}.json`);
  }

  /** Exists once a visit under that name has been left, so that the name does not turn into a browser of this home. */
  pastMembership(profile: string): string {
    return join(this.folder("joined"), `${profile}.left`);
  }

  /** `policy` remembers a project's policy files, as seen and as trusted; `folder` exists once the owner has trusted it. */
  trustRecord(project: string, what: "policy" | "folder"): string {
    return join(this.path, "trust", `${digestOf(project)}.${what}.json`);
  }

  /** The same for every client, whatever its `TMPDIR` and however it spells the home. */
  get socket(): string {
    const real = realPathOrSelf(this.path);
    const inside = join(real, "daemon.sock");
    if (process.platform !== "win32" && Buffer.byteLength(inside) <= MAX_SOCKET_PATH) return inside;
    const digest = digestOf(real);
    return process.platform === "win32"
      ? `\\\\.\\pipe\\tabwarden-${digest}`
      : join(privateSocketFolder(), `${digest}.sock`);
  }
}

function digestOf(path: string): string {
  // Loading `crypto` costs every command a few milliseconds, and few need it.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(path).digest("hex").slice(0, 24);
}

export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}

export function realPathOrSelf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

function privateSocketFolder(): string {
  const folder = `/tmp/tabwarden-${process.getuid?.()}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  if (uid !== process.getuid?.() || (mode & 0o077) !== 0) {
    throw new Error(
      `${folder} is open to other users, so it cannot hold the daemon's socket. Remove it, or use a shorter TABWARDEN_HOME.`,
    );
  }
  return folder;
}
