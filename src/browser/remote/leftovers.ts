import type { Session } from "../../cdp/connection.js";
import { ignore } from "../../core/deadline.js";
import type { Holdings } from "./settings.js";

/** Closes our tabs, an earlier connection's too, with whatever they have opened unwatched. */
export async function closeLeftovers(browser: Session, { context, tabs }: Holdings): Promise<void> {
  // The browser ends a private context by itself only once it has noticed that its connection is gone.
  if (context) await browser.send("Target.disposeBrowserContext", { browserContextId: context }).catch(ignore);
  const { targetInfos } = await browser.send("Target.getTargets", { filter: [{ type: "page" }] });
  const ours = new Set(tabs);
  for (const id of ours) for (const { targetId, openerId } of targetInfos) if (openerId === id) ours.add(targetId);
  const open = targetInfos.filter(({ targetId }) => ours.has(targetId));
  await Promise.all(open.map(({ targetId }) => browser.send("Target.closeTarget", { targetId }).catch(ignore)));
  if (browser.closed) throw new Error("the connection ended before the tabs were closed");
}
