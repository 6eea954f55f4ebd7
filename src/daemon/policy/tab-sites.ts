// Where one tab may go, on behalf of the task that holds it.
import { type Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { tail } from "../../core/text.js";
import type { Departure, SiteGuard } from "../../page/site-guard.js";
import type { Visit } from "../../page/visit.js";
import { describeTool } from "../../policy/public-tools.js";
import type { Rules } from "../../policy/rules.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import type { Asker } from "./consent.js";
import { passesOf } from "./destination.js";
import { refusePrivateInput } from "./public-tools.js";
import { forbidden, keyOf, obtainAddress, questionsFor, siteOf } from "./site-asks.js";

const NOT_LOADED = "It was not loaded.";
const NOT_READ = "That page was neither read nor acted on; open another with browser_navigate, or close the tab.";
const STAYS = "note: the tab stays on its page; any input or request before this navigation has taken effect";

interface Turn {
  call: Call;
  visit: Visit;
  /** The owner's answers about popups that this call opened. */
  popups: Promise<unknown>[];
}

/** What the owner allowed once. It loads documents until the agent next acts; after that it only keeps its page readable. */
interface Passes {
  task: Task;
  loading: Set<string>;
  shown: Set<string>;
}

export class TabSites implements SiteGuard {
  /** The tab whose page opened this one. */
  opener: TabSites | undefined;
  #lastTurn: Turn | undefined;
  #lastPasses: Passes | undefined;

  constructor(
    readonly tab: Tab,
    readonly parts: Parts,
  ) {}

  /** A call has got the tab's turn. */
  async begin(call: Call, visit: Visit): Promise<void> {
    if (this.tab.call !== call) return;
    this.#lastTurn = { call, visit, popups: [] };
    const passes = this.#passes;
    if (call.effect === "navigate" || call.effect === "write") {
      const here = this.#keysFor(visit.page.url);
      passes.shown = new Set([...passes.shown, ...passes.loading].filter((key) => here.includes(key)));
      passes.loading.clear();
    }
    for (const key of passesOf(call)) passes.loading.add(key);
    // The console and the requests tell of a page too.
    if (call.intent.need === "records" && call.effect === "read") await this.admit(visit.page.url, visit.deadline);
  }

  get deniesRequests(): boolean {
    return this.#recentRules.deniesRequests;
  }

  denial(url: string): string | undefined {
    return this.#isOwners ? undefined : this.#recentRules.denial(url);
  }

  barsFrame(url: string): string | undefined {
    if (this.#isOwners || !/^(blob:)?https?:/.test(url)) return undefined;
    const address = url.replace(/^blob:/, "");
    const judgement = this.#recentRules.judge(address);
    const why = `${siteOf(address)} is not allowed (${tail(judgement.rule)})`;
    if (judgement.verdict === "deny") return why;
    const { task } = this.tab;
    const isOpen = questionsFor(address, judgement).every(
      (question) =>
        this.#isShown(keyOf(question)) || (!task.life.aborted && this.parts.consent.granted(task, question)),
    );
    return isOpen ? undefined : `${why}; to ask the owner, open it in a tab of its own`;
  }

  async allows({ page, url, body, hold }: Departure): Promise<boolean> {
    if (this.#isOwners) return true;
    const rules = this.#rules();
    const tool = rules.publicTool(url);
    if (!tool && rules.judge(url).verdict === "allow") return true;
    // Until a popup has a page, what happens to it is the doing of the call that opened it.
    const isNewPopup = this.opener !== undefined && page.navigation.commits === 0 && !this.#turn;
    const teller = (isNewPopup && this.opener) || this;
    const turn = isNewPopup ? teller.#turn : undefined;
    let held: Deadline | undefined;
    const asker = (): Asker => {
      held ??= this.#linked(hold(), turn);
      return this.#asker(held, turn?.call);
    };
    try {
      for (const text of [url, body ?? ""]) refusePrivateInput(rules, url, text, NOT_LOADED);
      const obtained = this.#obtain(url, asker, (key) => this.#passes.loading.has(key), NOT_LOADED);
      turn?.popups.push(obtained.catch(ignore));
      await obtained;
      if (tool) page.news.addOnce("note", describeTool(tool));
      return true;
    } catch (error) {
      if (!held?.aborted && error instanceof Failure) teller.#refuse(error, isNewPopup);
      if (isNewPopup && !this.#turn) this.parts.leases.close(this.tab, "close").catch(ignore);
      return false;
    }
  }

  checkTyped(text: string, frameUrl: string): void {
    for (const url of [frameUrl, this.tab.url]) refusePrivateInput(this.#recentRules, url, text, "It was not typed.");
  }

  async admit(url: string, deadline: Deadline): Promise<void> {
    const popups = this.#turn?.popups.splice(0) ?? [];
    if (popups.length > 0) await deadline.race(Promise.all(popups));
    deadline.throwIfAborted();
    if (this.#recentRules.judge(url).verdict === "allow") return;
    await this.#obtain(
      url,
      () => this.#asker(deadline),
      (key) => this.#isShown(key),
      NOT_READ,
    );
  }

  async #obtain(url: string, asker: () => Asker, hasPass: (key: string) => boolean, outcome: string): Promise<void> {
    const { task } = this.tab;
    const { verdict, rule } = this.#rules().judge(url);
    // Nobody works in the tab of a task that has ended, so nobody is asked.
    if (task.life.aborted && verdict !== "allow") throw forbidden(url, rule, outcome);
    const keys = await obtainAddress(this.parts, asker, { url, rules: () => this.#rules(), hasPass, outcome });
    if (task === this.tab.task) for (const key of keys) this.#passes.loading.add(key);
  }

  #asker(deadline: Deadline, call?: Call): Asker {
    return { task: this.tab.task, tab: this.tab, deadline, call };
  }

  /** A held navigation ends with its task, and a popup's with the call that waits for it. */
  #linked(held: Deadline, turn: Turn | undefined): Deadline {
    for (const cause of [this.tab.task.life, turn?.visit.deadline]) {
      const unlink = cause?.onAbort((reason) => held.abort(reason));
      if (unlink) held.onAbort(unlink);
    }
    return held;
  }

  #refuse({ code, message, details }: Failure, inPopup: boolean): void {
    const turn = this.#turn;
    const note = inPopup ? "note: the popup that was to show it was closed" : STAYS;
    if (turn) turn.visit.deadline.abort(new Failure(code, message, [...details, note]));
    else
      this.tab.page?.news.addOnce(
        "note",
        `the page tried to ${inPopup ? "open a popup" : "leave"}; ${code}: ${message}`,
      );
  }

  #keysFor(url: string): string[] {
    return questionsFor(url, this.#recentRules.judge(url)).map(keyOf);
  }

  #isShown(key: string): boolean {
    return this.#passes.loading.has(key) || this.#passes.shown.has(key);
  }

  get #turn(): Turn | undefined {
    return this.#lastTurn?.call === this.tab.call ? this.#lastTurn : undefined;
  }

  /** They do not outlast their task, nor go to the tab's next holder. */
  get #passes(): Passes {
    const { task } = this.tab;
    if (this.#lastPasses?.task !== task || task.life.aborted)
      this.#lastPasses = { task, loading: new Set(), shown: new Set() };
    return this.#lastPasses;
  }

  get #isOwners(): boolean {
    return this.tab.host.isOwners;
  }

  #rules(): Rules {
    return this.parts.policies.of(this.tab.task.project, this.tab.profile);
  }

  get #recentRules(): Rules {
    return this.parts.policies.recent(this.tab.task.project, this.tab.profile);
  }
}
