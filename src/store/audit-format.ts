// The audit log's files and lines, as both its writer and its readers know them.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../core/errors.js";

export interface AuditEntry {
  agent: string;
  task: string;
  tool: string;
  tab?: string | undefined;
  /** The origin alone: paths and queries may hold secrets. */
  origin?: string | undefined;
  /** The agent's own words for its target, or what an owner's command was about. */
  element?: string | undefined;
  /** The class of a consequential action, on the line before it. */
  kind?: string | undefined;
  /** What allowed it: a rule, a grant or an approval. */
  authority?: string | undefined;
  /** `ok`, or the error's code; `begun` on the line before a consequential action. */
  outcome: string;
}

export interface AuditLine extends AuditEntry {
  version: number;
  time: string;
  /** The hash of the line before; empty where a log starts. */
  previous: string;
  /** On a file's first line: the number of the oldest file that rotation kept. */
  oldest?: number | undefined;
  /** After a torn line, whose own link is lost: the hash of the last whole one. */
  lastWhole?: string | undefined;
  note?: string | undefined;
}

/** Format 1 has no `hash`, `oldest` or `lastWhole`. */
export const FORMAT = 2;
const SEAL = /,"hash":"([\da-f]{64})"\}$/;

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** A line carries its own hash too, as the newest has no successor to vouch for it. */
export function seal(line: AuditLine): string {
  const open = JSON.stringify(line).slice(0, -1);
  return `${open},"hash":"${digest(open)}"}`;
}

export function isSealed(text: string): boolean {
  const found = SEAL.exec(text);
  return found !== null && found[1] === digest(text.slice(0, found.index));
}

/** Gives `undefined` for a line that is torn or damaged. */
export function parseLine(text: string): AuditLine | undefined {
  try {
    const line = Object(JSON.parse(text)) as AuditLine;
    return typeof line.version === "number" && typeof line.previous === "string" ? line : undefined;
  } catch {
    return undefined;
  }
}

export function auditFile(folder: string, number: number): string {
  return join(folder, `${String(number).padStart(6, "0")}.jsonl`);
}

/** The numbers of the log's files, oldest first. */
export function fileNumbers(folder: string): number[] {
  try {
    const names = readdirSync(folder).filter((name) => /^\d{6,}\.jsonl$/.test(name));
    return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  }
}
