// The timeline on disk: numbered segments, each a file of JSON lines and a file of JPEGs laid end to end.
// All tasks share them, so that dropping the first segment drops what is oldest.
import { appendFile, mkdir, open, readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ignore } from "../core/deadline.js";
import { systemCode } from "../core/errors.js";
import { type Entry, entriesIn, lineOf, type PictureEntry, type StepEntry } from "./timeline-format.js";

export interface Segment {
  readonly number: number;
  jsonl: number;
  jpegs: number;
}

export interface NewPicture {
  task: string;
  step: string;
  data: Buffer;
}

const KINDS = ["jsonl", "jpegs"] as const;
const SEGMENTS_TO_A_CAP = 16;
/** A segment's lines are parsed in one go, while agents' calls wait. */
const MAX_LINES_BYTES = 256 * 1024;

function isWholeJpeg(data: Buffer): boolean {
  return data.toString("hex", 0, 2) === "ffd8" && data.toString("hex", data.length - 2) === "ffd9";
}

export class TimelineStore {
  #segments: Promise<Segment[]> | undefined;
  /** A crash or a full disk may have left the last line open. */
  #mayBeTorn = true;

  constructor(readonly folder: string) {}

  /** Oldest first. */
  segments(): Promise<Segment[]> {
    this.#segments ??= this.#list();
    return this.#segments;
  }

  /** One call at a time. Room is made first, so the files are never over the cap. */
  async append(items: readonly (StepEntry | NewPicture)[], cap: number): Promise<void> {
    try {
      const last = (await this.segments()).at(-1);
      // The owner may have deleted the files, and a picture's place has to be right.
      if (last && !isDeepStrictEqual(last, await this.#measure(last.number))) this.#segments = undefined;
      const segments = await this.segments();
      await this.#trim(segments, cap);
      for (let next = 0; next < items.length && cap > 0; ) next = await this.#fill(segments, items, next, cap);
    } catch (error) {
      this.#segments = undefined;
      this.#mayBeTorn = true;
      throw error;
    }
  }

  async entries(segment: Segment): Promise<Entry[]> {
    return entriesIn((await readFile(this.#path(segment, "jsonl"), "utf8").catch(ignore)) ?? "");
  }

  async picture(segment: Segment, { at, bytes }: PictureEntry): Promise<Buffer | undefined> {
    const file = at + bytes <= segment.jpegs && (await open(this.#path(segment, "jpegs")).catch(ignore));
    if (!file) return undefined;
    const { buffer, bytesRead } = await file.read(Buffer.alloc(bytes), 0, bytes, at).finally(() => file.close());
    // After a power cut, a line may point to what was written later.
    return bytesRead === bytes && isWholeJpeg(buffer) ? buffer : undefined;
  }

  /** Writes as many items as the last segment takes, and returns the place of the next. */
  async #fill(
    segments: Segment[],
    items: readonly (StepEntry | NewPicture)[],
    from: number,
    cap: number,
  ): Promise<number> {
    const isFull = ({ jsonl, jpegs }: Segment): boolean =>
      jsonl >= MAX_LINES_BYTES || jsonl + jpegs >= cap / SEGMENTS_TO_A_CAP;
    const last = segments.at(-1);
    const segment = last && !isFull(last) ? last : { number: (last?.number ?? 0) + 1, jsonl: 0, jpegs: 0 };
    let text = this.#mayBeTorn && segment.jsonl > 0 ? "\n" : "";
    const grown = { ...segment, jsonl: segment.jsonl + text.length };
    const pictures: Buffer[] = [];
    let next = from;
    do {
      const item = items[next++] as StepEntry | NewPicture;
      const bytes = "data" in item ? item.data.length : 0;
      const line = lineOf("data" in item ? { task: item.task, pictureOf: item.step, at: grown.jpegs, bytes } : item);
      // One item must not push out all the others.
      if (bytes + Buffer.byteLength(line) > cap / 2) continue;
      if ("data" in item) pictures.push(item.data);
      text += line;
      grown.jsonl += Buffer.byteLength(line);
      grown.jpegs += bytes;
    } while (next < items.length && !isFull(grown));
    if (text === "") return next;

    const older = segments.filter((one) => one !== segment);
    await this.#trim(older, cap - grown.jsonl - grown.jpegs);
    segments.splice(0, segments.length, ...older, segment);
    // Not recursive: a home that was deleted is to stay so.
    if (segment.jsonl === 0) await mkdir(this.folder, 0o700).catch(ignore);
    if (pictures.length > 0) await appendFile(this.#path(segment, "jpegs"), Buffer.concat(pictures), { mode: 0o600 });
    await appendFile(this.#path(segment, "jsonl"), text, { mode: 0o600 });
    Object.assign(segment, grown);
    this.#mayBeTorn = false;
    return next;
  }

  async #trim(segments: Segment[], room: number): Promise<void> {
    let size = segments.reduce((sum, { jsonl, jpegs }) => sum + jsonl + jpegs, 0);
    while (size > room && segments.length > 0) {
      const oldest = segments.shift() as Segment;
      size -= oldest.jsonl + oldest.jpegs;
      await Promise.all(KINDS.map((kind) => rm(this.#path(oldest, kind), { force: true })));
    }
  }

  async #list(): Promise<Segment[]> {
    const names = await readdir(this.folder).catch((error: unknown) => {
      if (systemCode(error) !== "ENOENT") console.error(error);
      return [];
    });
    const numbers = new Set(names.flatMap((name) => /^(\d{8})\.(?:jsonl|jpegs)$/.exec(name)?.[1] ?? []).map(Number));
    return Promise.all([...numbers].sort((a, b) => a - b).map((number) => this.#measure(number)));
  }

  async #measure(number: number): Promise<Segment> {
    const [jsonl, jpegs] = await Promise.all(KINDS.map((kind) => stat(this.#path({ number }, kind)).catch(ignore)));
    return { number, jsonl: jsonl?.size ?? 0, jpegs: jpegs?.size ?? 0 };
  }

  #path({ number }: Pick<Segment, "number">, kind: (typeof KINDS)[number]): string {
    return join(this.folder, `${String(number).padStart(8, "0")}.${kind}`);
  }
}
