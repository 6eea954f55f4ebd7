// The window of each task. It is never closed as such: it goes with its last tab, so no tab of the owner's goes with it.
import { ignore } from "../../core/deadline.js";
import { messageOf } from "../../core/errors.js";
import type { Channel } from "./channel.js";

const BLANK = "about:blank";
const SIZE = { width: 1280, height: 860 };

export class AgentWindows {
  readonly #windows = new Map<string, number>();
  /** The last change to each task's window, which the next one waits for. */
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(readonly channel: Channel) {}

  idOf(task: string): number | undefined {
    return this.#windows.get(task);
  }

  taskOf(windowId: number): string | undefined {
    return [...this.#windows].find(([, id]) => id === windowId)?.[0];
  }

  removed(windowId: number): void {
    this.#windows.delete(this.taskOf(windowId) ?? "");
  }

  /** Opens a blank tab, and gives its id. */
  openTab(task: string): Promise<number> {
    return this.#inWindow(
      task,
      async (windowId) => (await this.channel.call("tabs.create", { windowId, url: BLANK, active: false })).id,
      { url: BLANK },
    );
  }

  /** Moves a tab into the task's window, which starts from that tab if there is none. */
  async moveIn(task: string, tabId: number): Promise<void> {
    const move = (windowId: number): Promise<number> =>
      this.channel.call("tabs.move", tabId, { windowId, index: -1 }).then(() => tabId);
    await this.#inWindow(task, move, { tabId });
  }

  #inWindow(
    task: string,
    use: (windowId: number) => Promise<number | undefined>,
    start: chrome.windows.CreateData,
  ): Promise<number> {
    const work = async (): Promise<number> => {
      const tabId = (await this.#useWindow(task, use)) ?? (await this.#create(task, start));
      if (tabId === undefined) throw new Error("the browser opened no tab");
      return tabId;
    };
    const turn = (this.#turns.get(task) ?? Promise.resolve()).then(work, work);
    this.#turns.set(task, turn);
    void turn.catch(ignore).then(() => this.#turns.get(task) === turn && this.#turns.delete(task));
    return turn;
  }

  /** Gives nothing if there is no window, or if it has just lost its last tab. */
  async #useWindow(task: string, use: (windowId: number) => Promise<number | undefined>): Promise<number | undefined> {
    const windowId = this.idOf(task);
    if (windowId === undefined) return undefined;
    const isThere = async (): Promise<boolean> => (await this.channel.call("tabs.query", { windowId })).length > 0;
    if (!(await isThere())) return undefined;
    return use(windowId).catch(async (error: unknown) => {
      if (await isThere()) throw error;
      return undefined;
    });
  }

  async #create(task: string, start: chrome.windows.CreateData): Promise<number | undefined> {
    const window = await this.channel
      .call("windows.create", { ...start, focused: false, ...SIZE })
      .catch((error: unknown) => {
        // The screen is too small for it.
        if (!/bounds/i.test(messageOf(error))) throw error;
        return this.channel.call("windows.create", { ...start, focused: false });
      });
    if (window?.id !== undefined) this.#windows.set(task, window.id);
    return window?.tabs?.[0]?.id;
  }
}
