// The browser brings a popup or a dialog to the front. This gives the focus back to where the owner had it.
import { setBounded } from "../../core/bounded.js";
import { ignore } from "../../core/deadline.js";
import type { Channel } from "./channel.js";

const NO_WINDOW = -1;
/** The browser tells of a change of focus before its cause, so a change counts as the owner's only once it has lasted. */
const LASTING_MS = 400;
/** Popups that follow each other this closely take the focus from one another, and not from the owner. */
const BURST_MS = 1500;
const MAX_WINDOWS = 200;

export interface Attention {
  windowId: number;
  /** The active tab of the window that a new tab came into. */
  tabId?: number;
}

export class Focus {
  #owners = NO_WINDOW;
  #latest = NO_WINDOW;
  #settling: NodeJS.Timeout | undefined;
  readonly #activeTabs = new Map<number, number>();
  #burst: { windowId: number; until: number } | undefined;

  constructor(readonly channel: Channel) {
    channel.call("windows.getAll", { populate: true }).then((windows) => {
      for (const { id = NO_WINDOW, focused, tabs = [] } of windows) {
        if (focused) this.#owners = this.#latest = id;
        for (const tab of tabs) if (tab.active && tab.id !== undefined) this.#activated(id, tab.id);
      }
    }, ignore);
  }

  /** Returns the functions that remove the listeners. */
  listen(): (() => void)[] {
    return [
      this.channel.on("tabs.onActivated", ({ windowId, tabId }) => this.#activated(windowId, tabId)),
      this.channel.on("windows.onFocusChanged", (windowId) => this.#moved(windowId)),
    ];
  }

  /** The browser tells of a new tab before it tells that it is the active one. */
  before(created?: chrome.tabs.Tab): Attention {
    const burst = this.#burst && this.#burst.until > performance.now() ? this.#burst : undefined;
    return { windowId: burst?.windowId ?? this.#owners, tabId: created && this.#activeTabs.get(created.windowId) };
  }

  async restore({ windowId, tabId }: Attention, intruder: chrome.tabs.Tab): Promise<void> {
    const { channel } = this;
    this.#burst = { windowId, until: performance.now() + BURST_MS };
    if (tabId !== undefined && intruder.active)
      await channel.call("tabs.update", tabId, { active: true }).catch(ignore);
    if (windowId === intruder.windowId) return;
    if (windowId === NO_WINDOW) await channel.call("windows.update", intruder.windowId, { focused: false });
    else await channel.call("windows.update", windowId, { focused: true });
  }

  #activated(windowId: number, tabId: number): void {
    setBounded(this.#activeTabs, windowId, tabId, MAX_WINDOWS);
  }

  /** "No window" is also told between two windows, and even after the second, so the browser is asked. */
  #moved(windowId: number): void {
    if (windowId !== NO_WINDOW) this.#latest = windowId;
    clearTimeout(this.#settling);
    const settling = setTimeout(async () => {
      const window = await this.channel.call("windows.get", this.#latest).catch(ignore);
      if (this.#settling === settling) this.#owners = window?.focused ? this.#latest : NO_WINDOW;
    }, LASTING_MS);
    this.#settling = settling;
  }
}
