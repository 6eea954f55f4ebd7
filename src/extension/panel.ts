// Passes text between the side panel's pages and the daemon, unread.
import { PANEL_PAGE, type PanelEvents, type ToPanel, type Trouble, type WorkerCalls } from "../core/extension.js";

type Tell = <Name extends keyof PanelEvents>(event: Name, ...args: PanelEvents[Name]) => void;

/** A host that has not failed by now waits for a daemon. */
const HOST_START_MS = 1500;

const pages = new Map<number, chrome.runtime.Port>();
let lastId = 0;
let absence: Trouble = "no daemon";

function say(id: number, message: ToPanel): void {
  try {
    pages.get(id)?.postMessage(message);
  } catch {
    // It has just gone, as the daemon is about to hear.
  }
}

function hangUp(id: number, last?: ToPanel): void {
  if (last) say(id, last);
  pages.get(id)?.disconnect();
  pages.delete(id);
}

function isPanel({ id, origin, url = "", frameId = 0 }: chrome.runtime.MessageSender = {}): boolean {
  const isOurs = id === chrome.runtime.id && origin === location.origin;
  return isOurs && frameId === 0 && url.split(/[?#]/)[0] === chrome.runtime.getURL(PANEL_PAGE);
}

export const panelCalls: Pick<WorkerCalls, "panel.send" | "panel.close"> = {
  "panel.send": (id, text) => say(id, { text }),
  "panel.close": (id, trouble) => hangUp(id, trouble && { trouble }),
};

/** Without a daemon, the pages have nobody to talk to and the icon nothing to count. */
function reset(): void {
  for (const id of pages.keys()) hangUp(id);
  void chrome.action.setBadgeText({ text: "" });
  void chrome.action.setTitle({ title: "" });
}

/** Follows one start of the host, to tell a page why no daemon is there. */
export function noteHost(host: chrome.runtime.Port): void {
  const runs = (): void => {
    absence = "no daemon";
  };
  const started = setTimeout(runs, HOST_START_MS);
  let wasInUse = false;
  host.onMessage.addListener(() => {
    wasInUse = true;
  });
  host.onDisconnect.addListener(() => {
    clearTimeout(started);
    reset();
    if (wasInUse) runs();
    else absence = /not found/i.test(chrome.runtime.lastError?.message ?? "") ? "no host" : "broken host";
  });
}

export function servePanels(tell: Tell, hasDaemon: () => boolean): void {
  reset();
  void chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
  chrome.runtime.onConnect.addListener((page) => {
    if (!isPanel(page.sender)) return page.disconnect();
    const id = ++lastId;
    pages.set(id, page);
    if (!hasDaemon()) return hangUp(id, { trouble: absence });
    page.onMessage.addListener((text: unknown) => tell("panel.said", id, String(text)));
    page.onDisconnect.addListener(() => pages.delete(id) && tell("panel.closed", id));
    tell("panel.opened", id, page.sender?.tab?.id ?? null);
  });
}
