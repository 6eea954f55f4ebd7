// The network gate. Set on a browser itself, it also sees a popup's first request. It sees each redirect hop.
import type { Protocol, Session } from "../cdp/connection.js";
import { ignore, within } from "../core/deadline.js";
import { answerHttpPrompts } from "./http-sign-in.js";
import type { SenderFinder } from "./senders.js";
import { refusalOf } from "./verdicts.js";

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }], body: "" };

/** Only a request that passes the gate can have its sign-in prompt answered. A prefetch is of the kind "Fetch". */
const GATED = (["Document", "XHR", "Fetch", "Script", "Stylesheet"] as const).map((resourceType) => ({
  resourceType,
}));

/** A tab that hangs must not hold up the others. */
const WIDEN_MS = 2000;
const EVERYTHING = [{ urlPattern: "*" }];
const DOCUMENTS = [{ resourceType: "Document" } as const];
const DOCUMENT_ANSWERS = { resourceType: "Document", requestStage: "Response" } as const;

/** Decides what becomes of the answer to a request for a document. */
type AnswerHandler = (paused: Protocol.Fetch.RequestPausedEvent) => Promise<unknown>;

interface Watch {
  onAnswer?: AnswerHandler;
  /** For a browser whose requests two sessions see: which of them this one judges. */
  only?: "documents" | "resources";
}

export class Gate {
  readonly #sessions = new Map<Session, Watch>();
  #widened: Promise<unknown> | undefined;

  /** Gates the requests of a session: a whole browser's, or one tab's or frame's. */
  watch(session: Session, senders: SenderFinder, watch: Watch = {}): Promise<unknown> {
    const { onAnswer, only } = watch;
    for (const old of this.#sessions.keys()) if (old.closed) this.#sessions.delete(old);
    this.#sessions.set(session, watch);
    session.on("Fetch.requestPaused", (paused) => {
      const isAnswer = paused.responseStatusCode !== undefined || paused.responseErrorReason !== undefined;
      if (only === "resources" && paused.resourceType === "Document" && !isAnswer)
        return void session.send("Fetch.continueRequest", { requestId: paused.requestId }).catch(ignore);
      const handled = onAnswer && isAnswer ? onAnswer(paused) : this.#decide(session, senders, paused);
      handled.catch(() => fail(session, paused.requestId, "Aborted"));
    });
    answerHttpPrompts(session, (frameId) => senders.known(frameId, false)?.page);
    return this.#enable(session, this.#widened ? EVERYTHING : GATED);
  }

  /** Images, fonts and the rest pause only once some policy has a `deny`, since each pause costs a millisecond. */
  watchEverything(): Promise<unknown> {
    this.#widened ??= Promise.allSettled(
      [...this.#sessions.keys()].map((session) => within(this.#enable(session, EVERYTHING), WIDEN_MS)),
    );
    return this.#widened;
  }

  #enable(session: Session, requests: Protocol.Fetch.RequestPattern[]): Promise<unknown> {
    const { onAnswer, only } = this.#sessions.get(session) ?? {};
    const patterns = [...(only === "documents" ? DOCUMENTS : requests), ...(onAnswer ? [DOCUMENT_ANSWERS] : [])];
    return session.send("Fetch.enable", { patterns, handleAuthRequests: true });
  }

  async #decide(session: Session, senders: SenderFinder, paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, frameId, resourceType, request } = paused;
    const isDocument = resourceType === "Document";
    if (senders.isOutcast(frameId)) return fail(session, requestId, "Aborted");
    const sender = senders.known(frameId, isDocument) ?? (await senders.trace(frameId, request.url, isDocument));
    const page = sender?.navigating && sender.page;
    if (page?.scrubbing) return void session.send("Fetch.fulfillRequest", { requestId, ...EMPTY_PAGE }).catch(ignore);
    const refusal = sender && (await refusalOf(sender, paused));
    if (refusal) return fail(session, requestId, refusal);
    if (page?.host.slot) await page.host.slot;
    if (page?.host.sites.deniesRequests) await this.watchEverything();
    if (page) await senders.beforeDocument?.(request.url);
    session.send("Fetch.continueRequest", { requestId }).catch(ignore);
  }
}

function fail(session: Session, requestId: string, errorReason: Protocol.Network.ErrorReason): void {
  session.send("Fetch.failRequest", { requestId, errorReason }).catch(ignore);
}
