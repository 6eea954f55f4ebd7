// What a managed browser gets from its switches and its own session, set here on each session of an agent's tab.
import type { Protocol, Session } from "../../cdp/connection.js";
import { ignore } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";
import type { Gate } from "../gate.js";
import type { Sender, SenderFinder } from "../senders.js";
import type { Backstop } from "./backstop.js";
import type { OwnDownloads } from "./downloads.js";
import { divertPdf } from "./pdfs.js";

export interface Equipment {
  gate: Gate;
  backstop: Backstop;
  downloads: OwnDownloads;
}

/** Whatever a tab's session pauses is that tab's. */
function sendersOf(page: Page, backstop: Backstop): SenderFinder {
  const known = (frameId: string, isDocument: boolean): Sender => ({
    page,
    navigating: isDocument ? page.frames.ensure(frameId) : undefined,
  });
  return {
    known,
    trace: async (frameId, _, isDocument) => known(frameId, isDocument),
    isOutcast: () => false,
    beforeDocument: (url) => backstop.cover(page, url),
  };
}

/** Keeps the backstop up with the documents that no request announced. */
function followOrigins(page: Page, session: Session, backstop: Backstop, hostless: Map<string, Session>): void {
  const errorPages = new Set<string>();
  const drop = (isGone: (id: string, owner: Session) => boolean): void => {
    for (const [id, owner] of hostless) if (owner.closed || isGone(id, owner)) hostless.delete(id);
    if (hostless.size === 0) backstop.narrow(page);
  };
  session.on("Page.frameNavigated", ({ frame: { id, unreachableUrl } }) => {
    if (unreachableUrl) errorPages.add(id);
    else errorPages.delete(id);
  });
  session.on("Page.frameDetached", ({ frameId }) => errorPages.delete(frameId));
  session.on("Runtime.executionContextCreated", ({ context: { origin, uniqueId, auxData } }) => {
    const { frameId = "", isDefault } = (auxData ?? {}) as { frameId?: string; isDefault?: boolean };
    if (!isDefault || errorPages.has(frameId)) return;
    if (!origin.startsWith("http")) {
      if (frameId === page.targetId && page.url === "about:blank") return;
      hostless.set(uniqueId, session);
    }
    backstop.cover(page, origin).catch(ignore);
  });
  session.on("Runtime.executionContextDestroyed", (gone) => drop((id) => id === gone.executionContextUniqueId));
  session.on("Runtime.executionContextsCleared", () => drop((_, owner) => owner === session));
}

function idsIn({ frame, childFrames = [] }: Protocol.Page.FrameTree): string[] {
  return [frame.id, ...childFrames.flatMap(idsIn)];
}

/** A page from the back-forward cache runs no start-up script, so one that lacks our engine is loaded again. */
async function afterRestore(page: Page): Promise<void> {
  const { session, frames, navigation } = page;
  const { commits } = navigation;
  const { frameTree } = await session.send("Page.getFrameTree");
  if (navigation.commits !== commits || navigation.destination) return;
  frames.addTree(frameTree);
  if (idsIn(frameTree).some((id) => !frames.get(id)?.document)) await session.send("Page.reload");
}

export function equipper({ gate, backstop, downloads }: Equipment): (page: Page, session: Session) => Promise<unknown> {
  const hostless = new Map<string, Session>();
  return (page, session) => {
    followOrigins(page, session, backstop, hostless);
    downloads.listen(page, session);
    const forAll = [
      gate.watch(session, sendersOf(page, backstop), (paused) => divertPdf(page, session, paused)),
      // A service worker is shared with the owner's tabs, so what it fetched for this one could not be gated.
      session.send("Network.setBypassServiceWorker", { bypass: true }),
    ];
    if (session !== page.session) return Promise.all(forAll);
    session.on("Page.frameNavigated", ({ frame, type }) => {
      if (frame.id === page.targetId && type === "BackForwardCacheRestore") afterRestore(page).catch(ignore);
      // Or the browser requests a failed page again and again by itself.
      if (frame.id === page.targetId && frame.unreachableUrl && !page.navigation.destination)
        session.send("Page.stopLoading").catch(ignore);
    });
    return Promise.all([...forAll, session.send("Page.setPrerenderingAllowed", { isAllowed: false })]);
  };
}
