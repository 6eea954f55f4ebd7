// What became of each row of a CSV file: a file a row, replaced whole and flushed, so that no kill can tear one.
import { createHash } from "node:crypto";
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";

const schema = z.object({
  status: z.enum(["done", "failed", "in_doubt"]),
  /** Some of it may have reached the site, so it is not run again. */
  sent: z.boolean(),
  message: z.string(),
  output: z.string(),
  /** The command that ran it. */
  attempt: z.string(),
  /** Digests of its cells, by which it is known again after an edit. */
  cells: z.array(z.string()),
  /** The variables that turned out to hold a password. */
  hidden: z.array(z.string()).default([]),
});

export type Entry = z.output<typeof schema>;

export const JOURNAL_ID: RegExp = /^[\da-f]{20}-[\da-f]{20}$/;
export const ROW_KEY: RegExp = /^[\da-f]{20}-\d{1,6}$/;

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 20);
}

export class Journal {
  readonly folder: string;

  constructor(
    readonly home: Home,
    readonly id: string,
  ) {
    this.folder = join(home.folder("runs"), "rows", id);
  }

  static of(home: Home, playbook: string, file: string): Journal {
    return new Journal(home, `${digest(playbook.toLowerCase())}-${digest(file)}`);
  }

  /** How the name of the agent that runs its rows ends. */
  get mark(): string {
    return digest(this.id).slice(0, 6);
  }

  /** The same playbook's journals for other files. */
  siblings(): Journal[] {
    const [playbook = ""] = this.id.split("-");
    return listed(join(this.folder, ".."))
      .filter((id) => id !== this.id && id.startsWith(playbook) && JOURNAL_ID.test(id))
      .map((id) => new Journal(this.home, id));
  }

  keys(): string[] {
    return listed(this.folder)
      .flatMap((name) => /^([^.]+)\.json$/.exec(name)?.[1] ?? [])
      .filter((key) => ROW_KEY.test(key));
  }

  entries(): Map<string, Entry> {
    return new Map(
      this.keys().flatMap((key) => [this.read(key)].flatMap((entry) => (entry ? [[key, entry] as const] : []))),
    );
  }

  read(key: string): Entry | undefined {
    return this.#file(key).read();
  }

  write(key: string, entry: Entry): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    this.#file(key).write(entry);
    if (process.platform === "win32") return;
    // The new name is only on disk once its folder is.
    const folder = openSync(this.folder, "r");
    try {
      fsyncSync(folder);
    } finally {
      closeSync(folder);
    }
  }

  forget(key: string): void {
    rmSync(this.#file(key).path, { force: true });
  }

  #file(key: string): VersionedFile<Entry> {
    return new VersionedFile(join(this.folder, `${key}.json`), 1, schema);
  }
}

function listed(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}
