import * as z from "zod";
import type { Home } from "./home.js";
import { VersionedFile } from "./versioned.js";

const schema = z.object({ tab: z.int(), ref: z.int(), request: z.int() });
type Counts = z.infer<typeof schema>;

/** Numbers are reserved on disk a block at a time. A daemon that is killed skips the rest of its blocks. */
const BLOCK: Counts = { tab: 20, ref: 2000, request: 200 };

/** The numbers behind `t3`, `e14` and `r7`. None is given twice within a home. */
export class Counters {
  readonly #file: VersionedFile<Counts>;
  readonly #last: Counts;
  #reserved: Counts;

  constructor(home: Home) {
    this.#file = new VersionedFile(home.file("counters.json"), 1, schema);
    this.#last = this.#file.read() ?? { tab: 0, ref: 0, request: 0 };
    this.#reserved = { ...this.#last };
  }

  next(kind: keyof Counts): number {
    if (this.#last[kind] >= this.#reserved[kind]) {
      const { tab, ref, request } = this.#last;
      this.#reserve({ tab: tab + BLOCK.tab, ref: ref + BLOCK.ref, request: request + BLOCK.request });
    }
    return ++this.#last[kind];
  }

  last(kind: keyof Counts): number {
    return this.#last[kind];
  }

  /** Gives back what was reserved and not used. */
  close(): void {
    this.#reserve({ ...this.#last });
  }

  #reserve(counts: Counts): void {
    this.#file.write(counts);
    this.#reserved = counts;
  }
}
