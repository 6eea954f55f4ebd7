// The owner's tabs as agents see them: which are shown, and under which ids.
import { OWN } from "../../browser/profiles.js";
import { setBounded } from "../../core/bounded.js";
import { ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { Lane } from "../../core/lane.js";
import { clip, count, quote } from "../../core/text.js";
import type { Page } from "../../page/page.js";
import type { Rules } from "../../policy/rules.js";
import { sanitizeText } from "../../policy/sanitize.js";
import { lastUsedFirst } from "../../tabs/owners-tabs.js";
import type { Parts } from "../parts.js";
import { safeUrl } from "../tabs/checkpoints.js";
import type { Task } from "../tasks.js";
import type { Loan } from "./loan.js";
import { type BrowserTab, Own, RECONNECT_MS } from "./own.js";

const MAX_LISTED = 300;
const MAX_KNOWN = 5000;
const MAX_WINDOWS = 100;
const MAX_READ = 20;
const FIRST_CONTACT_MS = 2500;
const NOT_CONNECTED =
  "note: the owner's browser is not connected, so their tabs are not listed; they can check with tabwarden doctor";

/** One of the owner's tabs that has been given an id. */
export interface Candidate {
  readonly id: string;
  readonly browserRun: string;
  readonly browserTab: number;
  /** The debugger is attached for one purpose at a time. */
  readonly lane: Lane;
}

export function isForbidden({ url = "", incognito }: BrowserTab, rules: Rules): boolean {
  return incognito || !/^https?:/.test(url) || rules.judge(url).verdict === "deny";
}

export function isHidden(tab: BrowserTab, rules: Rules): boolean {
  return isForbidden(tab, rules) || rules.sensitivePattern(tab.url ?? "") !== undefined;
}

export function titleOf({ redactor }: Task, { title = "", url = "" }: BrowserTab): string {
  // A page without a title has its address for one, private parts and all.
  const address = URL.canParse(url) ? new URL(url).host.replace(/^www\./, "") : "";
  const isAddress = title.replace(/^(\w+:\/\/)?(www\.)?/, "").startsWith(`${address}/`);
  return isAddress ? "" : clip(sanitizeText(redactor.apply(title)), 100);
}

export function notShown(id: string): Failure {
  return new Failure(
    "not_found",
    `${id} has closed, or shows a page that agents may not see. Nothing was done. See the owner's tabs with browser_tabs list.`,
  );
}

function markOf(loan: Loan | undefined): string {
  if (!loan) return "";
  return loan.record.problem ? " [unresolved]" : " [reserved]";
}

export class Candidates {
  readonly focusedAt = new Map<number, number>();
  readonly #byId = new Map<string, Candidate>();
  readonly #byBrowserTab = new Map<number, Candidate>();
  /** The pages of the last few that were read, whose refs are to hold in the next. */
  readonly #lastRefs = new Map<string, Page["refs"]>();

  constructor(readonly parts: Parts) {}

  get any(): boolean {
    return this.#byId.size > 0;
  }

  get(id: string): Candidate | undefined {
    return this.#byId.get(id);
  }

  of(browserRun: string, browserTab: number, id?: string): Candidate {
    const known = this.#byBrowserTab.get(browserTab);
    if (known?.browserRun === browserRun) return known;
    const candidate = { id: id ?? this.parts.tabs.nextId(), browserRun, browserTab, lane: new Lane() };
    setBounded(this.#byId, candidate.id, candidate, MAX_KNOWN);
    setBounded(this.#byBrowserTab, browserTab, candidate, MAX_KNOWN);
    return candidate;
  }

  forget(isGone: (candidate: Candidate) => boolean): void {
    for (const candidate of [...this.#byId.values()].filter(isGone)) {
      this.#byId.delete(candidate.id);
      this.#lastRefs.delete(candidate.id);
      if (this.#byBrowserTab.get(candidate.browserTab) === candidate) this.#byBrowserTab.delete(candidate.browserTab);
    }
  }

  focused(window: number): void {
    setBounded(this.focusedAt, window, Date.now(), MAX_WINDOWS);
  }

  /** Call once a page is attached to a candidate. */
  carryRefs(id: string, page: Page): void {
    const earlier = this.#lastRefs.get(id);
    if (earlier) page.refs.inherit(earlier, page.frames.documents());
    setBounded(this.#lastRefs, id, page.refs, MAX_READ);
  }

  /** The candidate's tab as it is now. Throws if it is gone. */
  async look({ id, browserRun, browserTab }: Candidate): Promise<{ own: Own; tab: BrowserTab }> {
    const own = await Own.within(this.parts);
    if (!own)
      throw new Failure(
        "not_found",
        `the owner's browser is not connected, so ${id} is out of reach. Nothing was done. Ask them to open it, then call browser_tabs list.`,
      );
    const tab = own.run === browserRun && (await own.tab(browserTab));
    if (!tab || !own.isOwners(tab)) throw notShown(id);
    return { own, tab };
  }

  /** Lines for `browser_tabs list`, last used first. */
  async list(task: Task, callerProfile: string): Promise<string[]> {
    const { policies, loans, pause, config } = this.parts;
    if (task.remote) return [];
    // The call may have started the daemon, which the extension has yet to find.
    const patience = callerProfile === OWN ? RECONNECT_MS : FIRST_CONTACT_MS - performance.now();
    const own = await Own.within(this.parts, Math.min(patience, config.lastGood.wait_budget));
    if (!own) return callerProfile === OWN ? [NOT_CONNECTED] : [];
    if (pause.isOn) return ["note: the owner's tabs are not shown while agents are paused"];
    const all = await own.tabs().catch(ignore);
    if (!all) return ["note: the owner's browser does not answer, so their tabs are not listed"];
    const rules = policies.of(task.project, OWN);
    const lent = new Map(loans.all().map((loan) => [loan.record.browserTab, loan]));
    const owners = all.filter(
      (tab) => lent.get(tab.id)?.record.problem || (own.isOwners(tab) && !lent.get(tab.id)?.isHeld),
    );
    const shown = lastUsedFirst(owners, this.focusedAt).filter((tab) => !isHidden(tab, rules));
    const lastActive = shown.find((tab) => !lent.get(tab.id)?.record.problem);
    const lines = shown.slice(0, MAX_LISTED).map((tab) => {
      const { id } = this.of(own.run, tab.id);
      const url = clip(safeUrl({ task, url: tab.url ?? "" }), 200);
      const marks = `${tab === lastActive ? " [last active]" : ""}${markOf(loans.get(id))}`;
      return `${id} ${url} ${quote(titleOf(task, tab))} [owner's]${marks}`;
    });
    if (lines.length === 0) return [];
    const rest = shown.length - lines.length;
    return [
      `note: the owner's tabs follow; to work in one, call browser_tabs {"action":"borrow","tab":…}`,
      ...lines,
      ...(rest > 0 ? [`note: ${count(rest, "more tab")}, unused for longer, are not listed`] : []),
    ];
  }
}
