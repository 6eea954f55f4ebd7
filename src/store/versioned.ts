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
    /** An expendable file is not flushed to disk, so a power cut may damage it; it then reads as missing. */
    readonly options: { expendable?: boolean } = {},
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
    if (this.options.expendable) return undefined;
    throw new Failure(
      "error",
      `${this.path} is damaged. It was left as it is. Restore it, or move it away to start afresh.`,
    );
  }

  write(value: T): void {
    writeFileAtomic.sync(this.path, `${JSON.stringify({ version: this.version, ...value })}\n`, {
      mode: 0o600,
      fsync: !this.options.expendable,
    });
  }
}
