// Where the daemon hears of what went wrong: it records it, and keeps an agent from running into it again.
import { Failure, type FailureClass } from "../../core/errors.js";
import { count } from "../../core/text.js";
import { unansweredChallenge } from "../../page/challenge.js";
import { isCrash, type PageEnd } from "../../page/ending.js";
import { askedUrlOf, pageFailure, wasPosted } from "../../page/evidence.js";
import type { Download, Page } from "../../page/page.js";
import type { Incident } from "../../store/incidents.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { safeText, safeUrl } from "../tabs/checkpoints.js";
import type { Tab } from "../tabs/tab.js";
import { Encounters, type Scene } from "./encounters.js";
import { Repeats } from "./repeats.js";

const TRIGGERS: Partial<Record<FailureClass, Incident["trigger"]>> = {
  crash: "crash",
  authentication: "sign_in",
  rate_limit: "rate_limit",
  permission: "block",
  paywall: "block",
  robots: "block",
  policy: "block",
};
const STALLED_MS = 30_000;

export function sceneOf(tab: Tab): Scene {
  return { task: tab.task, profile: tab.profile, tab: tab.id, url: tab.url, step: tab.call?.name ?? "between calls" };
}

export class Troubles {
  readonly repeats = new Repeats();
  readonly encounters: Encounters;
  /** The failure last recorded of each page, as its document's number and its class. */
  readonly #recorded = new WeakMap<Page, string>();
  readonly #refusals = new WeakSet<Failure>();

  constructor(readonly parts: Parts) {
    this.encounters = new Encounters(parts);
  }

  /** Throws `repeated` for a navigation that would only meet a failure that the task has just met. */
  refuseRepeat(call: Call): void {
    const { task, intent, name: step } = call;
    const { url, profile = call.caller.profile } = intent;
    const known =
      url !== undefined && call.root.name !== "browser_ask_owner" && this.repeats.refusal(task, profile, url);
    if (!known || this.parts.policies.of(task.project, profile).isDevHost(url)) return;
    const { challenge, evidence } = known.diagnosis;
    if (challenge) this.encounters.met({ task, profile, tab: null, url, step }, challenge, evidence, true);
    throw known.failure;
  }

  /** Records a call that policy, or the guard on CAPTCHAs, has refused. */
  refused({ task, tab, url, caller, effect, name: step }: Call, error: unknown): void {
    if (!(error instanceof Failure) || this.#refusals.has(error)) return;
    this.#refusals.add(error);
    const scene = {
      task,
      profile: tab?.profile ?? caller.profile,
      tab: tab?.id ?? null,
      url: url ?? tab?.url ?? "",
      step,
    };
    if (error.code === "policy" && scene.url) this.#record(scene, "policy", "refused by tabwarden's policy");
    if (error.code !== "captcha" || effect !== "write" || !tab?.page) return;
    this.encounters.met(scene, unansweredChallenge(tab.page)?.kind ?? "interstitial", "input to it was refused", true);
  }

  /** Call as a call gets its page, and what it returns as the call ends. */
  watch(call: Call, tab: Tab, page: Page): () => void {
    const before = { url: page.url, changes: page.changes, commits: page.navigation.commits };
    return () => {
      if (call.effect === "write" && page.changes > before.changes)
        for (const url of [before.url, page.url]) this.repeats.siteChanged(call.task, url);
      const looked = page.seen.commits === page.navigation.commits;
      if (looked && !page.life.aborted && !tab.takeover)
        this.#assess(tab, page, page.navigation.commits > before.commits);
    };
  }

  #assess(tab: Tab, page: Page, loaded: boolean): void {
    const scene = sceneOf(tab);
    const { task, profile } = scene;
    const diagnosis = pageFailure(page);
    const asked = askedUrlOf(page) ?? page.url;
    if (!diagnosis) {
      this.#recorded.delete(page);
      this.repeats.passed(task, profile, page.url);
      if (!unansweredChallenge(page)) this.encounters.passed(scene);
      return;
    }
    const { kind, evidence, challenge } = diagnosis;
    const mark = `${page.navigation.commits} ${kind}`;
    if (this.#recorded.get(page) === mark) return;
    this.#recorded.set(page, mark);
    if (challenge) this.encounters.met(scene, challenge, evidence, loaded);
    this.#record({ ...scene, url: asked }, kind, evidence);
    // What a form was answered with says nothing about a GET of the same address.
    if (loaded && !wasPosted(page)) this.repeats.remember(task, profile, asked, page.url, diagnosis);
  }

  /** Only what the browser reported is recorded. It gives no cause, so the record has none. */
  ended(tab: Tab, page: Page, how: PageEnd): void {
    if (!isCrash(how) || page.session.connection.leaving) return;
    const what =
      how === "crashed"
        ? "the browser reported that the tab's renderer crashed"
        : "the connection to the browser ended";
    this.#record(sceneOf(tab), "crash", `${what}; the cause is unknown`);
    if (wasPosted(page) && !tab.free && !tab.takeover)
      tab.task.tell(
        `note: ${tab.id} was the answer to a form, which is not sent again; check whether it took effect before repeating it`,
      );
  }

  /** Call when a download begins, and when it ends. */
  downloadChanged(tab: Tab, download: Download): void {
    const scene = sceneOf(tab);
    const progress = (): string => count(download.bytes, "byte");
    if (download.state === "failed") this.#record(scene, "download", `it failed after ${progress()}`);
    const checkForStall = (): void => {
      if (download.state !== "running" || tab.page?.life.aborted !== false) return;
      const leftMs = download.progressedAt + STALLED_MS - Date.now();
      if (leftMs > 0) setTimeout(checkForStall, leftMs).unref();
      else
        this.#record(scene, "download", `no data for ${STALLED_MS / 1000} s, after ${progress()}`, "stalled_download");
    };
    checkForStall();
  }

  #record({ task, tab, url, step }: Scene, kind: FailureClass, observed: string, trigger = TRIGGERS[kind]): void {
    const { incidents } = this.parts;
    const { project, agent } = task;
    const time = new Date().toISOString();
    const facts = { url: safeUrl({ task, url }), evidence: safeText(task, observed) ?? "" };
    const record = { class: kind, ...facts, time, lastSeenAt: time, agent, tab, step, attempts: 1 };
    if (incidents.addFailure(project, record) && trigger)
      incidents.announce({ project, trigger, tab, summary: `${kind} at ${facts.url} (${facts.evidence})` });
  }
}
