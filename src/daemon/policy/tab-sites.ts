// Where one tab may go, on behalf of the task that holds it.
import { type Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { tail } from "../../core/text.js";
import { type Departure, Overtaken, type SiteGuard } from "../../page/site-guard.js";
import type { Visit } from "../../page/visit.js";
import { describeTool } from "../../policy/public-tools.js";
import type { Rules } from "../../policy/rules.js";
import { originOf } from "../../policy/urls.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Asker } from "./consent.js";
import { passesOf } from "./destination.js";
import type { Driver } from "./driver.js";
import { HeldAsk } from "./held-ask.js";
import { refusePrivateInput } from "./public-tools.js";
import { forbidden, keyOf, obtainAddress, questionsFor, siteOf } from "./site-asks.js";

const NOT_LOADED = "It was not loaded.";
const NOT_READ = "That page was neither read nor acted on; open another with browser_navigate, or close the tab.";
const STAYS = "note: the tab stays on its page; any input or request before this navigation has taken effect";

const MAX_REFUSED = 100;

interface Turn {
  call: Call;
  visit: Visit;
  /** The owner's answers about popups that this call opened. */
  popups: Promise<unknown>[];
}

/** What the owner allowed once. It loads documents until the agent next acts; after that it only keeps its page readable. */
interface Passes {
  lease: Deadline;
  loading: Set<string>;
  shown: Set<string>;
  /** Where the page has been refused since the agent last acted; it is neither asked about nor told again. */
  refused: Set<string>;
}

/** As opposed to a question that was withdrawn. */
function isRefusal(error: unknown): error is Failure {
  return error instanceof Failure && ["policy", "denied", "paused", "queue_full"].includes(error.code);
}

export class TabSites implements SiteGuard {
  /** The tab whose page opened this one. */
  opener: TabSites | undefined;
  /** Present while the tab loads an address of the owner's. It is stopped, unasked, where the agent may not go. */
  ownersWay: { stoppedAt?: string } | undefined;
  /** The guest who acted here last, unless its agent or the owner has since. Where the page goes is their doing. */
  #lastDriver: Driver | undefined;
  #held: HeldAsk | undefined;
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
    if (call.intent.need === "departure") this.#held?.end();
    const passes = this.#passes;
    if (call.effect === "navigate" || call.effect === "write") {
      this.#lastDriver = undefined;
      const here = this.#keysFor(visit.page.url);
      passes.shown = new Set([...passes.shown, ...passes.loading].filter((key) => here.includes(key)));
      passes.loading.clear();
      passes.refused.clear();
    }
    for (const key of passesOf(call)) passes.loading.add(key);
    // The console and the requests tell of a page too.
    if (call.intent.need === "records" && call.effect === "read") await this.admit(visit.page.url, visit.deadline);
  }

  /** A guest is about to give input, with the owner's yes for `passes`; or, without a guest, the owner is. */
  follow(driver: Driver | undefined, passes: readonly string[] = []): void {
    this.#lastDriver = driver;
    if (driver) this.#passes.refused.clear();
    for (const key of passes) this.#passes.loading.add(key);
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
      (question) => this.#isShown(keyOf(question)) || (!this.#isIdle && this.parts.consent.granted(task, question)),
    );
    return isOpen ? undefined : `${why}; to ask the owner, open it in a tab of its own`;
  }

  async allows(departure: Departure): Promise<boolean> {
    const { page, url, body } = departure;
    const rules = this.#rules();
    const tool = rules.publicTool(url);
    const { verdict } = rules.judge(url);
    if (this.#isOwners && rules.isDashboard(url)) return false;
    if (this.#isOwners || (verdict === "allow" && !tool)) return true;
    if (this.ownersWay) {
      if (this.barsFrame(url)) this.ownersWay.stoppedAt = url;
      return this.ownersWay.stoppedAt === undefined;
    }
    // Until a popup has a page, what happens to it is the doing of the call that opened it.
    const opener = page.navigation.commits === 0 && !this.#turn ? this.opener : undefined;
    const subject = `${verdict} ${originOf(url)}`;
    const { refused } = this.#passes;
    const driver = (opener ?? this).#driver;
    try {
      for (const text of [url, body ?? ""]) refusePrivateInput(rules, url, text, NOT_LOADED);
      if (refused.has(subject)) return false;
      await this.#clear(departure, subject, opener && !driver ? opener.#turn : undefined, driver);
      if (tool) page.news.addOnce("note", describeTool(tool));
      return true;
    } catch (error) {
      if (isRefusal(error) && !refused.has(subject)) {
        if (verdict !== "allow" && refused.size < MAX_REFUSED) refused.add(subject);
        if (driver) driver.refused(error);
        else (opener ?? this).#refuse(error, opener !== undefined);
      }
      if (opener && !this.#turn && !(error instanceof Overtaken))
        this.parts.leases.close(this.tab, "close").catch(ignore);
      return false;
    }
  }

  /** Resolves once the request may go. `turn` is that of the opener's call, if one waits for this. */
  async #clear({ url, hold }: Departure, subject: string, turn: Turn | undefined, driver?: Driver): Promise<void> {
    const { tab } = this;
    let request: Deadline | undefined;
    const earlier = this.#held;
    if (earlier?.subject === subject && !earlier.deadline.aborted) {
      request = hold();
      earlier.follow(request);
      await request.race(earlier.answered);
    }
    let ask: HeldAsk | undefined;
    const asker = (): Asker => {
      request ??= hold();
      if (!ask) {
        this.#held?.end();
        ask = new HeldAsk(subject, [driver?.life ?? tab.task.life, tab.use, turn?.visit.deadline]);
        ask.follow(request);
        this.#held = ask;
      }
      return { ...this.#asker(ask.deadline, turn?.call), ...(driver && { task: driver.task }) };
    };
    const answered = this.#obtain(url, asker, (key) => this.#passes.loading.has(key), NOT_LOADED, driver);
    if (ask) ask.answered = answered;
    turn?.popups.push(answered.catch(ignore));
    await answered.finally(() => ask?.end());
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

  async #obtain(
    url: string,
    asker: () => Asker,
    hasPass: (key: string) => boolean,
    outcome: string,
    driver?: Driver,
  ): Promise<void> {
    const { lease } = this.tab;
    const { verdict, rule } = this.#rules().judge(url);
    // Nobody but a guest works in a pooled tab, so nobody else asks.
    if (this.#isIdle && !driver && verdict !== "allow") throw forbidden(url, rule, outcome);
    const keys = await obtainAddress(this.parts, asker, { url, rules: () => this.#rules(), hasPass, outcome });
    if (lease === this.tab.lease) for (const key of keys) this.#passes.loading.add(key);
  }

  #asker(deadline: Deadline, call?: Call): Asker {
    return { task: this.tab.task, tab: this.tab, deadline, call };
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

  get #driver(): Driver | undefined {
    return this.#lastDriver?.life.aborted ? undefined : this.#lastDriver;
  }

  get #turn(): Turn | undefined {
    return this.#lastTurn?.call === this.tab.call ? this.#lastTurn : undefined;
  }

  /** They end with the lease. */
  get #passes(): Passes {
    const { lease } = this.tab;
    if (this.#lastPasses?.lease !== lease)
      this.#lastPasses = { lease, loading: new Set(), shown: new Set(), refused: new Set() };
    return this.#lastPasses;
  }

  get #isIdle(): boolean {
    return this.tab.task.life.aborted || this.tab.free || this.tab.tenure === "read";
  }

  /** The owner has taken the tab over, and their browsing is never gated. */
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
