import type { Session } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";
import type { Page } from "../page/page.js";
import { answerHttpPrompts } from "./http-sign-in.js";

const EMPTY_PAGE = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }], body: "" };

/** Only a request that passes the gate can have its sign-in prompt answered. */
const GATED = (["Document", "XHR", "Fetch", "Script", "Stylesheet"] as const).map((resourceType) => ({ resourceType }));

/** Every request of these kinds pauses here. */
export async function openGate(browser: Session, pageOf: (frameId: string) => Page | undefined): Promise<void> {
  browser.on("Fetch.requestPaused", async ({ requestId, frameId, resourceType }) => {
    const page = resourceType === "Document" ? pageOf(frameId) : undefined;
    if (page?.scrubbing) return void browser.send("Fetch.fulfillRequest", { requestId, ...EMPTY_PAGE }).catch(ignore);
    if (page?.host.slot) await page.host.slot;
    browser.send("Fetch.continueRequest", { requestId }).catch(ignore);
  });
  answerHttpPrompts(browser, pageOf);
  await browser.send("Fetch.enable", { patterns: GATED, handleAuthRequests: true });
}
