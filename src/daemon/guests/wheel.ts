// One guest at the wheel of one shared tab: their input, address bar and dialogs, each held to the policy.
import { Deadline, ignore } from "../../core/deadline.js";
import { LONGEST_MS } from "../../core/duration.js";
import { Failure } from "../../core/errors.js";
import { Rate } from "../../core/rate.js";
import type { LiveInput } from "../../dashboard/table.js";
import { isSafeToReload } from "../../page/evidence.js";
import { passClick, passGuestDrag, passGuestKeys } from "../../page/guest-gate.js";
import { prepareToLeave } from "../../page/navigate.js";
import type { Page } from "../../page/page.js";
import { acceptanceOf } from "../../page/permits.js";
import { Visit } from "../../page/visit.js";
import { judgeUrl, normalizeUrl, originOf } from "../../policy/urls.js";
import { Hands } from "../live/hands.js";
import { closeDialog } from "../live/steering.js";
import { permitAcceptance, weigh } from "../policy/deeds.js";
import type { Driver } from "../policy/driver.js";
import { refusePrivateInput } from "../policy/public-tools.js";
import { obtainAddress } from "../policy/site-asks.js";
import { ToolRules } from "../policy/tool-rules.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import { type Gesture, Gestures } from "./gestures.js";
import type { Guest } from "./guest.js";
import { ForGuest, notShared, toldToGuest } from "./refusals.js";
import { hasBarredDialog, whyWithheld } from "./sight.js";
import { Turns } from "./turns.js";

/** Input that follows within this time belongs to the same line of the audit log. */
const BURST_MS = 5000;

export class Wheel implements Driver {
  readonly life: Deadline;
  readonly #gestures = new Gestures();
  readonly #hands: Hands;
  /** A refusal costs the guest nothing, so without a limit they could fill the audit log. */
  readonly #refusals = new Rate(20, 0.2);
  #burstAt = Number.NEGATIVE_INFINITY;

  constructor(
    readonly guest: Guest,
    readonly task: Task,
    readonly tab: Tab,
    readonly page: Page,
    readonly tell: (notice: string) => void,
  ) {
    // The tab's use ends when it changes hands, and when the owner takes it over.
    this.life = new Deadline(tab.use);
    this.#hands = new Hands(tab, page, guest.name);
    const leave = (): void => this.life.abort(notShared());
    guest.parts.guests.changed.until(() => !guest.sees(tab), LONGEST_MS, this.life).then(leave, ignore);
  }

  auditAhead(kind: string, origin: string | undefined, flush: boolean): void {
    this.#audit("guest input", "begun", origin, { kind, flush });
  }

  refused(failure: Failure): void {
    if (this.#refusals.take()) this.#audit("guest navigate", failure.code);
    this.tell(`The next page was not opened: ${toldToGuest(failure).message}`);
  }

  async give(events: readonly LiveInput[]): Promise<void> {
    const gestures = events.flatMap((input) => this.#gestures.take(input) ?? []);
    if (gestures.length === 0) return;
    const isHover = gestures.every(({ events: [first] }) => first?.kind === "pointer" && first.type === "move");
    if (isHover && (Turns.in(this.tab).isAsking || !this.#isShown)) return;
    await this.#inTurn("guest input", async (deadline) => {
      for (const gesture of gestures) await this.#perform(gesture, deadline);
    });
  }

  navigate(given: string): Promise<void> {
    const url = normalizeUrl(given);
    if (!judgeUrl(url).allow)
      throw new ForGuest("policy", "that is no web address. Type one like https://example.com.");
    return this.#depart(url, () => this.page.session.send("Page.navigate", { url }));
  }

  async go(where: "back" | "forward" | "reload"): Promise<void> {
    const { page } = this;
    const { session } = page;
    const checkReload = (): void => {
      if (!isSafeToReload(page))
        throw new ForGuest("denied", "reloading might send a form again, which a guest cannot do. Type an address.");
    };
    if (where === "reload") return this.#depart(page.url, () => session.send("Page.reload", {}), checkReload);
    if (this.tab.tenure === "lent") throw new ForGuest("denied", "this tab's history is the owner's. Type an address.");
    const { currentIndex, entries } = await session.send("Page.getNavigationHistory");
    const entry = entries[currentIndex + (where === "back" ? -1 : 1)];
    if (!entry || entry.url === "about:blank")
      throw new ForGuest("not_found", `there is no ${where === "back" ? "earlier" : "later"} page.`);
    return this.#depart(entry.url, () => session.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
  }

  answerDialog(accept: boolean, text: string | undefined): Promise<void> {
    const { tab, page, task, guest } = this;
    const { dialog } = page;
    const gone = new ForGuest("not_found", "the dialog has been answered already.");
    return this.#inTurn("guest dialog", async (deadline) => {
      this.#checkShown();
      if (!dialog || page.dialog !== dialog) throw gone;
      if (accept && dialog.type !== "alert" && hasBarredDialog(page))
        throw new ForGuest("policy", "you cannot accept a dialog that you may not read. You can cancel it.");
      if (accept && dialog.type !== "alert") {
        const [use, rules] = [acceptanceOf(page, dialog, text), new ToolRules(guest.parts, tab, undefined, task)];
        rules.unlessDenied(use);
        const stop = page.session.on("Page.javascriptDialogClosed", () => deadline.abort(gone));
        await permitAcceptance(
          guest.parts,
          tab,
          dialog,
          use,
          deadline,
          () => rules.obtain(use, deadline),
          this,
        ).finally(stop);
      }
      deadline.throwIfAborted();
      tab.host.sites.follow(this);
      this.#audit("guest dialog", "ok");
      await closeDialog(tab, page, accept, text, guest.name);
    });
  }

  get #isShown(): boolean {
    return whyWithheld(this.guest, this.tab) === undefined;
  }

  #checkShown(): void {
    if (!this.#isShown) throw new ForGuest("policy", "you cannot use a page that you may not see. Nothing was done.");
  }

  #audit(
    tool: string,
    outcome: string,
    url = this.page.url,
    { kind, flush }: { kind?: string; flush?: boolean } = {},
  ): void {
    const origin = originOf(url);
    const entry = { tab: this.tab.id, origin: origin && this.tab.task.redactor.apply(origin), kind };
    this.guest.audit(tool, outcome, entry, { flush: flush ?? false });
  }

  /** A refusal is written down as `tool`'s. */
  async #inTurn(tool: string, work: (deadline: Deadline) => Promise<void>, url?: string): Promise<void> {
    const { tab, task, guest } = this;
    const deadline = new Deadline(this.life);
    try {
      await Turns.in(tab).take(task, deadline, () => {
        guest.parts.pause.check(task);
        task.redactor.inherit(tab.task.redactor);
        return work(deadline);
      });
    } catch (error) {
      const isRefusal = error instanceof Failure && ["policy", "denied"].includes(error.code);
      if (isRefusal && this.#refusals.take()) this.#audit(tool, error.code, url);
      throw error;
    } finally {
      deadline.dispose();
    }
  }

  async #perform(gesture: Gesture, deadline: Deadline): Promise<void> {
    const { tab, page, guest, task } = this;
    // One turn may hold many gestures.
    deadline.throwIfAborted();
    guest.parts.pause.check(task);
    this.#checkShown();
    if (gesture.kind === "glide") return this.#hands.give(gesture.events);
    if (page.dialog || page.navigation.destination)
      throw new ForGuest("not_actionable", "the page is loading, or shows a dialog, so that input was not sent.");
    // The agent has to stand back before the page is looked at.
    tab.presence.touch(guest.name);
    const visit = new Visit(page, deadline, { weigh: (attempt) => weigh(guest.parts, tab, attempt, this) });
    try {
      if (gesture.kind === "keys") await passGuestKeys(visit, gesture.keys, gesture.text);
      else if (gesture.kind === "click")
        await passClick(visit, gesture.from, gesture.from.button === "left" ? "click" : "right-click");
      else await passGuestDrag(visit, new ToolRules(guest.parts, tab, undefined, task), gesture.from, gesture.to);
      visit.deadline.throwIfAborted();
      this.#checkShown();
      // The guard knows the press of a drag, and would stop its release.
      if (gesture.kind === "drag") await Promise.all(this.#disarm());
      tab.host.sites.follow(this);
      if (performance.now() - this.#burstAt > BURST_MS) this.#audit("guest input", "ok");
      this.#burstAt = performance.now();
      await this.#hands.give(gesture.events);
    } finally {
      visit.end();
      if (gesture.kind !== "keys") this.#disarm();
    }
  }

  #disarm(): Promise<unknown>[] {
    return this.page.frames.documents().map((document) => document.ask("disarm").catch(ignore));
  }

  /** `check` throws if the page may not be left that way. The page may change during any wait. */
  #depart(url: string, go: () => Promise<unknown>, check?: () => void): Promise<void> {
    const { tab, page, task, guest } = this;
    const { parts } = guest;
    const rules = () => parts.policies.of(guest.project, tab.profile);
    const work = async (deadline: Deadline): Promise<void> => {
      check?.();
      refusePrivateInput(rules(), url, url, "");
      const wish = { url, rules, hasPass: () => false, outcome: "" };
      const passes = await obtainAddress(parts, () => ({ task, deadline, tab }), wish);
      tab.presence.touch(guest.name);
      if (!(await deadline.race(prepareToLeave(page)))) throw new Failure("unresponsive", "the page does not answer.");
      check?.();
      tab.host.sites.follow(this, passes);
      this.#audit("guest navigate", "ok", url);
      go().catch(ignore);
    };
    return this.#inTurn("guest navigate", work, url);
  }
}
