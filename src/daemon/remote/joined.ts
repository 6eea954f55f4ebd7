// The guests who came by `tabwarden join`, with the key and the agent of each.
import { ignore } from "../../core/deadline.js";
import { findByKey, hashOf, newKey } from "../../sharing/keys.js";
import type { Guest } from "../guests/guest.js";
import type { Parts } from "../parts.js";
import { RemoteAgent } from "./agent.js";
import { agentOfGuest, forgetNamesakes } from "./names.js";

/** Those who have gone are remembered, to be told why. */
const MAX_GONE = 100;

export interface Joined {
  hash: string;
  guest: Guest;
  agent: RemoteAgent;
}

export class JoinedGuests {
  #all: Joined[] = [];

  constructor(readonly parts: Parts) {
    parts.guests.changed.watch(() => this.#takeBackUnshared());
    // A popup that the owner opens during a takeover belongs to the tab's holder, and is not shared.
    parts.tabs.listeners.add(({ type }) => type === "open" && this.#takeBackUnshared());
  }

  /** Spends an invitation. Returns the guest's key, which is not kept. */
  redeem(secret: string, name: string): string | undefined {
    const guest = this.parts.guests.redeem(secret, name);
    if (!guest) return undefined;
    const key = `twg_${newKey()}`;
    const hash = hashOf(key);
    const standing = { agent: agentOfGuest(guest), project: guest.project };
    forgetNamesakes(this.parts, standing);
    const remote = { id: hash, since: guest.joinedAt, guest };
    const agent = new RemoteAgent(this.parts, { ...standing, profile: "default", remote });
    guest.life.onAbort(() => void agent.dismiss("your visit has ended").catch(console.error));
    const forgotten = this.#all.filter((one) => one.guest.state === "gone").slice(0, -MAX_GONE);
    this.#all = [...this.#all.filter((one) => !forgotten.includes(one)), { hash, guest, agent }];
    return key;
  }

  withKey(key: string): Joined | undefined {
    return findByKey(this.#all, key);
  }

  #takeBackUnshared(): void {
    const { tabs, leases } = this.parts;
    for (const tab of this.#all.length > 0 ? tabs.all() : []) {
      if (tab.free || tab.task.guest?.state !== "admitted" || tab.task.guest.sees(tab)) continue;
      if (tab.seat) leases.takeBack(tab, "unshared");
      else if (!tab.takeover) leases.close(tab, "close").catch(ignore);
    }
  }
}
