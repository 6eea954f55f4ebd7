import type { Session } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";

import type { Page } from "../page/page.js";

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }], body: "" };

/** Only a request that passes the gate can have its sign-in prompt answered. */
const GATED = (["Document", "XHR", "Fetch", "Script", "Stylesheet"] as const).map((resourceType) => ({ resourceType }));

/** Every request of these kinds pauses here. In an agent's tab an HTTP sign-in prompt is dismissed, since it would hang the tab. */
export async function openGate(browser: Session, pageOf: (frameId: string) => Page | undefined): Promise<void> {
  browser.on("Fetch.requestPaused", async ({ requestId, frameId, resourceType }) => {
    const page = resourceType === "Document" ? pageOf(frameId) : undefined;
    if (page?.scrubbing) return void browser.send("Fetch.fulfillRequest", { requestId, ...EMPTY_PAGE }).catch(ignore);
    if (page?.host.slot) await page.host.slot;
    browser.send("Fetch.continueRequest", { requestId }).catch(ignore);
  });
  browser.on("Fetch.authRequired", ({ requestId, frameId }) => {
    const response = pageOf(frameId) ? "CancelAuth" : "Default";
    browser.send("Fetch.continueWithAuth", { requestId, authChallengeResponse: { response } }).catch(ignore);
  });
  await browser.send("Fetch.enable", { patterns: GATED, handleAuthRequests: true });
}
