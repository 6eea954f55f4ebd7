// The owner's guests and open invitations. Both end with the daemon.
import { Signal } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { foldName } from "../../core/names.js";
import { clip, quote } from "../../core/text.js";
import type { GuestRole } from "../../dashboard/views.js";
import { findByKey, hashOf, newKey } from "../../sharing/keys.js";
import type { Parts } from "../parts.js";
import type { TabEvent } from "../tabs/register.js";
import type { Tab } from "../tabs/tab.js";
import { checkShareable, Guest, type Terms } from "./guest.js";
import { guestName } from "./names.js";
import { Pointers } from "./pointers.js";

/** Guests and open invitations together, so that an invitation always finds room. */
const MAX_GUESTS = 20;
const STAY_MS = 12 * 3_600_000;

const MAY: Record<GuestRole, string> = {
  watch: "watch",
  drive: "watch and drive",
  approve: "watch and answer requests in",
};

export interface Offer extends Terms {
  /** How long the invitation can be used. */
  expiresMs: number;
  /** How long the guest may stay once admitted. */
  stayMs?: number | undefined;
  /** It takes the place of the name that the guest gives. */
  name?: string | undefined;
}

export interface Invitation extends Offer {
  id: string;
  hash: string;
  expiresAt: number;
}

export class Guests {
  /** Someone has come or gone, or sees other tabs. */
  readonly changed = new Signal();
  readonly pointers: Pointers;
  readonly #guests = new Set<Guest>();
  readonly #invitations = new Set<Invitation>();
  /** The agents that have released a tab which is now in the pool. */
  readonly #pooled = new WeakMap<Tab, { agents: Set<string>; isFree: boolean }>();
  #lastId = 0;

  constructor(readonly parts: Parts) {
    parts.tabs.listeners.add((event) => this.#follow(event));
    this.pointers = new Pointers(parts);
    this.changed.watch(() => parts.dashboard.refresh());
    this.changed.watch(() => this.pointers.tell());
  }

  /** Those who wait or are admitted, oldest first. */
  all(): Guest[] {
    return [...this.#guests];
  }

  invitations(): Invitation[] {
    for (const one of this.#invitations) if (one.expiresAt <= Date.now()) this.#invitations.delete(one);
    return [...this.#invitations];
  }

  /** By id or by name. */
  find(given: string): Guest | undefined {
    const all = this.all();
    return all.find(({ id }) => id === given) ?? all.find(({ name }) => foldName(name) === foldName(given));
  }

  named(given: string): Guest {
    const guest = this.find(given);
    if (guest) return guest;
    const next = "Nothing was changed. See tabwarden guests.";
    throw new Failure("not_found", `there is no guest ${quote(clip(given, 40))}. ${next}`);
  }

  /** Gives the secret, which is not kept. */
  invite(offer: Offer): string {
    if (offer.tabs !== "all") for (const tab of offer.tabs) checkShareable(offer, tab);
    if (this.#guests.size + this.invitations().length >= MAX_GUESTS) {
      const next = "None was made. Make room with tabwarden guests remove.";
      throw new Failure("queue_full", `there are ${MAX_GUESTS} guests and open invitations. ${next}`);
    }
    const secret = newKey();
    const expiresAt = Date.now() + offer.expiresMs;
    this.#invitations.add({ ...offer, id: `g${++this.#lastId}`, hash: hashOf(secret), expiresAt });
    this.changed.notify();
    return secret;
  }

  withdraw(invitation: Invitation): void {
    this.#invitations.delete(invitation);
    this.changed.notify();
  }

  /** Spends the invitation, and asks the owner to admit the guest. */
  redeem(secret: string, givenName: string): Guest | undefined {
    const invitation = findByKey(this.invitations(), secret);
    if (!invitation) return undefined;
    this.#invitations.delete(invitation);
    const { parts } = this;
    const taken = [...this.all().map(({ name }) => name), ...parts.tasks.agentsOf().map(({ agent }) => agent)];
    const guest = new Guest(parts, invitation.id, guestName(invitation.name ?? givenName, taken), invitation);
    this.#guests.add(guest);
    guest.life.onAbort(() => this.#guests.delete(guest));
    guest.audit("guest joined", "ok");
    this.#askOwner(guest, invitation).catch(() => guest.end("unanswered"));
    this.changed.notify();
    return guest;
  }

  async #askOwner(guest: Guest, { name, stayMs = STAY_MS }: Invitation): Promise<void> {
    const { ownerRequests, config } = this.parts;
    const chosen = guest.chosenTabs().map(({ id }) => id);
    const tabs = guest.seesAll ? "all of the project's tabs" : chosen.join(", ") || "the tabs that you share later";
    guest.request = this.parts.nextRequestId();
    const request = {
      id: guest.request,
      kind: "guest",
      agent: guest.name,
      project: guest.project,
      origin: null,
      tab: null,
      summary: `${quote(guest.name)} wants to join as a guest, to ${MAY[guest.role]} ${tabs}`,
      details: [
        name === undefined
          ? "they chose that name themselves; check that it is the person whom you invited"
          : "you gave that name to the invitation; check that it is they who have used it",
      ],
      scopes: ["once"] as const,
    };
    const answer = await ownerRequests.ask(request, guest.life, config.lastGood.request_ttl);
    if (answer.verdict === "denied") return guest.end("refused", answer.note);
    if (answer.verdict !== "approved") return guest.end("unanswered");
    if (guest.state !== "waiting") return;
    guest.state = "admitted";
    const timer = setTimeout(() => guest.end("expired"), stayMs).unref();
    guest.life.onAbort(() => clearTimeout(timer));
    guest.audit("guest admitted", "ok", { authority: `owner ${request.id}` });
    this.changed.notify();
  }

  /** A tab stays shared through a hand-off, and when an agent that had it, or a guest's own, takes it from the pool. */
  #follow({ type, tab }: TabEvent): void {
    if (!tab || (type !== "release" && type !== "handoff")) return;
    const { agent } = tab.task;
    const past = this.#pooled.get(tab) ?? { agents: new Set<string>(), isFree: false };
    const isStranger = type === "handoff" && past.isFree && !past.agents.has(agent) && !tab.task.guest;
    if (isStranger) {
      past.agents.clear();
      for (const guest of this.#guests) guest.lapse(tab);
      for (const one of this.#invitations) if (one.tabs !== "all") one.tabs = one.tabs.filter((other) => other !== tab);
    }
    this.#pooled.set(tab, { agents: past.agents.add(agent), isFree: type === "release" });
  }
}
