import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { systemCode } from "../core/errors.js";
import { parseJson } from "../core/json.js";

const FORMAT = 1;
const ROTATE_BYTES = 1024 * 1024;

function linesOf(path: string): string[] {
  try {
    return readFileSync(path, "utf8").split("\n");
  } catch (error) {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  }
}

/** Records, a JSON line each, of which the newest one to two megabytes are kept. A line torn by a crash is passed over. */
export class Journal<T extends object> {
  #written = false;

  constructor(
    readonly path: string,
    readonly schema: z.ZodType<T>,
  ) {}

  /** With `flush` it outlasts a power cut, and not only a killed process. */
  append(record: T, flush = false): void {
    // The last process may have left its last line open.
    const line = `${this.#written ? "" : "\n"}${JSON.stringify({ version: FORMAT, ...record })}\n`;
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) >= ROTATE_BYTES)
      renameSync(this.path, `${this.path}.1`);
    appendFileSync(this.path, line, { mode: 0o600, flush });
    this.#written = true;
  }

  /** Oldest first. */
  read(): T[] {
    return this.#records(this.#lines());
  }

  /** The last few whose field has that value, oldest first. Only those are parsed. */
  latest(field: keyof T & string, value: string, most: number): T[] {
    const pair = JSON.stringify({ [field]: value }).slice(1, -1);
    const lines = this.#lines().filter((line) => line.includes(pair));
    return this.#records(lines.slice(-most));
  }

  #lines(): string[] {
    return [`${this.path}.1`, this.path].flatMap(linesOf);
  }

  #records(lines: string[]): T[] {
    return lines.flatMap((line) => {
      const stored = parseJson(line);
      return Object(stored).version === FORMAT ? (this.schema.safeParse(stored).data ?? []) : [];
    });
  }
}
