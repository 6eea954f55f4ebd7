// Reading the audit log and checking its chain. Neither needs a daemon.
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { systemCode } from "../core/errors.js";
import { type AuditLine, auditFile, digest, FORMAT, fileNumbers, isSealed, parseLine } from "./audit-format.js";

export interface Verification {
  ok: boolean;
  /** The lines found sound, up to the broken link if there is one. */
  lines: number;
  /** Where a crash cut a line short, as `file:line`. */
  torn: string[];
  /** The hash of the last sound line. Kept elsewhere, it shows later that the log up to it was not rewritten. */
  head: string | null;
  broken: { at: string; reason: string } | null;
}

/** Rotation may remove a file between the listing and the reading. */
function contentOf(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
}

/** Each call of `next` gives the whole lines that have been added since the last. */
export class AuditReader {
  #number = 0;
  #offset = 0;

  constructor(readonly folder: string) {}

  *next(): Generator<AuditLine> {
    const numbers = fileNumbers(this.folder);
    const size = statSync(auditFile(this.folder, this.#number), { throwIfNoEntry: false })?.size ?? -1;
    if (size === this.#offset && numbers.at(-1) === this.#number) return;
    // The log was cleared away, and has begun again.
    if (size < this.#offset) [this.#number, this.#offset] = [0, 0];
    for (const number of numbers.filter((one) => one >= this.#number)) {
      const content = contentOf(auditFile(this.folder, number));
      const start = number === this.#number ? this.#offset : 0;
      [this.#number, this.#offset] = [number, content.lastIndexOf("\n") + 1];
      for (const text of content.toString("utf8", start, this.#offset).split("\n")) {
        const line = parseLine(text);
        if (line) yield line;
      }
    }
  }
}

interface Stored {
  text: string;
  at: string;
  file: number;
  /** No newline follows it. */
  unfinished: boolean;
}

function* storedLines(folder: string): Generator<Stored> {
  for (const file of fileNumbers(folder)) {
    const path = auditFile(folder, file);
    const texts = contentOf(path).toString().split("\n");
    for (const [index, text] of texts.entries()) {
      const unfinished = index === texts.length - 1;
      if (text || !unfinished) yield { text, at: `${basename(path)}:${index + 1}`, file, unfinished };
    }
  }
}

/** Why a line cannot follow the last whole one, and the torn one between them if there is one. */
function flawOf(line: AuditLine, { text, file }: Stored, head: string | null, torn?: Stored): string | undefined {
  if (line.version > FORMAT) return `it is in format ${line.version}, which needs a newer tabwarden`;
  if ((line.version !== 1 || "hash" in line) && !isSealed(text)) return "the line was edited";
  if (torn) {
    // Format 1 hashed a torn line without its trailing spaces.
    const follows = line.previous === digest(line.version === 1 ? torn.text.trimEnd() : torn.text);
    if (!follows) return `the line before it (${torn.at}) was damaged or inserted`;
    return (line.lastWhole ?? head) === head ? undefined : "a line before the torn one was removed";
  }
  if (head !== null) return line.previous === head ? undefined : "a line before it was edited, removed or moved";
  const opensFile = file > 1 && (line.oldest !== undefined || line.version === 1);
  return line.previous === "" || opensFile ? undefined : "the lines before it were removed or moved";
}

export function verifyAudit(folder: string): Verification {
  const found: Verification = { ok: true, lines: 0, torn: [], head: null, broken: null };
  const broken = (at: string, reason: string): Verification => ({ ...found, ok: false, broken: { at, reason } });
  let first: Stored | undefined;
  let torn: Stored | undefined;
  let version = 1;
  let oldest = 1;
  for (const stored of storedLines(folder)) {
    first ??= stored;
    const line = parseLine(stored.text);
    if (!line) {
      torn = stored;
      continue;
    }
    const flaw = flawOf(line, stored, found.head, torn);
    if (flaw) return broken(stored.at, flaw);
    if (torn) found.torn.push(torn.at);
    torn = undefined;
    found.lines++;
    found.head = digest(stored.text);
    version = line.version;
    oldest = line.oldest ?? oldest;
  }
  // Only format 1 ended a torn line before it had another to add.
  if (torn && !torn.unfinished && version > 1) return broken(torn.at, "the line was damaged or inserted");
  if (torn) found.torn.push(torn.at);
  if (first && first.file > oldest) return broken(first.at, "the files before it were removed, and not by rotation");
  return found;
}
