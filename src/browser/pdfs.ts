// The browser's PDF viewer is never reached: no agent can read it, and it throws an extension's debugger out.
import type { Protocol, Session } from "../cdp/connection.js";
import type { Page } from "../page/page.js";

type Paused = Protocol.Fetch.RequestPausedEvent;

const PDF = /^\s*(application|text)\/pdf\s*(;|$)/i;
const DISPOSITION = "content-disposition";
const ATTACHMENT = /^\s*attachment\b/i;

function placeholderFor(url: string): string {
  const href = url.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);
  return Buffer.from(`<a href="${href}" target="_blank">Open the PDF</a>`).toString("base64");
}

/** As in a managed browser, a tab's PDF becomes a download, and a frame's a link to it. */
export function divertPdf(page: Page, session: Session, paused: Paused): Promise<unknown> {
  const { requestId, frameId, request, responseStatusCode: responseCode = 0, responseHeaders = [] } = paused;
  const headerOf = (wanted: string): string =>
    responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value ?? "";
  const isShown = responseCode >= 200 && responseCode < 300 && !ATTACHMENT.test(headerOf(DISPOSITION));
  if (!isShown || !PDF.test(headerOf("content-type"))) return session.send("Fetch.continueRequest", { requestId });
  if (frameId !== page.targetId) {
    return session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: 200,
      responseHeaders: [{ name: "content-type", value: "text/html" }],
      body: placeholderFor(request.url),
    });
  }
  const naming = headerOf(DISPOSITION).replace(/^\s*inline\s*;?/i, "");
  return session.send("Fetch.continueResponse", {
    requestId,
    responseCode,
    responseHeaders: [
      ...responseHeaders.filter(({ name }) => name.toLowerCase() !== DISPOSITION),
      { name: DISPOSITION, value: `attachment;${naming}` },
    ],
  });
}
