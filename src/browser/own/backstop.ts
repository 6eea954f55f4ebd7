// Rules of the browser's own, for the two kinds of document that it requests before a debugger can be attached.
import { ignore } from "../../core/deadline.js";
import type { Page } from "../../page/page.js";
import type { Channel } from "./channel.js";

type Rule = chrome.declarativeNetRequest.Rule;

const [POPUP_RULE, FRAME_RULE] = [1, 2];
const NO_TAB = -1;
const MAX_HOSTS = 500;
/** Stands for a document without a host, as in a sandboxed frame. No rule can name it, so every new tab is stopped. */
const ANY_HOST = "*";

export class Backstop {
  /** Of each gated page, the hosts whose documents it has had. */
  readonly #hosts = new Map<Page, Set<string>>();
  readonly #exempt = new Set([NO_TAB]);
  readonly #listed: Promise<void>;
  #installed = "[]";
  #updated: Promise<void> = Promise.resolve();

  constructor(
    readonly channel: Channel,
    readonly tabIdOf: (page: Page) => number | undefined,
  ) {
    this.#listed = channel.call("tabs.query", {}).then((tabs) => {
      for (const { id = NO_TAB } of tabs) this.#exempt.add(id);
    }, ignore);
  }

  /** For a tab that is the owner's, or that the debugger gates. */
  exempt(tabId: number): Promise<void> {
    this.#exempt.add(tabId);
    return this.#update();
  }

  forget(tabId: number): void {
    this.#exempt.delete(tabId);
  }

  /** Resolves once no document at this address or origin can open a popup that escapes. */
  cover(page: Page, url: string): Promise<void> {
    if (page.session.closed) return Promise.resolve();
    const hosts = this.#hosts.get(page) ?? new Set();
    const host = (hosts.size < MAX_HOSTS && URL.canParse(url) && new URL(url).hostname) || ANY_HOST;
    if (hosts.has(host)) return this.#updated.catch(() => this.#update());
    this.#hosts.set(page, hosts.add(host));
    return this.#update();
  }

  /** For a page that has no document without a host any more. */
  narrow(page: Page): void {
    const hosts = this.#hosts.get(page);
    if (hosts && hosts.size < MAX_HOSTS && hosts.delete(ANY_HOST)) this.#update().catch(ignore);
  }

  uncover(page: Page): Promise<void> {
    this.#hosts.delete(page);
    return this.#update().catch(ignore);
  }

  #rules(): Rule[] {
    const hosts = new Set([...this.#hosts.values()].flatMap((own) => [...own]));
    if (hosts.size === 0) return [];
    const named = [...hosts].filter((host) => host !== ANY_HOST).sort();
    // Stops the first document of each new tab that such a host opens. It is loaded again once we know whose tab it is.
    const popups: Rule["condition"] = {
      resourceTypes: ["main_frame", "sub_frame"],
      excludedTabIds: [...this.#exempt],
      ...(hosts.has(ANY_HOST) ? {} : { initiatorDomains: named }),
    };
    // A sandboxed frame may run before its session is attached, so no document without a host gets frames of its own.
    const frames: Rule["condition"] = {
      resourceTypes: ["sub_frame"],
      tabIds: [...this.#hosts.keys()].flatMap((page) => this.tabIdOf(page) ?? []),
      excludedInitiatorDomains: named,
    };
    return [
      { id: POPUP_RULE, action: { type: "block" }, condition: popups },
      { id: FRAME_RULE, action: { type: "block" }, condition: frames },
    ];
  }

  #update(): Promise<void> {
    const install = async (): Promise<void> => {
      await this.#listed;
      const addRules = this.#rules();
      const wanted = JSON.stringify(addRules);
      if (wanted === this.#installed) return;
      const removeRuleIds = [POPUP_RULE, FRAME_RULE];
      await this.channel.call("declarativeNetRequest.updateSessionRules", { removeRuleIds, addRules });
      this.#installed = wanted;
    };
    this.#updated = this.#updated.then(install, install);
    return this.#updated;
  }
}
