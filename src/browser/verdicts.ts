// What becomes of one request from an agent's page.
import type { Protocol } from "../cdp/connection.js";
import { Deadline } from "../core/deadline.js";
import { header } from "../page/network.js";
import type { Page } from "../page/page.js";
import { Overtaken } from "../page/site-guard.js";
import type { Sender } from "./senders.js";

type Paused = Protocol.Fetch.RequestPausedEvent;

/** Aborts `until` when the held navigation is stopped, is overtaken by another, or loses its tab. */
function watchHeld(page: Page, { request, networkId }: Paused, until: Deadline): void {
  const { session, navigation, targetId } = page;
  const giveUp = (): void => until.abort(new Error("the navigation was given up"));
  let loaderId = navigation.hold(request.url, networkId);
  const stops = [
    page.life.onAbort(giveUp),
    navigation.onAbandon(giveUp),
    session.on("Network.loadingFailed", ({ requestId }) => requestId === loaderId && until.abort(new Overtaken())),
    session.on("Page.frameStartedNavigating", (next) => {
      if (next.frameId !== targetId || /samedocument/i.test(next.navigationType)) return;
      // A popup's request can pause before its session has told of it, and then has no id.
      loaderId ||= next.loaderId;
      if (next.loaderId !== loaderId) until.abort(new Overtaken());
    }),
  ];
  until.onAbort(() => {
    for (const stop of stops) stop();
  });
}

async function allowsDeparture(page: Page, paused: Paused): Promise<boolean> {
  const { url, postData: body } = paused.request;
  let until: Deadline | undefined;
  const hold = (): Deadline => {
    until = new Deadline();
    watchHeld(page, paused, until);
    return until;
  };
  try {
    return await page.host.sites.allows({ page, url, body, hold });
  } finally {
    until?.abort(new Error("the navigation was decided"));
  }
}

/** Why the request must fail, if it must. An aborted navigation leaves the tab's page as it is. */
export async function refusalOf(
  { page, navigating }: Sender,
  paused: Paused,
): Promise<Protocol.Network.ErrorReason | undefined> {
  const { sites } = page.host;
  const { url, headers } = paused.request;
  if (navigating === page.frames.main) return (await allowsDeparture(page, paused)) ? undefined : "Aborted";
  const isPrefetch = header(headers, "sec-purpose")?.includes("prefetch");
  const bar = navigating || isPrefetch ? sites.barsFrame(url) : undefined;
  if (bar && navigating) page.news.addOnce("note", `a frame was blocked: ${bar}`);
  return (bar ?? sites.denial(url)) ? "BlockedByClient" : undefined;
}
