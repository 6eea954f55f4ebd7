// What the panel learns from the browser around it.
import { Cell } from "../common/cell.js";
import { unsettling } from "../requests/steadiness.js";

const RAISED = "window-raised";

export interface NearTab {
  id: number;
  url: string;
  title: string;
}

/** The tab beside the panel. Where the panel is itself a tab, the one that was shown before it. */
export const nearTab = new Cell<NearTab | undefined>(undefined);

export async function followBrowser(): Promise<void> {
  // Every click that comes over from the page gives the panel the focus. What can surprise is its window's coming up.
  unsettling.delete("focus");
  unsettling.add(RAISED);
  // The debugging bar, which any agent's call may bring up, pushes what is under it down by a button's height.
  unsettling.add("resize");

  const [{ id: windowId }, self] = await Promise.all([chrome.windows.getCurrent(), chrome.tabs.getCurrent()]);
  let looks = 0;
  const look = async (): Promise<void> => {
    const mine = ++looks;
    const others = (await chrome.tabs.query({ windowId })).filter(({ id }) => id !== self?.id);
    const last = others.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))[0];
    const { id, url = "", title = "" } = others.find(({ active }) => active) ?? last ?? {};
    if (mine === looks) nearTab.set(id === undefined ? undefined : { id, url, title });
  };
  const { onActivated, onUpdated, onRemoved, onAttached, onDetached, onReplaced } = chrome.tabs;
  for (const event of [onActivated, onUpdated, onRemoved, onAttached, onDetached, onReplaced]) event.addListener(look);
  chrome.windows.onFocusChanged.addListener((id) => id === windowId && dispatchEvent(new Event(RAISED)));
  await look();
}
