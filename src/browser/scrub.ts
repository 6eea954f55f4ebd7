// Clearing a tab of its last holder's traces.
import { ignore } from "../core/deadline.js";
import type { Page } from "../page/page.js";

const MAX_ORIGINS = 4;
const FORGET = "try { sessionStorage.clear() } catch {} window.name = ''";

/** Another site's frame keeps its storage out of reach, and a related window would keep a handle on the tab. */
export function canScrub({ traces, unresponsive, dialog }: Page): boolean {
  return !traces.entangled && traces.origins.size <= MAX_ORIGINS && !unresponsive && !dialog;
}

/** Leaves the tab blank, with no history and no `sessionStorage`. No request reaches the network: the gate answers them. */
export async function scrub(page: Page): Promise<void> {
  const { session, navigation, changed, life, traces } = page;
  const load = async (url: string): Promise<void> => {
    const { loaderId, errorText } = await session.send("Page.navigate", { url });
    const arrived = !errorText && (await changed.until(() => navigation.loaderId === loaderId, 5000, life));
    if (!arrived) throw new Error(`${url} did not load`);
    await session.send("Runtime.evaluate", { expression: FORGET });
  };
  page.scrubbing = true;
  page.dialogListeners.add(() => void session.send("Page.handleJavaScriptDialog", { accept: true }).catch(ignore));
  await session.send("Network.setBypassServiceWorker", { bypass: true });
  // The newest first: its page may write once more as it is left.
  for (const origin of [...traces.origins].reverse()) await load(`${origin}/.tabwarden-blank`);
  await load("about:blank");
  await session.send("Page.resetNavigationHistory");
}
