import { pushBounded } from "../core/bounded.js";
import type { Signal } from "../core/deadline.js";

export type NewsKind = "download" | "popup" | "note";

export interface NewsItem {
  readonly kind: NewsKind;
  readonly at: number;
  /** The rest of its result line, already escaped. */
  text: string;
  /** `CLASS (evidence)`, if it went wrong. */
  failure?: string;
  finished: boolean;
  told?: boolean;
}

const MAX_ITEMS = 50;

/** What happened around a tab that neither its document nor its requests show. */
export class News {
  #items: NewsItem[] = [];
  #expected: { kind: NewsKind; from: number; until: number }[] = [];

  constructor(readonly changed: Signal) {}

  add(kind: NewsKind, text: string, finished = true): NewsItem {
    const item = { kind, text, finished, at: performance.now() };
    pushBounded(this.#items, item, MAX_ITEMS);
    this.changed.notify();
    return item;
  }

  /** For what a page may do over and over. */
  addOnce(kind: NewsKind, text: string): void {
    if (!this.#items.some((item) => item.text === text)) this.add(kind, text);
  }

  finish(item: NewsItem, text: string): void {
    Object.assign(item, { text, finished: true, told: false });
    this.changed.notify();
  }

  retract(item: NewsItem): void {
    this.#items = this.#items.filter((other) => other !== item);
    this.changed.notify();
  }

  /** Something announced a popup or a download that the browser has yet to report. */
  expect(kind: NewsKind, from: number, ms: number): void {
    pushBounded(this.#expected, { kind, from, until: performance.now() + ms }, 4);
  }

  expects(kind: NewsKind, since = 0): boolean {
    return this.#expected.some(
      (hope) =>
        hope.kind === kind &&
        hope.from >= since &&
        hope.until > performance.now() &&
        !this.#items.some(({ kind: arrived, at }) => at >= hope.from && (arrived === kind || arrived === "download")),
    );
  }

  /** Whether something that began after `since` is still under way. */
  busy(since: number): boolean {
    const unfinished = this.#items.some(({ at, finished }) => at >= since && !finished);
    return unfinished || this.expects("popup", since) || this.expects("download", since);
  }

  /** What no result has told yet. An unfinished download is told again when it ends. */
  take(): NewsItem[] {
    const fresh = this.#items.filter(({ told }) => !told);
    for (const item of fresh) item.told = true;
    this.#items = this.#items.filter(({ finished }) => !finished);
    if (fresh.length > 0) this.#expected = [];
    return fresh;
  }
}
