// The network gate. It is set on the browser itself, so it also sees a popup's first request and each redirect hop.
import type { Protocol, Session } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";
import { answerHttpPrompts } from "./http-sign-in.js";
import { Senders } from "./senders.js";
import { refusalOf } from "./verdicts.js";

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }], body: "" };

/** Only a request that passes the gate can have its sign-in prompt answered. A prefetch is of the kind "Fetch". */
const GATED = (["Document", "XHR", "Fetch", "Script", "Stylesheet"] as const).map((resourceType) => ({
  resourceType,
}));

export class Gate {
  readonly senders: Senders;
  #widened: Promise<unknown> | undefined;

  constructor(readonly browser: Session) {
    this.senders = new Senders(browser);
    browser.on("Fetch.requestPaused", (paused) => {
      this.#decide(paused).catch(() => this.#fail(paused.requestId, "Aborted"));
    });
    answerHttpPrompts(browser, (frameId) => this.senders.known(frameId, false)?.page);
  }

  open(): Promise<unknown> {
    return this.browser.send("Fetch.enable", { patterns: GATED, handleAuthRequests: true });
  }

  /** Images, fonts and the rest pause only once some policy has a `deny`, since each pause costs a millisecond. */
  watchEverything(): Promise<unknown> {
    this.#widened ??= this.browser
      .send("Fetch.enable", { patterns: [{ urlPattern: "*" }], handleAuthRequests: true })
      .catch(ignore);
    return this.#widened;
  }

  async #decide(paused: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { browser, senders } = this;
    const { requestId, frameId, resourceType, request } = paused;
    const isDocument = resourceType === "Document";
    if (senders.isOutcast(frameId)) return this.#fail(requestId, "Aborted");
    const sender = senders.known(frameId, isDocument) ?? (await senders.trace(frameId, request.url, isDocument));
    const page = sender?.navigating && sender.page;
    if (page?.scrubbing) return void browser.send("Fetch.fulfillRequest", { requestId, ...EMPTY_PAGE }).catch(ignore);
    const refusal = sender && (await refusalOf(sender, paused));
    if (refusal) return this.#fail(requestId, refusal);
    if (page?.host.slot) await page.host.slot;
    if (page?.host.sites.deniesRequests) await this.watchEverything();
    browser.send("Fetch.continueRequest", { requestId }).catch(ignore);
  }

  #fail(requestId: string, errorReason: Protocol.Network.ErrorReason): void {
    this.browser.send("Fetch.failRequest", { requestId, errorReason }).catch(ignore);
  }
}
