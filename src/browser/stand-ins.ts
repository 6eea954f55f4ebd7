// What stands in for our launch switches in a browser that we did not start.
import type { Protocol } from "../cdp/connection.js";
import { ignore } from "../core/deadline.js";
import type { Page } from "../page/page.js";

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

export function standInForSwitches(page: Page): Promise<unknown> {
  const { session } = page;
  session.on("Page.frameNavigated", ({ frame, type }) => {
    if (frame.id === page.targetId && type === "BackForwardCacheRestore") afterRestore(page).catch(ignore);
    // Or the browser requests a failed page again and again by itself.
    if (frame.id === page.targetId && frame.unreachableUrl && !page.navigation.destination)
      session.send("Page.stopLoading").catch(ignore);
  });
  return session.send("Page.setPrerenderingAllowed", { isAllowed: false });
}
