/** One holder's current tab, for each profile that it calls with. */
export class CurrentTabs {
  readonly #byProfile = new Map<string, string>();

  select(profile: string, tab: string): void {
    this.#byProfile.set(profile, tab);
  }

  /** It may name a tab that has since been lost: a call must learn of that, and not slip to another tab. */
  of(profile: string): string | undefined {
    return this.#byProfile.get(profile);
  }

  /** Wherever `tab` is the current one, `next` takes its place. */
  moveOn(tab: string, next: string | undefined): void {
    for (const [profile, selected] of this.#byProfile) {
      if (selected !== tab) continue;
      if (next === undefined) this.#byProfile.delete(profile);
      else this.#byProfile.set(profile, next);
    }
  }
}
