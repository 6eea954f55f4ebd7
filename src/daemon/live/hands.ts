// One viewer's pointer and keyboard in one page: in order, and with nothing left pressed when the viewer goes.
import { ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import type { LiveInput } from "../../dashboard/table.js";
import { keyNamed } from "../../page/keys.js";
import { LivePage } from "../../page/live-page.js";
import type { Page } from "../../page/page.js";
import type { Tab } from "../tabs/tab.js";
import { type KeyInput, keyEventOf, nativeModifiers } from "./keyboard.js";

type PointerInput = Extract<LiveInput, { kind: "pointer" }>;

const MAX_WAITING = 1000;
const MAX_HELD_KEYS = 20;
/** How long an event may take before the next one follows it. */
const PATIENCE_MS = 1000;
const POINTER_TYPES = { down: "mousePressed", up: "mouseReleased", move: "mouseMoved" } as const;
/** A one-time code is typed, since its field is often a box a digit. */
const CODE = /^\d{2,10}$/;

function isMove(input: LiveInput | undefined): input is PointerInput {
  return input?.kind === "pointer" && input.type === "move";
}

function isRelease(input: LiveInput): boolean {
  return "type" in input && input.type === "up";
}

function isBareMove(input: LiveInput): boolean {
  return isMove(input) && input.buttons === 0;
}

/** The one event that does for both, where the page is behind. */
function merged(last: LiveInput | undefined, next: LiveInput): LiveInput | undefined {
  if (last && isBareMove(last) && isBareMove(next)) return next;
  if (last?.kind !== "wheel" || next.kind !== "wheel" || last.modifiers !== next.modifiers) return undefined;
  return { ...next, deltaX: last.deltaX + next.deltaX, deltaY: last.deltaY + next.deltaY };
}

function pressesOf(digit: string): KeyInput[] {
  const { key, code, keyCode } = keyNamed(digit);
  const press = { kind: "key", key, code, keyCode, repeat: false, modifiers: 0 } as const;
  return [
    { ...press, type: "down" },
    { ...press, type: "up" },
  ];
}

export class Hands {
  readonly #live: LivePage;
  readonly #waiting: LiveInput[] = [];
  readonly #keys = new Map<string, KeyInput>();
  readonly #buttons = new Set<PointerInput["button"]>();
  #pointer = { x: 0, y: 0 };
  #isComposing = false;
  #working: Promise<void> | undefined;
  /** Events that the page has yet to handle, though their patience is over. */
  #overdue = 0;

  constructor(
    readonly tab: Tab,
    readonly page: Page,
    /** The name of the guest whose they are. */
    readonly guest?: string,
  ) {
    this.#live = LivePage.of(page);
  }

  /** Resolves once the page has had them. */
  async give(events: readonly LiveInput[]): Promise<void> {
    if (this.#waiting.length + events.length > MAX_WAITING)
      throw new Failure("queue_full", "the page is behind with your input. This was not sent. Wait a moment.");
    if (!events.every(isBareMove)) this.tab.presence.touch(this.guest);
    for (const input of events) {
      const both = merged(this.#waiting.at(-1), input);
      if (both) this.#waiting.pop();
      this.#waiting.push(both ?? input);
    }
    await this.#work();
    if (this.#isStuck && !this.page.navigation.destination && !this.page.dialog && !events.every(isBareMove))
      throw new Failure("unresponsive", "the page does not answer, so input is left out. Wait, or close the tab.");
  }

  letGo(): void {
    const buttons = [...this.#buttons].map(
      (button): PointerInput => ({
        kind: "pointer",
        type: "up",
        ...this.#pointer,
        button,
        buttons: 0,
        clickCount: 0,
        modifiers: 0,
      }),
    );
    const composition: LiveInput[] = this.#isComposing ? [{ kind: "composition", text: "" }] : [];
    this.#waiting.push(...buttons, ...this.#keyReleases(), ...composition);
    void this.#work();
  }

  /** Lets go once what waits has been sent. */
  async leave(): Promise<void> {
    await this.#working;
    this.letGo();
  }

  get #isStuck(): boolean {
    return this.#overdue >= 3;
  }

  #keyReleases(): KeyInput[] {
    return [...this.#keys.values()].reverse().map((key) => ({ ...key, type: "up", repeat: false, modifiers: 0 }));
  }

  #work(): Promise<void> {
    this.#working ??= Promise.resolve().then(async () => {
      for (let input = this.#waiting.shift(); input; input = this.#waiting.shift()) await this.#perform(input);
      this.#working = undefined;
    });
    return this.#working;
  }

  /** The browser lets a key overtake a click, so each event waits for the one before. */
  async #perform(input: LiveInput): Promise<void> {
    const { page } = this;
    const isBlocked = (): boolean => page.dialog !== undefined || page.life.aborted || page.scrubbing;
    if ((isBlocked() || this.#isStuck) && !this.#endsPress(input)) return;
    if (!isBareMove(input)) this.tab.presence.touch(this.guest);
    let isDone = false;
    const sent = this.#send(input)
      .catch(ignore)
      .then(() => {
        isDone = true;
        page.changed.notify();
      });
    const wake = (): void => page.changed.notify();
    page.dialogListeners.add(wake);
    const inTime = await page.changed.until(() => isDone || isBlocked(), this.#isStuck ? 0 : PATIENCE_MS);
    page.dialogListeners.delete(wake);
    if (inTime) return;
    this.#overdue++;
    void sent.then(() => this.#overdue--);
  }

  #endsPress(input: LiveInput): boolean {
    if (!isRelease(input)) return false;
    return input.kind === "key" ? this.#keys.has(input.code) : "button" in input && this.#buttons.has(input.button);
  }

  async #send(input: LiveInput): Promise<unknown> {
    const { session } = this.page;
    if (!isMove(input) && !isRelease(input)) await this.#live.prepare();
    if (input.kind === "pointer") return this.#point(input);
    if (input.kind === "wheel") {
      const { kind, ...turn } = input;
      return session.send("Input.dispatchMouseEvent", { type: "mouseWheel", ...turn });
    }
    if (input.kind === "key") return this.#press(input);
    const { text } = input;
    const wasComposing = this.#isComposing;
    this.#isComposing = input.kind === "composition" && text !== "";
    if (input.kind === "composition")
      return session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
    if (wasComposing || !CODE.test(text)) return session.send("Input.insertText", { text });
    return this.#waiting.unshift(...[...text].flatMap(pressesOf));
  }

  async #point({ type, x, y, button, buttons, clickCount, modifiers }: PointerInput): Promise<unknown> {
    this.#pointer = { x, y };
    if (type === "up") this.#buttons.delete(button);
    if (type === "down") {
      this.#buttons.add(button);
      this.#live.keepDraft();
    }
    if (type !== "move") this.tab.presence.button(this.#buttons.size > 0, this.guest);
    return this.page.session.send("Input.dispatchMouseEvent", {
      type: POINTER_TYPES[type],
      x,
      y,
      // A move drags only if it names the button.
      button: type === "move" && buttons ? ([...this.#buttons][0] ?? button) : button,
      buttons,
      clickCount,
      modifiers: nativeModifiers(modifiers),
      force: buttons ? 0.5 : 0,
    });
  }

  async #press(input: KeyInput): Promise<unknown> {
    if (input.type === "up") this.#keys.delete(input.code);
    else if (this.#keys.size < MAX_HELD_KEYS) this.#keys.set(input.code, input);
    // A Mac reports no release of a key that was pressed with Command.
    if (input.type === "up" && input.key === "Meta") this.#waiting.unshift(...this.#keyReleases());
    if (input.type === "down" && /^(Enter|Tab)$/.test(input.key)) this.#live.keepDraft();
    const event = keyEventOf(input);
    return event && this.page.session.send("Input.dispatchKeyEvent", event);
  }
}
