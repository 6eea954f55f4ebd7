import type { Protocol } from "../cdp/connection.js";
import { Deadline } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, excerpt, quote } from "../core/text.js";
import type { Arguments, Method, PageDocument, Returned } from "./document.js";
import type { PageHost } from "./host.js";
import type { Page } from "./page.js";
import { needsScreening, screen } from "./screening.js";

const HEARTBEAT_MS = 1000;
const SILENCE_LIMIT_MS = 7000;

export function dialogLine({ type, message, defaultPrompt }: Protocol.Page.JavascriptDialogOpeningEvent): string {
  const text = type === "beforeunload" ? "Leave the page? Changes may not be saved." : message;
  const preset = defaultPrompt ? ` (default ${quote(clip(defaultPrompt, 200))})` : "";
  return `dialog: ${type} ${quote(excerpt(text, 1000))}${preset}; answer it with browser_handle_dialog`;
}

/** A dialog stops the page's scripts, so nothing more can be asked of it. An action reports this as its effect. */
export class DialogOpen extends Failure {
  constructor(readonly dialog: Protocol.Page.JavascriptDialogOpeningEvent) {
    super("not_actionable", "a dialog is open and blocks the page. Nothing was done.", [dialogLine(dialog)]);
  }
}

export function unresponsive(): Failure {
  return new Failure(
    "unresponsive",
    "the page has stopped answering, as it does when a script runs without end. Input already sent may have taken effect. " +
      "Try again later, load a page in this tab with browser_navigate, or close it with browser_tabs.",
  );
}

/** One call's use of a page. Its deadline also ends when a dialog opens, or the page hangs or dies. */
export class Visit {
  readonly deadline: Deadline;
  /** What happened since the tab's last result, as result lines. */
  readonly since: string[] = [];
  waitingFor = "the page";
  /** Runs as an action is about to send its input, after any wait for the owner. */
  onInput: (() => void) | undefined;
  /** The shortest timer that its action set, of those too long to be awaited. */
  laterMs = 0;
  /** Set while a value with a secret is typed: the only document that may get it. */
  secretFor: PageDocument | undefined;
  /** When a wait for the owner ended. What the page did before then is no effect of this call. */
  resumedAt = 0;
  /** A person's count of inputs when this call last checked where its own would go. */
  touches: number;
  readonly #stop: () => void;
  #silentSince: number | undefined;
  #excused = false;

  constructor(
    readonly page: Page,
    call: Deadline,
    /** A guest's input is weighed against their own grants, and not those of the tab's agent. */
    readonly guest?: Pick<PageHost, "weigh">,
  ) {
    this.deadline = new Deadline(call);
    this.touches = page.host.person.touches;
    call.describeWait(() => {
      const { destination } = page.navigation;
      // Where the owner is going in a tab of their own has not been judged.
      return destination && !page.host.isOnlyRead ? `${clip(destination, 200)} to answer` : this.waitingFor;
    });
    const onDialog = (): void => page.dialog && this.deadline.abort(new DialogOpen(page.dialog));
    page.dialogListeners.add(onDialog);
    const stopWatchingLife = page.life.onAbort((reason) => this.deadline.abort(reason));
    const heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);
    this.#stop = () => {
      clearInterval(heartbeat);
      stopWatchingLife();
      page.dialogListeners.delete(onDialog);
    };
  }

  end(): void {
    this.#stop();
    this.deadline.dispose();
  }

  /** Nothing starts after the call has ended: a page that wakes up late must not get a click that was reported as failed. */
  step<T>(start: () => Promise<T>): Promise<T> {
    this.deadline.throwIfAborted();
    return this.deadline.race(start());
  }

  /** A step that may rightly keep the page's thread busy for long, as printing does. */
  async whileBusy<T>(start: () => Promise<T>): Promise<T> {
    this.#excused = true;
    try {
      return await this.step(start);
    } finally {
      this.#excused = false;
    }
  }

  async ask<M extends Method>(document: PageDocument, method: M, ...args: Arguments<M>): Promise<Returned<M>> {
    if (needsScreening(this.page, method, args[0])) await this.step(() => screen(this.page, document, method, args[0]));
    return this.step(() => document.ask(method, ...args));
  }

  /** The main frame's document, once any navigation under way has committed. */
  async mainDocument(): Promise<PageDocument> {
    const { frames, navigation, changed } = this.page;
    for (;;) {
      if (frames.main.document && !navigation.destination) return frames.main.document;
      await changed.until(() => frames.main.document !== undefined && !navigation.destination, 250, this.deadline);
    }
  }

  #beat(): void {
    const { page } = this;
    const now = performance.now();
    if (page.navigation.destination || page.dialog || this.#excused) {
      this.#silentSince = undefined;
    } else if (this.#silentSince === undefined) {
      this.#silentSince = now;
      void page.answers(SILENCE_LIMIT_MS + HEARTBEAT_MS).then((answered) => {
        if (answered) this.#silentSince = undefined;
      });
    } else if (page.unresponsive || now - this.#silentSince > SILENCE_LIMIT_MS - HEARTBEAT_MS / 2) {
      page.unresponsive = true;
      this.deadline.abort(unresponsive());
    }
  }
}
