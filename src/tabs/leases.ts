/** Which holder has which tab, and which of them is its current one. Pure state: no I/O and no clock. */
export class Leases<Holder> {
  readonly #holders = new Map<string, Holder>();
  /** A holder has a current tab for each profile that it calls with. */
  readonly #current = new Map<Holder, Map<string, string>>();

  grant(tab: string, holder: Holder): void {
    if (this.#holders.has(tab)) throw new Error(`${tab} is already leased`);
    this.#holders.set(tab, holder);
  }

  holderOf(tab: string): Holder | undefined {
    return this.#holders.get(tab);
  }

  /** Oldest first. */
  tabsOf(holder: Holder): string[] {
    return [...this.#holders].filter(([, other]) => other === holder).map(([tab]) => tab);
  }

  select(holder: Holder, profile: string, tab: string): void {
    this.#current.set(holder, (this.#current.get(holder) ?? new Map<string, string>()).set(profile, tab));
  }

  /** It may name a tab that has since been released: a call must learn of that, and not slip to another tab. */
  currentOf(holder: Holder, profile: string): string | undefined {
    return this.#current.get(holder)?.get(profile);
  }

  release(tab: string): void {
    this.#holders.delete(tab);
  }

  /** Wherever `tab` is the holder's current one, `next` takes its place. */
  moveOn(holder: Holder, tab: string, next: string | undefined): void {
    const current = this.#current.get(holder);
    for (const [profile, selected] of current ?? []) {
      if (selected !== tab) continue;
      if (next === undefined) current?.delete(profile);
      else current?.set(profile, next);
    }
  }

  forget(holder: Holder): void {
    for (const tab of this.tabsOf(holder)) this.release(tab);
    this.#current.delete(holder);
  }
}
