import type { Protocol, Session } from "../cdp/connection.js";
import { setBounded } from "../core/bounded.js";
import { ignore } from "../core/deadline.js";
import type { Page } from "../page/page.js";

const MAX_ANSWERED = 1000;

/** In an agent's tab a prompt would hang the page, so it is answered with the site's `basic` secret, or else dismissed. */
export function answerHttpPrompts(browser: Session, pageOf: (frameId: string) => Page | undefined): void {
  const answered = new Map<string, true>();

  async function answer({
    requestId,
    frameId,
    request,
    authChallenge: { source, origin },
  }: Protocol.Fetch.AuthRequiredEvent): Promise<Protocol.Fetch.AuthChallengeResponse> {
    const page = pageOf(frameId);
    if (!page || page.host.isOwners) return { response: "Default" };
    // A second prompt for one request means that the answer was wrong.
    const key = `${requestId} ${origin}`;
    if (source === "Proxy" || answered.has(key)) return { response: "CancelAuth" };
    const credentials = await page.host.credentials({ origin, url: request.url }).catch(ignore);
    if (!credentials) return { response: "CancelAuth" };
    setBounded(answered, key, true, MAX_ANSWERED);
    return { response: "ProvideCredentials", ...credentials };
  }

  browser.on("Fetch.authRequired", async (event) => {
    const authChallengeResponse = await answer(event);
    browser.send("Fetch.continueWithAuth", { requestId: event.requestId, authChallengeResponse }).catch(ignore);
  });
}
