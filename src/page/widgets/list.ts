// Setting a combobox, a list box, a multi-select or a tag input.
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Held } from "../../injected/protocol.js";
import type { Choice, WidgetState } from "../../injected/widgets/messages.js";
import type { Setting } from "../controls.js";
import { clickNeedsOwner } from "../gate.js";
import { compareReadback } from "../readback.js";
import { Finder } from "./finder.js";
import type { Hands } from "./hands.js";
import { faultOf, fold, itemsOf, listIn, match, nearestOf, textOf, type Value } from "./matching.js";

const MAX_ITEMS = 200;
const CREATES = /^\W*(create|add|new|use)\b/i;

/** Whether what a widget shows stands for this option. It may show more or less than its list did. */
function stands(shown: string, { label, title = label }: Choice): boolean {
  return [label, title].some((text) => match(text, [{ label: shown }]).found.length > 0 || fold(text) === fold(shown));
}

export class ListSetter {
  readonly finder: Finder;
  #before: WidgetState | undefined;

  constructor(
    readonly hands: Hands,
    /** Only an option will do, and no free text. */
    readonly strict: boolean,
  ) {
    this.finder = new Finder(hands);
  }

  async set(value: Value, before: WidgetState): Promise<Setting> {
    const { hands, finder } = this;
    const { widget } = hands;
    const list = await finder.open();
    const parts = itemsOf(value, finder.seen);
    const allOffered = parts.length > 1 && parts.every((part) => match(part, finder.seen).exact);
    const multiple =
      widget.multiple ?? (list.multiple || widget.tags || allOffered || (listIn(value) ?? []).length > 1);
    const items = multiple || listIn(value) ? parts : [textOf(value).trim()].filter(Boolean);
    if (items.length > (multiple ? MAX_ITEMS : 1)) {
      const most = multiple ? `at most ${MAX_ITEMS} items` : "exactly one option";
      throw await hands.refusal("bad_input", `takes ${most}`, "Send fewer.");
    }
    const labels = items.map((item) => this.#labelFor(item));
    if (multiple) return this.#setMany(labels, listIn(value) && widget.kind !== "native" ? undefined : textOf(value));
    return labels[0] === undefined ? this.#clear() : this.#setOne(labels[0], before);
  }

  /** An option may be asked for by the value that it has in the hidden `<select>`. */
  #labelFor(item: string): string {
    const { found, exact } = match(item, this.hands.widget.options ?? []);
    return exact && found.length === 1 ? (found[0] as Choice).label : item;
  }

  /** Clicks the option that the item means. Gives nothing if there is none. */
  async #pick(item: string): Promise<Choice | undefined> {
    const { hands, finder } = this;
    for (let tries = 1; ; tries++) {
      const found = await this.#find(item);
      const option = found && (await hands.ask("option", hands.handle, finder.list.options.indexOf(found)));
      if (!found || !option) return undefined;
      try {
        await hands.click(option);
        return CREATES.test(found.label) && fold(found.label) !== fold(item) ? { label: item } : found;
      } catch (error) {
        // A late answer from the server redraws the list.
        if (!(error instanceof Failure && error.code === "stale_ref") || tries === 3) throw error;
      }
    }
  }

  async #find(item: string): Promise<Choice | undefined> {
    const { found } = await this.finder.find(item);
    if (found.length > 0 && faultOf(item, found, [])) throw await this.#refusal(item, found);
    const creates = ({ label }: Choice): boolean => CREATES.test(label) && label.includes(item);
    return found[0] ?? (this.strict || this.finder.query !== item ? undefined : this.finder.list.options.find(creates));
  }

  /** Puts the widget back as it was, and says which options there are. */
  async #refusal(item: string, found: readonly Choice[] = []): Promise<Failure> {
    const { hands, finder } = this;
    const { entry } = hands.widget;
    for (const length of [3, 1])
      if (finder.seen.length === 0 && finder.query.length > length) await finder.search(item.slice(0, length));
    const others = finder.seen.filter(({ label }) => !(CREATES.test(label) && label.includes(item)));
    const [code, why] = faultOf(item, found, others) ?? ["not_found", "has no such option"];
    const text = this.#before?.text ?? "";
    if (!text) await finder.forget();
    await hands.close();
    await hands.leave();
    if (entry && text && (await hands.state()).text !== text) {
      // Typing may have undone the earlier choice, and only its option makes that again.
      this.#before = undefined;
      if (!(await this.#pick(text))) await hands.type(entry, text);
      await hands.close({ keepText: true });
    }
    const plainly = entry && code !== "not_actionable" ? "; browser_type types without choosing" : "";
    return hands.refusal(code, why, `Send an option as it is written${plainly}.`);
  }

  async #setOne(item: string, before: WidgetState): Promise<Setting> {
    const { hands, finder } = this;
    this.#before = before;
    if (fold(before.chosen.join()) === fold(item)) return hands.done(await hands.close());
    const option = await this.#pick(item);
    if (!option) return this.#keepAsText(item);
    const state = await hands.close();
    const isOnly = (one: Choice): boolean => fold(one.label) === fold(state.value);
    // "Pro" may be short for "Pro (annual)", unless it is an option itself.
    if (!isOnly(option) && finder.seen.some(isOnly) && fold(state.value) !== fold(option.value ?? ""))
      throw hands.notApplied(state);
    // All that shows is what was typed as the search.
    if (state.native === "" && state.text === finder.query && finder.query && !hands.widget.sendsItself)
      throw hands.notApplied(state, " (the page did not take the option: its hidden field is empty)");
    if (stands(state.value, option)) return hands.done(state);
    const isAnother = match(state.value, finder.seen).exact && fold(state.value) !== fold(option.value ?? "");
    const changed = state.value !== "" && (state.value !== before.value || state.native !== before.native);
    if (!fold(option.label).includes(fold(state.value) || "\0") && (isAnother || !changed))
      throw hands.notApplied(state);
    return hands.done(state, ` by choosing ${quote(clip(option.label, 80))}`);
  }

  /** A field that only suggests keeps any text when it is left; one that insists on an option drops it. */
  async #keepAsText(text: string): Promise<Setting> {
    const { hands, finder } = this;
    const { entry, options } = hands.widget;
    if (this.strict || !entry || options) throw await this.#refusal(text);
    if ((await hands.state()).text !== text) await hands.type(entry, text);
    await hands.leave();
    const state = await hands.close({ keepText: true });
    const kept = compareReadback(text, state.value) !== "different";
    const offers = hands.widget.suggests || finder.seen.length > 0;
    if (!kept || (offers && state.native !== undefined && fold(state.native) !== fold(text)))
      throw await this.#refusal(text);
    const near = nearestOf(text, finder.list.options.length > 0 ? finder.list.options : finder.seen);
    return hands.done(state, near ? ` as free text; it suggested ${near}` : " as free text");
  }

  async #clear(): Promise<Setting> {
    const { hands, finder } = this;
    const { entry, options } = hands.widget;
    const blank = options?.find(({ value }) => value === "")?.label;
    const index = finder.list.options.findIndex(({ label }) => label === (blank ?? "") || /^none$/i.test(label));
    const clearer = (await hands.ask("option", hands.handle, index)) ?? (await hands.ask("clearerOf", hands.handle));
    if (clearer) await hands.click(clearer);
    else if (entry && (await hands.state()).text) await hands.type(entry, "");
    else if (entry && (await hands.ask("takeFocus", entry.handle))) await hands.press("Backspace");
    const state = await hands.close();
    if (state.value !== "" && !(clearer && index >= 0))
      throw hands.notApplied(state, " (it offers no way to empty it)");
    return hands.done(state);
  }

  /** A multi-select without chips may show its choices as one text, with commas. */
  async #state(): Promise<WidgetState> {
    const state = await this.hands.state();
    const isJoined = state.chosen.length === 1 && !this.hands.widget.entry && !this.hands.widget.options;
    return isJoined ? { ...state, chosen: itemsOf(state.chosen.join(), this.finder.seen) } : state;
  }

  /** Makes a tag of typed text. A comma is harmless; Enter could choose whatever option is lit, so it comes second. */
  async #tag(item: string): Promise<Choice | undefined> {
    const { hands, finder } = this;
    const { entry, options } = hands.widget;
    if (!entry || (options && this.strict)) return undefined;
    const before = await this.#state();
    for (const key of item.includes(",") ? ["Enter"] : [",", "Enter"]) {
      if ((await this.#state()).text !== item) await hands.type(entry, item);
      const { lit, options: offered } = await finder.look();
      if (key === "Enter" && lit && !offered.every(({ label }) => /\benter\b/i.test(label) && label.includes(item)))
        break;
      await hands.press(key);
      if ((await this.#state()).text === "") await hands.ask("learnTag", hands.handle, item);
      const { chosen, text, native } = await this.#state();
      if (chosen.length > before.chosen.length || (text === "" && native !== before.native)) return { label: item };
    }
    finder.query = item;
    return undefined;
  }

  async #add(item: string): Promise<Choice | undefined> {
    return (await this.#pick(item)) ?? (await this.#tag(item));
  }

  async #remove(chip: string): Promise<void> {
    const { hands, finder } = this;
    const { entry } = hands.widget;
    const isHeld = async (): Promise<boolean> => (await this.#state()).chosen.includes(chip);
    await finder.forget();
    if (!entry) await this.#pick(chip);
    const removerOf = async (): Promise<Held | null> =>
      (await isHeld()) ? hands.ask("removerOf", hands.handle, chip) : null;
    const remover = await removerOf();
    // "Remove" reads as a deletion, and is one if the chip is really a saved record. Backspace takes only true chips.
    const asks = remover && (await clickNeedsOwner(hands.action.visit, hands.part(remover)));
    if (remover && !asks) await hands.click(remover);
    // Backspace takes the last one. Those that are wanted are added again.
    for (let presses = 0; entry && presses < MAX_ITEMS && (await isHeld()); presses++) {
      const { length } = (await this.#state()).chosen;
      await hands.type(entry, "");
      await hands.ask("takeFocus", entry.handle);
      await hands.press("Backspace");
      if ((await this.#state()).chosen.length === length) await hands.press("Backspace");
      if ((await this.#state()).chosen.length === length) break;
    }
    const lastResort = asks && (await removerOf());
    if (lastResort) await hands.click(lastResort);
  }

  /** Fails, with nothing chosen, unless every item is an option or the widget makes tags. */
  async #check(items: readonly string[]): Promise<void> {
    for (const item of items) {
      const offered = match(item, this.finder.seen);
      if ((offered.exact && !faultOf(item, offered.found, [])) || (await this.#find(item))) continue;
      if (!(await this.#tag(item))) throw await this.#refusal(item);
      return this.#remove((await this.#state()).chosen.find((chip) => stands(chip, { label: item })) ?? item);
    }
  }

  async #setMany(items: readonly string[], whole: string | undefined): Promise<Setting> {
    const { hands, finder } = this;
    const before = await this.#state();
    this.#before = before;
    const holds = ({ chosen }: WidgetState, option: Choice): boolean => chosen.some((chip) => stands(chip, option));
    const missing = items.filter((label) => !holds(before, { label }));
    const unwanted = before.chosen.filter((chip) => !items.some((label) => stands(chip, { label })));
    if (missing.length + unwanted.length > 1 && (finder.list.open || hands.widget.suggests)) await this.#check(missing);
    for (const chip of unwanted.toReversed()) await this.#remove(chip);
    const wanted: Choice[] = [];
    for (const label of items) {
      const option = holds(await this.#state(), { label }) ? { label } : await this.#add(label);
      // It only looked like a tag input.
      const isPlain = whole !== undefined && wanted.length === 0 && before.chosen.length === 0;
      if (!option && isPlain && !finder.list.multiple) return this.#keepAsText(whole);
      if (!option) throw await this.#refusal(label);
      wanted.push(option);
    }
    await hands.close();
    const closed = await this.#state();
    const state = closed.chosen.length > 0 ? closed : { ...closed, chosen: [closed.text].filter(Boolean) };
    if (
      state.chosen.length !== wanted.length ||
      !wanted.every(
        (option) => holds(state, option) || state.chosen.some((chip) => fold(option.label).includes(fold(chip))),
      )
    )
      throw hands.notApplied(state);
    return hands.done(state);
  }
}
