// A tab and its popups while they are the owner's: no agent sees or touches them, and no policy applies in them.
import { type Deadline, ignore } from "../../core/deadline.js";
import type { OwnerInput } from "../../injected/protocol.js";
import type { Answer, OwnerRequest } from "../../owner/requests.js";
import { beginOwnersTurn, endOwnersTurn, forgetSince } from "../../page/owners-turn.js";
import type { Page } from "../../page/page.js";
import { takenOver } from "../tabs/register.js";
import type { Tab } from "../tabs/tab.js";
import { TypedByHand } from "./typed-by-hand.js";

const STOPPED = "This call was stopped; input that it had already sent may have taken effect.";

export class Takeover {
  /** The owner has clicked or typed in it. */
  touched = false;
  /** A `browser_ask_owner` call waits for it. */
  isAwaited = false;
  isEnding = false;
  /** The id of the request whose answer ends it. */
  request: string | undefined;
  #markOver: () => void = ignore;
  /** Resolves once agents can use its tabs again. */
  readonly over = new Promise<void>((resolve) => {
    this.#markOver = resolve;
  });
  /** All that anyone is told of the tab's address until it is back. */
  readonly url: string;
  readonly since = performance.now();
  readonly #commits: number;
  readonly #tabs = new Set<Tab>();
  readonly #typed = new TypedByHand();

  constructor(
    readonly tab: Tab,
    readonly page: Page,
  ) {
    this.url = page.url;
    this.#commits = page.navigation.commits;
  }

  /** A popup that is already open may hold a step of the sign-in, and a handle on the tab. */
  async begin(): Promise<void> {
    this.include(this.tab);
    for (const member of this.#tabs) {
      const { task, parts, id } = member;
      for (const other of parts.tabs.all())
        if (other.task === task && other.opener === id && !other.takeover) this.include(other);
      if (member !== this.tab || !this.isAwaited) member.interrupt(takenOver(member, STOPPED));
    }
    await Promise.all(this.#pages().map(beginOwnersTurn));
  }

  ask(
    request: OwnerRequest,
    until: Deadline,
    { ttlMs, quietly }: { ttlMs?: number; quietly?: boolean } = {},
  ): Promise<Answer> {
    this.request = request.id;
    return this.tab.parts.ownerRequests.ask(request, until, ttlMs, quietly);
  }

  include(tab: Tab): void {
    this.#tabs.add(tab);
    tab.takeover = this;
    tab.guard("takeover", true);
  }

  hear(input: OwnerInput): void {
    this.touched ||= input.byHand;
    this.#typed.hear(input);
  }

  async end(): Promise<void> {
    this.isEnding = true;
    await this.#giveBack().finally(this.#markOver);
  }

  async #giveBack(): Promise<void> {
    const { tab, page } = this;
    const navigated = (): boolean => page.navigation.commits !== this.#commits || page.url !== this.url;
    // The history of a borrowed tab is the owner's.
    const isLent = (one: Page): boolean =>
      [...this.#tabs].some((member) => member.page === one && member.tenure === "lent");
    await Promise.all(
      this.#pages().map((one) => endOwnersTurn(one, () => !isLent(one) && (one !== page || navigated()))),
    );
    for (const value of this.#typed.take()) tab.task.redactor.add(value, true);
    for (const one of this.#pages()) forgetSince(one, this.since);
    for (const member of this.#tabs) member.takeover = undefined;
    // Its other protections have to be known before this one goes.
    await Promise.all([...this.#tabs].map((member) => member.examine()));
    for (const member of this.#tabs) {
      member.guard("takeover", member.takeover !== undefined);
      member.presence.end();
    }
    tab.parts.savedTabs.saveSoon();
    tab.parts.allocator.wake();
  }

  #pages(): Page[] {
    return [...this.#tabs].flatMap(({ page }) => (page?.life.aborted === false ? page : []));
  }
}
