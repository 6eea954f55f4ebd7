import {
  closeSync,
  fdatasyncSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { Failure, messageOf } from "../core/errors.js";
import { clip } from "../core/text.js";
import { type AuditEntry, auditFile, digest, FORMAT, fileNumbers, parseLine, seal } from "./audit-format.js";
import type { Home } from "./home.js";

export type { AuditEntry };

const LIMITS = { fileBytes: 4 * 1024 * 1024, files: 25 };
const MAX_FIELD_CHARACTERS = 500;
const TAIL_BYTES = 64 * 1024;

interface OpenFile {
  descriptor: number;
  path: string;
  number: number;
  inode: number;
  size: number;
  /** It ends in the middle of a line. */
  unfinished: boolean;
}

function tailOf(path: string): string {
  const descriptor = openSync(path, "r");
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
    return tail.toString("utf8", 0, readSync(descriptor, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(descriptor);
  }
}

function bounded(entry: AuditEntry): AuditEntry {
  const fields = Object.entries(entry).map(([key, value]) => [
    key,
    typeof value === "string" ? clip(value, MAX_FIELD_CHARACTERS) : value,
  ]);
  return Object.fromEntries(fields);
}

/** One line a call, in numbered files. Each line holds the hash of the line before it. */
export class AuditLog {
  readonly #folder: string;
  #file: OpenFile | undefined;
  /** How the next line joins the chain. */
  #link: { previous: string; lastWhole?: string | undefined; note?: string } = { previous: "" };

  constructor(
    home: Home,
    readonly limits: typeof LIMITS = LIMITS,
  ) {
    this.#folder = home.folder("audit");
  }

  /** With `flush`, the line is on the disk when this returns, and it throws if it is not: the action must not go ahead. */
  append(entry: AuditEntry, { flush = false }: { flush?: boolean } = {}): void {
    try {
      const file = this.#current();
      this.#write(file, entry);
      if (flush) fdatasyncSync(file.descriptor);
    } catch (error) {
      this.close();
      const problem = `the audit log cannot be written (${messageOf(error)})`;
      if (flush)
        throw new Failure("error", `${problem}. The action was not done. Ask the owner to mend ${this.#folder}.`);
      console.error(problem);
    }
  }

  close(): void {
    const file = this.#file;
    this.#file = undefined;
    if (file) closeSync(file.descriptor);
  }

  #write(file: OpenFile, entry: AuditEntry): void {
    const oldest = file.size === 0 ? this.#prune(file.number) : undefined;
    const line = seal({ version: FORMAT, time: new Date().toISOString(), ...bounded(entry), oldest, ...this.#link });
    const bytes = Buffer.from(`${file.unfinished ? "\n" : ""}${line}\n`);
    writeFileSync(file.descriptor, bytes);
    file.size += bytes.length;
    file.unfinished = false;
    this.#link = { previous: digest(line) };
  }

  #current(): OpenFile {
    let file = this.#file;
    // The owner may have cleared the log away, or moved it, since the last line.
    const found = file && statSync(file.path, { throwIfNoEntry: false });
    if (!file || found?.ino !== file.inode || found.size !== file.size) file = this.#resume();
    return file.size >= this.limits.fileBytes && !file.unfinished ? this.#open(file.number + 1, false) : file;
  }

  /** Takes up the log as it is on the disk. */
  #resume(): OpenFile {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const number = fileNumbers(this.#folder).findLast((one) => statSync(auditFile(this.#folder, one)).size > 0);
    if (number === undefined) {
      if (this.#link.previous) this.#link = { previous: "", note: "the log before this line was removed" };
      return this.#open(1, false);
    }
    const tail = tailOf(auditFile(this.#folder, number));
    const unfinished = !tail.endsWith("\n");
    // What this daemon remembers stands, so that lines removed under it leave a broken link.
    if (unfinished || !this.#link.previous) {
      const lines = tail.replace(/\n$/, "").split("\n");
      const [last = "", whole] = [lines.at(-1), lines.findLast(parseLine)];
      this.#link = { previous: digest(last), lastWhole: whole && whole !== last ? digest(whole) : undefined };
    }
    return this.#open(number, unfinished);
  }

  #open(number: number, unfinished: boolean): OpenFile {
    this.close();
    const path = auditFile(this.#folder, number);
    const descriptor = openSync(path, "a", 0o600);
    const { ino: inode, size } = fstatSync(descriptor);
    this.#file = { descriptor, path, number, inode, size, unfinished };
    return this.#file;
  }

  /** Removes the files beyond the bound, and returns the number of the oldest that should be left. */
  #prune(newest: number): number {
    const oldest = Math.max(1, newest - this.limits.files + 1);
    for (const number of fileNumbers(this.#folder))
      if (number < oldest) rmSync(auditFile(this.#folder, number), { force: true });
    return oldest;
  }
}
