import type { Protocol, Session } from "../cdp/connection.js";
import { pushBounded, setBounded } from "../core/bounded.js";
import type { Signal } from "../core/deadline.js";
import type { Writes } from "../injected/edits.js";
import { hasSaved, maySave } from "./saving.js";

export interface Exchange {
  readonly index: number;
  readonly id: string;
  readonly loaderId: string;
  readonly type: string;
  readonly method: string;
  readonly url: string;
  readonly requestHeaders: Protocol.Network.Headers;
  readonly hasBody: boolean;
  readonly sameOrigin: boolean;
  readonly startedAt: number;
  /** By the browser's clock, in milliseconds since the epoch. */
  readonly sentAt: number;
  /** It is of the kind that stores what was entered: a write to the page's own site, and no telemetry. */
  readonly saves: boolean;
  /** It repeats by itself, as a poll does, so no action is taken to have caused it. */
  readonly background: boolean;
  session: Session;
  status?: number;
  responseHeaders?: Protocol.Network.Headers;
  mimeType?: string;
  /** The browser's error, such as `net::ERR_CONNECTION_REFUSED`. */
  error?: string;
  canceled?: boolean;
  finished: boolean;
  /** Bytes of the body still to come, where the response says. */
  outstanding?: number;
  lastHeardAt: number;
  /** How much of it a result has told. */
  told?: "pending" | "all";
}

const MAX_EXCHANGES = 500;
const AWAITED_TYPES = new Set(["Document", "Fetch", "XHR", "Script", "Stylesheet"]);
/** Chromium never finishes a response whose body the page does not read. After this much silence it counts as ended. */
const SILENCE_ENDS_BODY_MS = 600;
const SOCKET_REPLY_MS = 500;
const RECURRENCE = { minGapMs: 30, maxGapMs: 15_000, slackMs: 200, times: 2 };

export function header(headers: Protocol.Network.Headers | undefined, name: string): string | undefined {
  return Object.entries(headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];
}

export function hasEnded({ finished, status, outstanding, lastHeardAt }: Exchange): boolean {
  return (
    finished || (status !== undefined && (outstanding === 0 || performance.now() - lastHeardAt > SILENCE_ENDS_BODY_MS))
  );
}

/** Images, fonts and other sites' beacons change nothing that an agent reads. */
export function isAwaited({ type, sameOrigin }: Exchange): boolean {
  return AWAITED_TYPES.has(type) || (type === "Ping" && sameOrigin);
}

function signatureOf({ request, initiator }: Protocol.Network.RequestWillBeSentEvent): string {
  const sites = initiator.stack?.callFrames
    .slice(0, 12)
    .map(({ lineNumber, columnNumber }) => `${lineNumber}:${columnNumber}`);
  // A poll may add the time, or a random number, to get past caches.
  const asked = `${request.url.slice(0, 1000)} ${request.postData ?? ""}`.replace(/\d*\.\d{6,}|\d{9,}/g, "#");
  return `${request.method} ${asked} ${sites}`;
}

/** A tab's recent requests. */
export class NetworkLog {
  readonly exchanges: Exchange[] = [];
  /** Grows with each event that may make the page do more. */
  activity = 0;
  /** While an input's effects are awaited, repetition is not evidence of a poll. */
  learning = true;
  readonly #open = new Map<string, Exchange>();
  readonly #recurrences = new Map<string, { times: number; at: number; gap: number }>();
  #savedAt = 0;
  #lastIndex = 0;
  #socketSentAt: number | undefined;

  constructor(readonly changed: Signal) {}

  listen(session: Session): void {
    session.on("Network.requestWillBeSent", (event) => this.#onRequest(session, event));
    session.on("Network.responseReceived", ({ requestId, response }) =>
      this.#update(requestId, { ...responseFacts(response), session }),
    );
    session.on("Network.dataReceived", ({ requestId, dataLength }) => {
      const outstanding = this.#open.get(requestId)?.outstanding;
      this.#update(requestId, outstanding === undefined ? {} : { outstanding: Math.max(0, outstanding - dataLength) });
    });
    session.on("Network.loadingFinished", ({ requestId }) => this.#update(requestId, { finished: true, session }));
    session.on(
      "Network.loadingFailed",
      ({ requestId, errorText, canceled = false, corsErrorStatus, blockedReason }) => {
        const reason = corsErrorStatus
          ? `CORS ${corsErrorStatus.corsError}`
          : blockedReason && `blocked by ${blockedReason === "inspector" ? "policy" : blockedReason}`;
        this.#update(requestId, { finished: true, error: reason ?? errorText, canceled });
      },
    );
    session.on("Network.webSocketFrameSent", () => {
      this.#socketSentAt = performance.now();
    });
    session.on("Network.webSocketFrameReceived", () => {
      if (this.#socketSentAt !== undefined) this.activity++;
      this.#socketSentAt = undefined;
      this.changed.notify();
    });
  }

  /** The unfinished requests that an action, begun at `since`, should wait for. */
  awaited(since: number): Exchange[] {
    return [...this.#open.values()].filter(
      (exchange) => exchange.startedAt >= since && !exchange.background && isAwaited(exchange) && !hasEnded(exchange),
    );
  }

  /** The requests for data that an action, begun at `since`, is taken to have made. */
  causedSince(since: number): Exchange[] {
    return this.exchanges.filter(
      ({ startedAt, background, type }) => startedAt >= since && !background && /Fetch|XHR/.test(type),
    );
  }

  awaitsSocketReply(since: number): boolean {
    return (
      this.#socketSentAt !== undefined &&
      this.#socketSentAt >= since &&
      performance.now() - this.#socketSentAt < SOCKET_REPLY_MS
    );
  }

  /** When the last request that saved something was sent, and the last that has failed to or has yet to. */
  writes(): Writes {
    const unsaved = this.exchanges.findLast((one) => one.saves && !one.background && !hasSaved(one));
    return { savedAt: this.#savedAt, unsavedAt: unsaved?.sentAt ?? 0 };
  }

  /** Older exchanges may have been dropped. */
  get isFull(): boolean {
    return this.exchanges.length >= MAX_EXCHANGES;
  }

  /** The last hop of the request for a document. */
  documentOf(loaderId: string): Exchange | undefined {
    return this.exchanges.findLast(({ id }) => id === loaderId);
  }

  /** The requests of a document that has been replaced may never be reported as ended. */
  abandonBefore(loaderId: string): void {
    for (const [id, exchange] of this.#open) {
      if (exchange.loaderId === loaderId) continue;
      Object.assign(exchange, { finished: true, canceled: exchange.status === undefined });
      this.#open.delete(id);
    }
  }

  #onRequest(session: Session, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, redirectResponse, loaderId, type = "Other" } = event;
    // A worker's script has no loader, and its end is reported to the worker alone.
    if (!/^https?:/.test(request.url) || !loaderId) return;
    const previous = this.#open.get(requestId);
    if (redirectResponse) this.#update(requestId, { ...responseFacts(redirectResponse), finished: true });
    const now = performance.now();
    const exchange: Exchange = {
      index: ++this.#lastIndex,
      id: requestId,
      loaderId,
      type,
      method: request.method,
      url: request.url.slice(0, 8000),
      requestHeaders: request.headers,
      hasBody: request.hasPostData ?? false,
      sameOrigin: request.url.split("/", 3).join() === event.documentURL.split("/", 3).join(),
      sentAt: event.wallTime * 1000,
      saves: maySave(event),
      startedAt: previous?.startedAt ?? now,
      background:
        previous?.background ?? ((type === "Fetch" || type === "XHR") && this.#recurs(signatureOf(event), now)),
      session,
      finished: false,
      lastHeardAt: now,
    };
    pushBounded(this.exchanges, exchange, MAX_EXCHANGES);
    setBounded(this.#open, requestId, exchange, MAX_EXCHANGES);
    this.#stir(exchange);
  }

  #recurs(signature: string, now: number): boolean {
    const known = this.#recurrences.get(signature);
    const gap = now - (known?.at ?? Number.NEGATIVE_INFINITY);
    // Two loads in a row are no poll unless the third keeps their pace.
    const inStep = known !== undefined && gap < Math.min(RECURRENCE.maxGapMs, 3 * known.gap + RECURRENCE.slackMs);
    const times = inStep ? known.times : 0;
    const recurs = times >= RECURRENCE.times;
    if ((this.learning || recurs) && gap > RECURRENCE.minGapMs) {
      setBounded(this.#recurrences, signature, { times: times + 1, at: now, gap }, 200);
    }
    return recurs;
  }

  forgetRecurrences(): void {
    this.#recurrences.clear();
  }

  #update(id: string, facts: Partial<Exchange>): void {
    const exchange = this.#open.get(id);
    if (!exchange) return;
    Object.assign(exchange, facts, { lastHeardAt: performance.now() });
    if (hasSaved(exchange)) this.#savedAt = Math.max(this.#savedAt, exchange.sentAt);
    if (exchange.finished) this.#open.delete(id);
    this.#stir(exchange);
  }

  #stir(exchange: Exchange): void {
    if (exchange.background || !isAwaited(exchange)) return;
    this.activity++;
    this.changed.notify();
  }
}

function responseFacts({ status, headers, mimeType }: Protocol.Network.Response): Partial<Exchange> {
  const length = header(headers, "content-encoding") ? undefined : header(headers, "content-length");
  const outstanding = status === 204 ? 0 : length === undefined ? undefined : Number(length);
  return { status, responseHeaders: headers, mimeType, ...(outstanding !== undefined && { outstanding }) };
}

/** A response's body, or `undefined` if the browser no longer has it. */
export async function responseBody({ session, id, finished, status = 0 }: Exchange): Promise<Buffer | undefined> {
  // A redirect shares its id with the hop after it.
  if (status >= 300 && status < 400 && status !== 304) return undefined;
  try {
    if (!finished) {
      const partial = await session.send("Network.streamResourceContent", { requestId: id }).catch(() => undefined);
      if (partial) return Buffer.from(partial.bufferedData, "base64");
    }
    const { body, base64Encoded } = await session.send("Network.getResponseBody", { requestId: id });
    return Buffer.from(body, base64Encoded ? "base64" : "utf8");
  } catch {
    return undefined;
  }
}

export async function requestBody({ session, id, hasBody }: Exchange): Promise<string | undefined> {
  if (!hasBody) return "";
  const sent = await session.send("Network.getRequestPostData", { requestId: id }).catch(() => undefined);
  return sent?.base64Encoded ? Buffer.from(sent.postData, "base64").toString() : sent?.postData;
}
