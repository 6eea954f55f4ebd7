// The keys to one shared port. A ticket travels in an address, so it works once and briefly; it buys a pass, which
// stays in a cookie.
import { findByKey, hashOf, newKey } from "../keys.js";

const TICKET_MS = 60_000;
/** Of each kind, for each holder. */
const MAX_KEYS = 10;

interface Key<Holder> {
  hash: string;
  holder: Holder;
  expiresAt: number;
}

export class Passes<Holder> {
  readonly #tickets = new Set<Key<Holder>>();
  readonly #passes = new Set<Key<Holder>>();

  constructor(readonly isWelcome: (holder: Holder) => boolean) {}

  ticket(holder: Holder): string {
    return this.#issue(this.#tickets, holder, Date.now() + TICKET_MS);
  }

  /** Spends the ticket. */
  trade(ticket: string): { holder: Holder; pass: string } | undefined {
    const found = this.#find(this.#tickets, ticket);
    if (!found) return undefined;
    this.#tickets.delete(found);
    return { holder: found.holder, pass: this.#issue(this.#passes, found.holder, Infinity) };
  }

  holderOf(pass: string): Holder | undefined {
    return this.#find(this.#passes, pass)?.holder;
  }

  #isGood({ holder, expiresAt }: Key<Holder>): boolean {
    return expiresAt > Date.now() && this.isWelcome(holder);
  }

  #find(keys: Set<Key<Holder>>, key: string): Key<Holder> | undefined {
    const found = findByKey(keys, key);
    return found && this.#isGood(found) ? found : undefined;
  }

  #issue(keys: Set<Key<Holder>>, holder: Holder, expiresAt: number): string {
    const key = newKey();
    keys.add({ hash: hashOf(key), holder, expiresAt });
    const newest = [...keys].filter((one) => one.holder === holder).slice(-MAX_KEYS);
    for (const one of keys)
      if (!this.#isGood(one) || (one.holder === holder && !newest.includes(one))) keys.delete(one);
    return key;
  }
}
