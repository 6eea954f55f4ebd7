import { readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type * as z from "zod";
import { Failure, systemCode } from "../core/errors.js";

/** A JSON file that carries its format's version, and is replaced whole or not at all. */
export class VersionedFile<T extends object> {
  constructor(
    readonly path: string,
    readonly version: number,
    readonly schema: z.ZodType<T>,
  ) {}

  read(): T | undefined {
    let stored: unknown;
    try {
      stored = JSON.parse(readFileSync(this.path, "utf8"));
    } catch (error) {
      if (systemCode(error) === "ENOENT") return undefined;
      if (!(error instanceof SyntaxError)) throw error;
    }
    const { version } = Object(stored) as { version?: unknown };
    if (typeof version === "number" && version > this.version) {
      throw new Failure(
        "unsupported",
        `${this.path} was written by a newer tabwarden (format ${version}). Upgrade tabwarden, or use another TABWARDEN_HOME.`,
      );
    }
    const parsed = this.schema.safeParse(stored);
    if (parsed.success && version === this.version) return parsed.data;
    throw new Failure(
      "error",
      `${this.path} is damaged. It was left as it is. Restore it, or move it away to start afresh.`,
    );
  }

  /** Without `durable` the file survives the daemon's death, but perhaps not the machine's. */
  write(value: T, { durable }: { durable: boolean }): void {
    writeFileAtomic.sync(this.path, `${JSON.stringify({ version: this.version, ...value })}\n`, {
      mode: 0o600,
      fsync: durable,
    });
  }
}
