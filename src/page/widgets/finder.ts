// Looking for an option in a widget's list: by opening it, searching it and scrolling it.
import type { Choice, OptionList } from "../../injected/widgets/messages.js";
import type { Hands } from "./hands.js";
import { type Match, match, segmentsOf } from "./matching.js";

/** A search that the page puts off for longer than this is not waited for. */
const MAX_DEBOUNCE_MS = 2500;
/** Only the shortest such timer is known, and it may be another than the search's. */
const USUAL_DEBOUNCE_MS = 800;
const MAX_LOADING_MS = 10_000;
const POLL_MS = 50;
const MAX_SCROLLS = 200;
const MAX_SEEN = 5000;

export class Finder {
  /** Every option that has been offered, for saying which are near. */
  readonly seen: Choice[];
  list: OptionList = { open: false, options: [], multiple: false, lit: false, loading: false, laterMs: 0 };
  /** What was last typed as a search. */
  query = "";

  constructor(readonly hands: Hands) {
    this.seen = [...(hands.widget.options ?? [])].filter(({ value }) => value !== "");
  }

  async look(): Promise<OptionList> {
    this.list = await this.hands.ask("listOptions", this.hands.handle);
    if (this.seen.length < MAX_SEEN) this.seen.push(...this.list.options);
    return this.list;
  }

  async open(): Promise<OptionList> {
    const { hands } = this;
    if ((await this.look()).open) return this.list;
    await hands.open();
    // One that takes text may well show nothing until it has some.
    if ((await this.look()).open || this.list.entry) return this.list;
    const button = await hands.ask("buttonOf", hands.handle);
    if (button) await hands.click(button);
    else if (hands.widget.kind === "list" && (await hands.ask("takeFocus", hands.handle)))
      await hands.press("ArrowDown");
    return this.#await(({ open }) => open);
  }

  /** Leaves the list open on the options that the value may mean. */
  async find(wanted: string): Promise<Match<Choice>> {
    const matching = (): Match<Choice> => match(wanted, this.list.options);
    const isFound = (): boolean => matching().found.length > 0;
    await this.open();
    if (matching().exact) return matching();
    if (!this.list.entry) await this.#await(isFound);
    // A server may know "Berlin, Germany" only as "Berlin".
    for (const query of this.list.entry ? new Set([wanted, segmentsOf(wanted)[0] ?? wanted]) : []) {
      await this.search(query, isFound);
      if (isFound()) return matching();
    }
    for (let scrolls = 0; !matching().exact && scrolls < MAX_SCROLLS; scrolls++) {
      if (!(await this.hands.ask("scrollOptions", this.hands.handle, scrolls === 0)) && scrolls > 0) break;
      this.hands.action.touch();
      await this.hands.action.settle();
      await this.look();
    }
    return matching();
  }

  async search(query: string, isFound = (): boolean => this.list.options.length > 0): Promise<void> {
    const { entry } = await this.open();
    if (!entry) return;
    this.query = query;
    await this.hands.type(entry, query);
    await this.#await(isFound);
  }

  /** Takes back what was typed as a search. */
  async forget(): Promise<void> {
    const { entry } = this.query ? await this.look() : {};
    if (entry) await this.hands.type(entry, "");
    this.query = "";
  }

  /** Looks until the list is as wanted, for as long as a slow search may still answer. */
  async #await(isReady: (list: OptionList) => boolean): Promise<OptionList> {
    const { action } = this.hands;
    const start = performance.now();
    const { network } = action.visit.page;
    let wasDebounced = false;
    for (;;) {
      const { activity } = network;
      const settled = await action.settle();
      if (isReady(await this.look()) && settled) break;
      const waited = performance.now() - start;
      const { laterMs, loading } = this.list;
      const debounced = laterMs > 0 && laterMs <= MAX_DEBOUNCE_MS && waited < Math.max(laterMs, USUAL_DEBOUNCE_MS);
      const asksServer = network.activity !== activity || network.awaited(action.start.at).length > 0;
      // The turn after the timer's gives what it started the time to show.
      if (waited > MAX_LOADING_MS || !(debounced || wasDebounced || loading || asksServer)) break;
      if (!settled && isReady(this.list) && !loading) break;
      wasDebounced = debounced;
      await action.visit.deadline.sleep(POLL_MS);
      action.touch();
    }
    return this.list;
  }
}
