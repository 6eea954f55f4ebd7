import type { Session } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";

/** Only a request that passes the gate can have its sign-in prompt answered. */
const GATED = (["Document", "XHR", "Fetch", "Script", "Stylesheet"] as const).map((resourceType) => ({ resourceType }));

/** Every request of these kinds pauses here. In an agent's tab an HTTP sign-in prompt is dismissed, since it would hang the tab. */
export async function openGate(browser: Session, isAgentFrame: (frameId: string) => boolean): Promise<void> {
  browser.on("Fetch.requestPaused", ({ requestId }) => {
    browser.send("Fetch.continueRequest", { requestId }).catch(ignore);
  });
  browser.on("Fetch.authRequired", ({ requestId, frameId }) => {
    const response = isAgentFrame(frameId) ? "CancelAuth" : "Default";
    browser.send("Fetch.continueWithAuth", { requestId, authChallengeResponse: { response } }).catch(ignore);
  });
  await browser.send("Fetch.enable", { patterns: GATED, handleAuthRequests: true });
}
