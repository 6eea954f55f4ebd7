import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../core/errors.js";
import { nearest } from "../core/nearest.js";
import { clip, quote } from "../core/text.js";

const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}_. -]{0,58}[\p{L}\p{N}])?$/u;
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const MAX_FILES = 500;

/** A folder of files that agents and people name. No name leads out of it. */
export class NamedFiles {
  constructor(
    readonly folder: string,
    readonly extension: string,
    readonly noun: string,
  ) {}

  names(): string[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : [])
      .filter((file) => file.endsWith(this.extension))
      .map((file) => file.slice(0, -this.extension.length))
      .filter((name) => NAME.test(name))
      .sort();
  }

  path(name: string): string {
    if (NAME.test(name) && !RESERVED_ON_WINDOWS.test(name)) return join(this.folder, name + this.extension);
    throw new Failure(
      "bad_input",
      `${quote(clip(name, 70))} cannot name a ${this.noun}. Nothing was done. Use up to 60 letters, digits and dashes, such as add-contact.`,
    );
  }

  /** Refuses a new name in a full folder. Nothing is dropped to make room: each was saved on purpose. */
  checkRoom(name: string): void {
    if (existsSync(this.path(name)) || this.names().length < MAX_FILES) return;
    throw new Failure(
      "bad_input",
      `there are ${MAX_FILES} ${this.noun}s already. Nothing was saved. Use the name of one, or remove one with browser_memory.`,
    );
  }

  /** The path, with its folder made. */
  pathToWrite(name: string): string {
    this.checkRoom(name);
    const path = this.path(name);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    return path;
  }

  existing(name: string): string {
    const path = this.path(name);
    if (existsSync(path)) return path;
    const near = nearest(name, this.names(), { limit: 5 });
    const next = near.length > 0 ? `The nearest are: ${near.join(", ")}.` : "None has been saved yet.";
    throw new Failure("not_found", `there is no ${this.noun} ${quote(name)}. Nothing was done. ${next}`);
  }
}
