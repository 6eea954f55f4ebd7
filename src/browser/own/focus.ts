// The browser brings a popup to the front. This gives the focus back to where the owner had it.
import { setBounded } from "../../core/bounded.js";
import { ignore } from "../../core/deadline.js";
import type { Channel } from "./channel.js";

const NO_WINDOW = -1;
/** Popups that follow each other this closely take the focus from one another, and not from the owner. */
const BURST_MS = 1500;
const MAX_WINDOWS = 200;

export interface Attention {
  windowId: number;
  /** The active tab of the window that the new tab came into. */
  tabId: number | undefined;
}

export class Focus {
  #windowId = NO_WINDOW;
  readonly #activeTabs = new Map<number, number>();
  #burst: { windowId: number; until: number } | undefined;

  constructor(readonly channel: Channel) {
    channel.call("windows.getAll", { populate: true }).then((windows) => {
      for (const { id = NO_WINDOW, focused, tabs = [] } of windows) {
        if (focused) this.#windowId = id;
        for (const tab of tabs) if (tab.active && tab.id !== undefined) this.activated(id, tab.id);
      }
    }, ignore);
  }

  moved(windowId: number): void {
    this.#windowId = windowId;
  }

  activated(windowId: number, tabId: number): void {
    setBounded(this.#activeTabs, windowId, tabId, MAX_WINDOWS);
  }

  /** The browser tells of a new tab before it tells of what that changes. */
  before({ windowId }: chrome.tabs.Tab): Attention {
    const burst = this.#burst && this.#burst.until > performance.now() ? this.#burst : undefined;
    return { windowId: burst?.windowId ?? this.#windowId, tabId: this.#activeTabs.get(windowId) };
  }

  async restore({ windowId, tabId }: Attention, popup: chrome.tabs.Tab): Promise<void> {
    const { channel } = this;
    this.#burst = { windowId, until: performance.now() + BURST_MS };
    if (tabId !== undefined && popup.active) await channel.call("tabs.update", tabId, { active: true }).catch(ignore);
    if (windowId === popup.windowId) return;
    if (windowId === NO_WINDOW) await channel.call("windows.update", popup.windowId, { focused: false });
    else await channel.call("windows.update", windowId, { focused: true });
  }
}
