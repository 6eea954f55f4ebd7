// What a page needs before the owner's input from the live view reaches it.
import type { Session } from "../cdp/connection.js";
import { ignore, within } from "../core/deadline.js";
import { sessionsOf } from "./owners-turn.js";
import type { Page } from "./page.js";
import { WORLD } from "./scripts.js";

/** Where the engine finds this function, it reports passwords to it, and draws a `select`'s list in the page. */
const BINDING = "reportPassword";
/** A frame that hangs must not hold up input for the others. */
const PATIENCE_MS = 500;
/** What is typed later than this after the owner's last key is an agent's. */
const TYPING_MS = 5000;

const livePages = new WeakMap<Page, LivePage>();

export class LivePage {
  readonly #heard = new WeakSet<Session>();
  #typedAt = Number.NEGATIVE_INFINITY;
  /** The password as far as it has been typed. The next key's takes its place. */
  #draft: string | undefined;

  static of(page: Page): LivePage {
    const live = livePages.get(page) ?? new LivePage(page);
    livePages.set(page, live);
    return live;
  }

  private constructor(readonly page: Page) {}

  /** The tab need not be taken over, so a password is masked from its first key on. */
  async prepare(): Promise<void> {
    this.#typedAt = performance.now();
    const fresh = sessionsOf(this.page).filter((session) => !this.#heard.has(session));
    if (fresh.length > 0) await within(Promise.all(fresh.map((session) => this.#listen(session))), PATIENCE_MS);
  }

  /** Before a click or a key that may send a form: what is typed so far stays masked. */
  keepDraft(): void {
    this.#draft = undefined;
  }

  #listen(session: Session): Promise<unknown> {
    this.#heard.add(session);
    session.on("Runtime.bindingCalled", ({ name, payload }) => name === BINDING && this.#hear(payload));
    return session.send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD }).catch(ignore);
  }

  #hear(password: string): void {
    if (performance.now() - this.#typedAt > TYPING_MS) return;
    const draft = this.#draft;
    const isEdit = draft !== undefined && (password.startsWith(draft) || draft.slice(0, -1) === password);
    this.#draft = this.page.host.revisePassword(isEdit ? draft : undefined, password) ? password : undefined;
  }
}
