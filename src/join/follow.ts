// `join --follow`: the shared tabs' addresses, and nothing else of them, in this home's own browser.
import { setTimeout as sleep } from "node:timers/promises";
import { describeError } from "../core/errors.js";
import { isLoopbackName } from "../core/hosts.js";
import { clip, tail } from "../core/text.js";
import { isThisMachine } from "../policy/address.js";
import type { DaemonClient } from "../wire/client.js";
import type { CallResult } from "../wire/messages.js";
import type { SharedAddress } from "../wire/visit.js";
import { type Host, TurnedAway } from "./host.js";

const LOOK_MS = 500;
const GIVE_UP_MS = 5 * 60_000;

interface Mirror {
  url?: string | null;
  /** Its tab in this browser. */
  tab?: string | undefined;
  /** The call that waits for this home's owner, a tab or the page. */
  pending?: string | undefined;
}

export class Follower {
  readonly #mirrors = new Map<string, Mirror>();

  constructor(
    readonly host: Host,
    readonly own: DaemonClient,
    readonly say: (line: string) => void,
  ) {}

  /** Goes on until the host turns the guest away, or has long been out of reach. Throws that reason. */
  async run(): Promise<never> {
    for (let heardAt = performance.now(), isLost = false; ; await sleep(LOOK_MS)) {
      let tabs: SharedAddress[];
      try {
        ({ tabs } = await this.host.visit());
      } catch (error) {
        if (error instanceof TurnedAway || performance.now() - heardAt > GIVE_UP_MS) throw error;
        if (!isLost) this.say(`${describeError(error)} Trying again.`);
        isLost = true;
        continue;
      }
      await this.#match(tabs);
      [heardAt, isLost] = [performance.now(), false];
    }
  }

  async #match(tabs: SharedAddress[]): Promise<void> {
    for (const [id, mirror] of this.#mirrors) {
      if (tabs.some((one) => one.id === id)) continue;
      this.#mirrors.delete(id);
      await this.#withdraw(id, mirror);
      if (mirror.tab) await this.own.call("browser_tabs", { action: "close", tab: mirror.tab, agent: id });
      this.say(`the owner's ${id} is no longer shared`);
    }
    for (const { id, url } of tabs) {
      const mirror = this.#mirrors.get(id) ?? {};
      this.#mirrors.set(id, mirror);
      if (mirror.url === url) continue;
      mirror.url = url;
      await this.#open(id, mirror, url);
    }
  }

  /** Each is a subagent, whose current tab is the mirror: so one that was closed or taken back is replaced. */
  async #open(id: string, mirror: Mirror, url: string | null): Promise<void> {
    await this.#withdraw(id, mirror);
    if (url === null) return this.say(`the owner's ${id} shows no address that can be followed`);
    const shown = `the owner's ${id} ${tail(clip(url, 300))}`;
    if (this.#isOnHostAlone(url)) return this.say(`${shown} is on their machine; they can run share-port`);
    void this.#settle(id, shown, mirror, await this.own.call("browser_navigate", { url, agent: id }));
  }

  async #settle(id: string, shown: string, mirror: Mirror, first: CallResult): Promise<void> {
    let result = first;
    if (result.request) this.say(`${shown}: ${result.text.split("\n")[0]}`);
    while (result.request) {
      const { request } = result;
      mirror.pending = request;
      result = await this.own.call("browser_wait_for", { id: request, agent: id });
      if (mirror.pending !== request) return;
    }
    mirror.pending = undefined;
    mirror.tab = /^t\d+(?= )/m.exec(result.text)?.[0] ?? mirror.tab;
    this.say(
      result.status === "ok" ? `${shown} is open in your ${mirror.tab}` : `${shown}: ${result.text.split("\n")[0]}`,
    );
  }

  async #withdraw(id: string, mirror: Mirror): Promise<void> {
    const { pending } = mirror;
    mirror.pending = undefined;
    if (pending) await this.own.call("browser_wait_for", { id: pending, cancel: true, agent: id });
  }

  /** Here such an address would name one of this machine's services. */
  #isOnHostAlone(url: string): boolean {
    const isLocal = URL.canParse(url) && isThisMachine(new URL(url).hostname.replace(/\.+$/, ""));
    return isLocal && !isLoopbackName(new URL(this.host.origin).hostname);
  }
}
