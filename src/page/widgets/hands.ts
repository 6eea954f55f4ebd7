// Working one widget with real clicks and keys. Its many small steps are reported as one.
import { ignore } from "../../core/deadline.js";
import { type ErrorCode, Failure } from "../../core/errors.js";
import { excerpt, MASK, quote } from "../../core/text.js";
import type { Held } from "../../injected/protocol.js";
import type { Widget, WidgetState } from "../../injected/widgets/messages.js";
import type { Action } from "../action.js";
import type { Setting } from "../controls.js";
import { type Arguments, EngineRefusal, ifGone, type Method, type PageDocument, type Returned } from "../document.js";
import { insertText, pressKeys, typeKeys } from "../input.js";
import { parseChord } from "../keys.js";
import { attempt, type Target, toTarget } from "../locate.js";
import { click, outwards, throughFrames } from "../pointer.js";

export class Hands {
  readonly target: Target;
  /** Its value is not to be shown. */
  masked = false;
  /** Where this widget's line goes among the action's. */
  readonly #line: number;

  constructor(
    readonly action: Action,
    readonly document: PageDocument,
    readonly widget: Widget,
  ) {
    this.target = this.part(widget.face);
    this.#line = action.did.length;
    action.start.hurries = true;
  }

  get handle(): number {
    return this.widget.face.handle;
  }

  part(held: Held): Target {
    return toTarget(this.action.visit, this.document, held);
  }

  ask<M extends Method>(method: M, ...args: Arguments<M>): Promise<Returned<M>> {
    const { visit } = this.action;
    return attempt(visit, `${this.target.mention} cannot be set`, () => visit.ask(this.document, method, ...args));
  }

  state(): Promise<WidgetState> {
    return this.ask("widgetState", this.handle);
  }

  /** A page may move on as soon as a field is complete. */
  stateIfPresent(): Promise<WidgetState | undefined> {
    return this.action.visit.ask(this.document, "widgetState", this.handle).catch(ifLeft);
  }

  gone(): Setting {
    this.say(`set ${this.target.mention}`);
    this.action.did.push("note: the page took the field away, so it was not read back");
    return { target: this.target, state: undefined };
  }

  unsay(): void {
    this.action.did.splice(this.#line);
  }

  /** Replaces whatever has been said of this widget's steps. */
  say(did: string): void {
    const isFirst = this.action.did.length <= this.#line;
    if (isFirst) this.action.begin(did, this.target);
    else this.action.did.splice(this.#line, Number.POSITIVE_INFINITY, did);
    this.action.subject = this.target.mention;
  }

  /** Runs one step of input, and waits for what it sets off. */
  async step(send: () => Promise<unknown>): Promise<void> {
    try {
      this.action.touch();
      await send();
    } finally {
      if (this.action.did.length > this.#line) this.say(`sent input to ${this.target.mention}`);
    }
    await this.action.settle();
  }

  click(held: Held): Promise<void> {
    return this.step(() => click(this.action, this.part(held)));
  }

  /** Presses keys where the focus is. None of them can send the form. */
  async press(...keys: string[]): Promise<void> {
    const risky = keys.includes("Enter") || keys.includes("Escape");
    const holdForms = risky ? () => this.ask("holdForms", true) : undefined;
    try {
      await this.step(async () => {
        this.say(`sent input to ${this.target.mention}`);
        for (const key of keys) await pressKeys(this.action.visit, parseChord(key), { holdForms });
      });
    } finally {
      if (risky) this.document.ask("holdForms", false).catch(ignore);
    }
  }

  /** Replaces the text of an entry. The last character is a key, since some lists search only on keys. */
  async type(entry: Held, text: string): Promise<void> {
    const { visit } = this.action;
    const held = await this.ask("readField", entry.handle);
    // Backspace in an empty entry would remove what was chosen.
    if (text === "" && !held?.value.trim()) return;
    visit.page.host.noteTyped(text, `${this.target.mention} ${held?.purpose ?? ""}`);
    const characters = [...text.replace(/\s*[\r\n\t]\s*/g, " ")];
    await this.ask("beginTyping", entry.handle, text, { replace: true, atOnce: false });
    await this.step(async () => {
      this.say(`sent input to ${this.target.mention}`);
      if (text === "") await pressKeys(visit, parseChord("Backspace"));
      if (characters.length > 1) await insertText(visit, characters.slice(0, -1).join(""));
      await typeKeys(visit, characters.at(-1) ?? "");
      await visit.ask(this.document, "disarm").catch(ifGone);
    });
  }

  async open(): Promise<void> {
    await this.click(await this.ask("surfaceOf", this.handle));
  }

  async leave(): Promise<void> {
    this.action.touch();
    await this.ask("blur");
    await this.action.settle();
  }

  /** Closes the popup if it is open. Escape comes last where it could close a dialog or take typed text back. */
  async close({ keepText = false } = {}): Promise<WidgetState> {
    let state = await this.state();
    const clickOn = async (held: Held | null): Promise<void> => {
      if (held && (await this.#isReachable(held))) await this.click(held);
    };
    const ways = [
      () => this.leave(),
      () => this.#clickBeside(),
      async () => clickOn(await this.ask("surfaceOf", this.handle)),
    ];
    const dismiss = async (): Promise<void> => {
      await this.ask("focusPopup", this.handle);
      await this.press("Escape");
    };
    const withEscape = state.inDialog || keepText ? [...ways, dismiss] : [dismiss, ...ways];
    // An open list does less harm than an Escape that discards the whole form.
    for (const way of state.improvised && this.widget.tags ? ways.slice(0, 2) : withEscape) {
      if (!state.open) break;
      await way();
      state = await this.state();
    }
    return state;
  }

  /** Closes the widget, and gives the failure that says why it was not set. */
  async refusal(code: ErrorCode, why: string, next: string): Promise<Failure> {
    await this.close();
    return new Failure(code, `${this.target.mention} ${why}. It was not set. ${next}`);
  }

  notApplied({ value }: WidgetState, why = ""): Failure {
    const next = "Send a value that the field accepts; what the page did follows.";
    const holds = `${this.target.mention} holds ${this.#shown(value)}`;
    return new Failure("not_applied", `${holds}, not what was asked${why}. ${next}`);
  }

  /** Says what the widget now holds, and gives the means to read it again. */
  done({ value }: WidgetState, remark = ""): Setting {
    const verb = this.action.did.length > this.#line ? "set" : "left";
    this.say(`${verb} ${this.target.mention} ${verb === "set" ? "to" : "as"} ${this.#shown(value)}${remark}`);
    const secret = this.#shown(value) === MASK;
    const reread = async (): Promise<Setting["state"]> => {
      const state = await this.stateIfPresent();
      return state && { value: state.value, secret };
    };
    return { target: this.target, state: { value, secret }, reread };
  }

  async #clickBeside(): Promise<void> {
    const spot = await this.ask("blankSpot", this.handle);
    const chain = outwards(this.document);
    const point = spot && (await throughFrames(this.action.visit, chain, spot.point, false).catch(ifLeft));
    if (spot && point) await this.step(() => click(this.action, { ...this.part(spot.held), point }));
  }

  #shown(value: string): string {
    return this.masked || this.action.visit.secretFor ? MASK : quote(excerpt(value, 200));
  }

  async #isReachable({ handle }: Held): Promise<boolean> {
    const options = { enabled: true, guard: false, lastTry: true };
    return (await this.action.visit.ask(this.document, "reach", handle, options).catch(ifLeft)) !== undefined;
  }
}

function ifLeft(error: unknown): undefined {
  return error instanceof EngineRefusal ? undefined : ifGone(error);
}
