// A page's one screencast. It runs at the largest size that someone waits for, and else only keeps the tab awake.
import type { Protocol, Session } from "../cdp/connection.js";
import { type Deadline, ignore } from "../core/deadline.js";

export type Size = "small" | "full";
type Mode = Size | "awake";

export interface Shot {
  /** A JPEG, in base64. */
  data: string;
  /** The viewport that it shows, in CSS pixels. */
  width: number;
  height: number;
}

interface Waiter {
  size: Size;
  after: Shot | undefined;
  give(shot: Shot): void;
}

const TINY = 16;
const ON_DEMAND = { maxFramesInFlight: 1, sendLastFrame: true };
const SETTINGS: Record<Mode, Protocol.Page.StartScreencastRequest> = {
  awake: { maxWidth: TINY, maxHeight: TINY, everyNthFrame: 1000 },
  small: { maxWidth: 480, maxHeight: 480, quality: 60, ...ON_DEMAND },
  full: { maxWidth: 1920, maxHeight: 1920, quality: 75, ...ON_DEMAND },
};

/** The browser copies every frame of a running screencast, sent or not. So a small one is stopped between pictures. */
export const SMALL_REST_MS = 500;
/** How long a full one waits for its watcher to come back for more. */
const LINGER_MS = 500;
/** A browser that lacks `sendLastFrame` may have dropped the last change. A new start always brings a frame. */
const RECHECK_MS = 600;
const RETRY_MS = 50;
const NUDGE_MS = 1000;
/** A page that hangs, or waits for a navigation, answers no start until that is over. */
const MAX_UNANSWERED = 20;

export function jpegSize(jpeg: string): { width: number; height: number } {
  const head = Buffer.from(jpeg.slice(0, 4096), "base64");
  for (let at = 2; at + 9 <= head.length; at += 2 + head.readUInt16BE(at + 2))
    if ((head.readUInt16BE(at) & 0xfffc) === 0xffc0)
      return { height: head.readUInt16BE(at + 5), width: head.readUInt16BE(at + 7) };
  return { width: 0, height: 0 };
}

export class Screencast {
  readonly #waiters = new Set<Waiter>();
  #mode: Mode | undefined;
  #starts = 0;
  #unanswered = 0;
  /** Only of the screencast that now runs. */
  #latest: Shot | undefined;
  /** The browser sends no more until these are acknowledged. */
  #unacknowledged: number[] = [];
  #rest: NodeJS.Timeout | undefined;
  #recheck: NodeJS.Timeout | undefined;

  constructor(readonly session: Session) {
    session.on("Page.screencastFrame", (frame) => this.#receive(frame));
  }

  keepAwake(): Promise<void> {
    return this.#start("awake");
  }

  /** A very large capture can wait for ever for a frame that nobody asks for. Each new start asks for one. */
  async drawingFor<T>(capture: Promise<T>, until: Deadline): Promise<T> {
    const timer = setInterval(() => {
      if (this.#mode && this.#unanswered === 0) void this.#start(this.#mode);
    }, NUDGE_MS);
    return until.race(capture).finally(() => clearInterval(timer));
  }

  /** Drops the frames that wait here and in the browser. */
  forget(): void {
    if (this.#mode === "small" || this.#mode === "full") void this.#start(this.#mode);
  }

  /** What the page shows, as soon as that differs from `after`. It may be larger than was asked for. */
  async next(size: Size, after: Shot | undefined, until: Deadline): Promise<Shot> {
    until.throwIfAborted();
    const latest = size === "small" || this.#mode === "full" ? this.#latest : undefined;
    if (latest && latest.data !== after?.data) {
      if (size === "full") this.#restFor(LINGER_MS);
      return latest;
    }
    const waiter: Waiter = { size, after, give: ignore };
    const given = new Promise<Shot>((resolve) => {
      waiter.give = resolve;
    });
    this.#waiters.add(waiter);
    this.#adjust();
    try {
      return await until.race(given);
    } finally {
      // Not at once: a watcher that leaves is often followed by another.
      if (this.#waiters.delete(waiter)) this.#restFor(RETRY_MS);
    }
  }

  get #wanted(): Mode {
    if ([...this.#waiters].some(({ size }) => size === "full")) return "full";
    if (this.#rest) return this.#mode ?? "awake";
    return this.#waiters.size > 0 ? "small" : "awake";
  }

  #adjust(): void {
    const wanted = this.#wanted;
    if (wanted !== this.#mode) void this.#start(wanted);
    else if (this.#waiters.size > 0)
      for (const sessionId of this.#unacknowledged.splice(0))
        this.session.send("Page.screencastFrameAck", { sessionId }).catch(ignore);
  }

  /** Keeps the mode for so long, unless a full picture is wanted. */
  #restFor(ms: number): void {
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => {
      this.#rest = undefined;
      this.#adjust();
    }, ms);
  }

  async #start(mode: Mode, retryMs = RETRY_MS): Promise<void> {
    const { session } = this;
    const start = ++this.#starts;
    clearTimeout(this.#recheck);
    if (this.#mode) session.send("Page.stopScreencast").catch(ignore);
    this.#mode = mode;
    this.#latest = undefined;
    this.#unacknowledged = [];
    this.#unanswered++;
    try {
      await session.send("Page.startScreencast", { format: "jpeg", ...SETTINGS[mode] });
    } catch {
      // It is refused for a moment between two documents.
      if (!session.closed) setTimeout(() => start === this.#starts && void this.#start(mode, retryMs * 2), retryMs);
    } finally {
      this.#unanswered--;
    }
  }

  #receive({ data, metadata, sessionId }: Protocol.Page.ScreencastFrameEvent): void {
    if (this.#mode === "awake") return;
    this.#unacknowledged.push(sessionId);
    // It was on its way when the size changed.
    if (Object.values(jpegSize(data)).every((side) => side <= TINY)) {
      this.#adjust();
      return;
    }
    const { deviceWidth, deviceHeight, pageScaleFactor } = metadata;
    const scale = pageScaleFactor || 1;
    const shot = { data, width: Math.round(deviceWidth / scale), height: Math.round(deviceHeight / scale) };
    const isFirst = this.#latest === undefined;
    this.#latest = shot;
    const served = [...this.#waiters].filter(({ after }) => after?.data !== data);
    for (const waiter of served) {
      this.#waiters.delete(waiter);
      waiter.give(shot);
    }
    if (this.#mode === "full") this.#goOn(served, isFirst);
    // A still page sends nothing after its first frame, so that screencast costs nothing and can stay.
    else if (isFirst && served.length === 0) this.#adjust();
    else this.#pause();
  }

  #goOn(served: readonly Waiter[], isFirst: boolean): void {
    if (served.some(({ size }) => size === "full")) this.#restFor(LINGER_MS);
    clearTimeout(this.#recheck);
    if (!isFirst && this.#unanswered < MAX_UNANSWERED)
      this.#recheck = setTimeout(() => this.#waiters.size > 0 && void this.#start("full"), RECHECK_MS);
    this.#adjust();
  }

  #pause(): void {
    this.#restFor(SMALL_REST_MS);
    if (this.#unanswered < MAX_UNANSWERED) void this.#start("awake");
  }
}
