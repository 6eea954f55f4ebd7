import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "./home.js";

export interface AuditEntry {
  agent: string;
  task: string;
  tool: string;
  tab?: string | undefined;
  /** The origin alone: paths and queries may hold secrets. */
  origin?: string | undefined;
  /** The agent's own words for its target. */
  element?: string | undefined;
  /** What allowed it, where something had to. */
  authority?: string | undefined;
  /** `ok`, or the error's code. */
  outcome: string;
}

const FORMAT = 1;
const ROTATE_BYTES = 4 * 1024 * 1024;

function digest(line: string): string {
  return createHash("sha256").update(line).digest("hex");
}

/** One line a call, in numbered files. Each line holds the hash of the line before it. */
export class AuditLog {
  readonly #folder: string;
  #number: number;
  #size = 0;
  #previous = "";

  constructor(home: Home) {
    this.#folder = home.folder("audit");
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    this.#number = Math.max(
      1,
      ...readdirSync(this.#folder).map((name) => Number(/^(\d+)\.jsonl$/.exec(name)?.[1] ?? 0)),
    );
    if (!statSync(this.#path, { throwIfNoEntry: false })) return;
    const text = readFileSync(this.#path, "utf8");
    this.#size = Buffer.byteLength(text);
    this.#previous = text && digest(text.trimEnd().slice(text.trimEnd().lastIndexOf("\n") + 1));
    // A line torn by a crash stays as it is, and the chain goes on from it.
    if (text && !text.endsWith("\n")) appendFileSync(this.#path, "\n");
  }

  get #path(): string {
    return join(this.#folder, `${String(this.#number).padStart(6, "0")}.jsonl`);
  }

  append(entry: AuditEntry): void {
    if (this.#size >= ROTATE_BYTES) [this.#number, this.#size] = [this.#number + 1, 0];
    const line = JSON.stringify({
      version: FORMAT,
      time: new Date().toISOString(),
      ...entry,
      previous: this.#previous,
    });
    // The owner may have cleared the log away since the last call.
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    appendFileSync(this.#path, `${line}\n`, { mode: 0o600 });
    this.#size += line.length + 1;
    this.#previous = digest(line);
  }
}
