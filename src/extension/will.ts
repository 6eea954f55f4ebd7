// Without a daemon nothing gates an agent's tab, so the worker leaves the browser as it found it.
import { ignore, within } from "../core/deadline.js";
import type { Will } from "../core/extension.js";

const FAREWELL_MS = 500;

/** The tab of each session of a cross-site frame. */
const frames = new Map<string, number | undefined>();

export function noteSession({ tabId }: chrome.debugger.Debuggee, method: string, params?: object): void {
  const { sessionId = "" } = (params ?? {}) as { sessionId?: string };
  if (method === "Target.attachedToTarget") frames.set(sessionId, tabId);
  else if (method === "Target.detachedFromTarget") frames.delete(sessionId);
}

chrome.debugger.onDetach.addListener(({ tabId }) => {
  for (const [sessionId, tab] of frames) if (tab === tabId) frames.delete(sessionId);
});

/** It is kept where it outlasts the worker. */
export function setWill(will: Will): Promise<void> {
  return chrome.storage.session.set({ will });
}

async function leave(tabId: number, { method, params }: Will["farewell"]): Promise<void> {
  const inner = [...frames].filter(([, tab]) => tab === tabId).map(([sessionId]) => ({ tabId, sessionId }));
  const said = [{ tabId }, ...inner].map((session) => chrome.debugger.sendCommand(session, method, params));
  await within(Promise.allSettled(said), FAREWELL_MS);
  await chrome.debugger.detach({ tabId }).catch(ignore);
}

/** Unlike `tabs.remove`, the debugger does not let the page ask whether to leave. */
function close(tabId: number, targetId: string): Promise<unknown> {
  return chrome.debugger
    .sendCommand({ tabId }, "Target.closeTarget", { targetId })
    .catch(() => chrome.tabs.remove(tabId));
}

export async function letGo(): Promise<void> {
  const { will } = await chrome.storage.session.get<{ will?: Will }>("will");
  if (!will) return;
  const steps = (await chrome.debugger.getTargets()).map(async ({ id, tabId, attached }) => {
    if (tabId === undefined) return;
    if (will.close.includes(tabId)) await within(close(tabId, id), FAREWELL_MS);
    // A tab that only another debugger is attached to refuses this.
    else if (attached) await leave(tabId, will.farewell);
  });
  await Promise.allSettled(steps);
  frames.clear();
  const rules = await chrome.declarativeNetRequest.getSessionRules();
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: rules.map(({ id }) => id) });
  await chrome.storage.session.remove("will");
}
