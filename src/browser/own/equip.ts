// What a managed browser gets from its switches and its own session, set here on each session of an agent's tab.
import type { Session } from "../../cdp/connection.js";
import { ignore } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";
import type { Gate } from "../gate.js";
import { divertPdf } from "../pdfs.js";
import { sendersOf } from "../senders.js";
import { standInForSwitches } from "../stand-ins.js";
import type { Backstop } from "./backstop.js";
import type { OwnDownloads } from "./downloads.js";

export interface Equipment {
  gate: Gate;
  backstop: Backstop;
  downloads: OwnDownloads;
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

export function equipper({ gate, backstop, downloads }: Equipment): (page: Page, session: Session) => Promise<unknown> {
  const hostless = new Map<string, Session>();
  return (page, session) => {
    followOrigins(page, session, backstop, hostless);
    downloads.listen(page, session);
    const senders = { ...sendersOf(page), beforeDocument: (url: string) => backstop.cover(page, url) };
    const forAll = [
      gate.watch(session, senders, { onAnswer: (paused) => divertPdf(page, session, paused) }),
      // A service worker is shared with the owner's tabs, so what it fetched for this one could not be gated.
      session.send("Network.setBypassServiceWorker", { bypass: true }),
    ];
    if (session !== page.session) return Promise.all(forAll);
    return Promise.all([...forAll, standInForSwitches(page)]);
  };
}
