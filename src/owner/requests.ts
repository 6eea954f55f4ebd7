// What waits for the owner.
import { type Deadline, ignore, Signal } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";

export const SCOPES = ["once", "task", "always"] as const;
export type Scope = (typeof SCOPES)[number];

/** Its texts are already escaped and redacted. */
export interface OwnerRequest {
  id: string;
  kind: string;
  agent: string;
  project: string;
  origin: string | null;
  summary: string;
  /** Lines under the summary, such as a form's values. */
  details: readonly string[];
  tab: string | null;
  /** The answers on offer. */
  scopes: readonly Scope[];
}

/** The guest, by name, who answered in the owner's stead. */
type GuestsWord = `guest ${string}`;

export type Answer =
  | { verdict: "approved"; scope: Scope; by?: "elicitation" | "grant" | GuestsWord; withActions?: boolean | undefined }
  | { verdict: "denied"; note?: string | undefined; by?: GuestsWord }
  | { verdict: "expired" };

export interface WaitingRequest extends OwnerRequest {
  askedAt: string;
}

const MAX_WAITING = 200;

export class OwnerRequests {
  readonly changed = new Signal();
  readonly #waiting = new Map<string, { request: WaitingRequest; settle(answer: Answer): void }>();

  constructor(readonly announce: (request: OwnerRequest, quietly: boolean) => void) {}

  list(): WaitingRequest[] {
    return [...this.#waiting.values()].map(({ request }) => request);
  }

  /** The request is withdrawn when `until` is aborted, and expires after `ttlMs` if that is given. */
  async ask(request: OwnerRequest, until: Deadline, ttlMs?: number, quietly = false): Promise<Answer> {
    until.throwIfAborted();
    if (this.#waiting.size >= MAX_WAITING) {
      throw new Failure("queue_full", `${MAX_WAITING} requests wait for the owner. Nothing was done. Try again later.`);
    }
    let timer: NodeJS.Timeout | undefined;
    const answer = new Promise<Answer>((settle) => {
      this.#waiting.set(request.id, { request: { ...request, askedAt: new Date().toISOString() }, settle });
      if (ttlMs !== undefined) timer = setTimeout(settle, ttlMs, { verdict: "expired" });
    });
    this.announce(request, quietly);
    this.changed.notify();
    try {
      return await until.race(answer);
    } finally {
      clearTimeout(timer);
      this.#waiting.delete(request.id);
      this.changed.notify();
    }
  }

  /** A blocker that needs no decision. It stays listed until it is over, or the owner answers it either way. */
  tell(notice: Omit<OwnerRequest, "scopes">, until: Deadline): void {
    this.ask({ ...notice, scopes: ["once"] }, until).catch(ignore);
  }

  get(id: string): WaitingRequest {
    const waiting = this.#waiting.get(id);
    if (waiting) return waiting.request;
    throw new Failure(
      "not_found",
      `no request ${quote(clip(id, 20))} waits; it may have been answered or withdrawn. Nothing was changed. See tabwarden requests.`,
    );
  }

  answer(id: string, answer: Answer): OwnerRequest {
    const request = this.get(id);
    if (answer.verdict === "approved" && !request.scopes.includes(answer.scope)) {
      throw new Failure(
        "bad_input",
        `${id} cannot be approved with the scope ${answer.scope}. It still waits. Use ${request.scopes.join(" or ")}.`,
      );
    }
    this.#waiting.get(id)?.settle(answer);
    this.#waiting.delete(id);
    return request;
  }
}
