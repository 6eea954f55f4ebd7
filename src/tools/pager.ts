// Cuts a result into texts of at most 8,192 bytes, each ending with the call that gives the next.
import { randomBytes } from "node:crypto";
import { setBounded } from "../core/bounded.js";
import { Failure } from "../core/errors.js";

export const MAX_RESULT_BYTES = 8192;
const MAX_CURSORS = 40;
const MAX_SOURCES = 6;
/** A line too long for what is left moves to the next page whole, unless that would waste more than this. */
const MAX_WASTE = 2500;

export interface Continuation {
  /** Starts every later page. */
  heading: string | undefined;
  call(cursor: string): string;
  /** Throws if the reader may no longer have the rest, which may have yet to be read from the page. */
  check?(): void;
}

/** Lines still to be shown, produced only as they are needed. */
class Source {
  readonly #unread: string[] = [];

  constructor(
    readonly lines: AsyncIterator<string>,
    readonly continuation: Continuation,
  ) {}

  async next(): Promise<string | undefined> {
    return this.#unread.pop() ?? ((await this.lines.next()).value as string | undefined);
  }

  putBack(line: string): void {
    this.#unread.push(line);
  }
}

/** The longest start of a text that fits, never splitting a character. */
function startWithin(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

export class Pager {
  readonly #cursors = new Map<string, { source: Source; page?: Promise<string> }>();
  readonly #sources = new Map<Source, true>();

  first(lines: AsyncIterable<string>, continuation: Continuation): Promise<string> {
    return this.#page(new Source(lines[Symbol.asyncIterator](), continuation), []);
  }

  /** Asking for a page again gives the same text. */
  next(cursor: string): Promise<string> {
    const entry = this.#cursors.get(cursor.trim());
    if (!entry)
      throw new Failure(
        "not_found",
        "that cursor has expired, or is another agent's. Make the first call again for a new one.",
      );
    const { heading, check } = entry.source.continuation;
    check?.();
    entry.page ??= this.#page(entry.source, heading ? [heading] : []);
    return entry.page;
  }

  async #page(source: Source, page: string[]): Promise<string> {
    const cursor = `c${randomBytes(4).toString("hex")}`;
    const more = `more: ${source.continuation.call(cursor)}`;
    const size = (line: string): number => Buffer.byteLength(line) + 1;
    let room = MAX_RESULT_BYTES - size(more) - page.reduce((sum, line) => sum + size(line), 0);
    for (let line = await source.next(); line !== undefined; line = await source.next()) {
      if (size(line) <= room) {
        page.push(line);
        room -= size(line);
        continue;
      }
      if (room > MAX_WASTE) {
        const start = startWithin(line, room - 1);
        page.push(start);
        // The mark keeps the rest of a page's line from passing for a line of ours.
        source.putBack(`…${line.slice(start.length)}`);
      } else {
        source.putBack(line);
      }
      this.#remember(cursor, source);
      return [...page, more].join("\n");
    }
    return page.join("\n");
  }

  #remember(cursor: string, source: Source): void {
    setBounded(this.#sources, source, true, MAX_SOURCES);
    setBounded(this.#cursors, cursor, { source }, MAX_CURSORS);
    for (const [other, entry] of this.#cursors) if (!this.#sources.has(entry.source)) this.#cursors.delete(other);
  }
}
