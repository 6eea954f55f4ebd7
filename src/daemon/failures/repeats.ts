// The stable failures that each task has met, so that it is not let run into the same one again and again.

import { setBounded } from "../../core/bounded.js";
import { Failure, type FailureClass } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import type { Diagnosis } from "../../page/diagnosis.js";
import { roughSiteOf } from "../../policy/urls.js";
import type { Task } from "../tasks.js";

interface Known {
  diagnosis: Diagnosis;
  /** The site that was asked, and the one that answered. */
  sites: string[];
  at: number;
  until: number;
}

const MAX_KNOWN = 200;
const STANDS_MS = 5 * 60_000;
/** An error with no known cause is the likeliest to pass by itself. */
const BRIEF: Partial<Record<FailureClass, number>> = { error: 60_000, unknown: 60_000, network: 60_000 };
const LONGEST_WAIT_MS = 24 * 3_600_000;

const NEXT_STEP: Partial<Record<FailureClass, string>> = {
  captcha: "Only a person may answer it: call browser_ask_owner, with this url if your tab has left the page",
  authentication: "Sign in first, or call browser_ask_owner, with this url if your tab has left the page",
  rate_limit: "Do other work until then",
};

/** A fragment counts only where it is a route of a single-page application. */
function keyOf(profile: string, url: string): string {
  return `${profile} ${(URL.canParse(url) ? new URL(url).href : url).replace(/#(?!!?\/).*/, "")}`;
}

export class Repeats {
  #known = new WeakMap<Task, Map<string, Known>>();

  remember(task: Task, profile: string, asked: string, landed: string, diagnosis: Diagnosis): void {
    const { kind, transient, retryAfterMs } = diagnosis;
    // Policy is judged afresh each time, without a request.
    if (kind === "policy" || kind === "crash") return;
    const standsMs = Math.min(retryAfterMs ?? (transient ? 0 : (BRIEF[kind] ?? STANDS_MS)), LONGEST_WAIT_MS);
    const known = this.#known.get(task) ?? new Map<string, Known>();
    const at = Date.now();
    const sites = [asked, landed].map(roughSiteOf);
    setBounded(known, keyOf(profile, asked), { diagnosis, sites, at, until: at + standsMs }, MAX_KNOWN);
    this.#known.set(task, known);
  }

  /** The answer to a navigation that would only meet the same failure. */
  refusal(task: Task, profile: string, url: string): { diagnosis: Diagnosis; failure: Failure } | undefined {
    const known = this.#known.get(task)?.get(keyOf(profile, url));
    if (!known || known.until <= Date.now()) return undefined;
    const { diagnosis, at, until } = known;
    const seconds = (ms: number): number => Math.ceil(ms / 1000);
    const sooner = diagnosis.retryAfterMs
      ? ""
      : ", or once the owner has acted or you have changed something on that site";
    const failure = new Failure(
      "repeated",
      `${clip(url, 300)} failed ${seconds(Date.now() - at)} s ago, and nothing has changed since. No request was sent. ` +
        `It can be tried again in ${seconds(until - Date.now())} s${sooner}. ${NEXT_STEP[diagnosis.kind] ?? "Use another source, or tell the owner"}.`,
      [`failure: ${diagnosis.kind} (${diagnosis.evidence})`],
    );
    return { diagnosis, failure };
  }

  /** A wait that the site asked for still stands, and so does a CAPTCHA, which no agent can have answered. */
  siteChanged(task: Task, url: string): void {
    const known = this.#known.get(task);
    for (const [key, { sites, diagnosis }] of known ?? []) {
      if (sites.includes(roughSiteOf(url)) && !diagnosis.retryAfterMs && diagnosis.kind !== "captcha")
        known?.delete(key);
    }
  }

  /** The page has been seen without its failure, as when an interstitial passes by itself. */
  passed(task: Task, profile: string, url: string): void {
    this.#known.get(task)?.delete(keyOf(profile, url));
  }

  ownerActed(): void {
    this.#known = new WeakMap();
  }
}
