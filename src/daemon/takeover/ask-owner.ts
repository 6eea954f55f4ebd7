// `browser_ask_owner`: the request, the wait, and the page as it comes back.

import { Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Answer, OwnerRequest } from "../../owner/requests.js";
import { act, type Report } from "../../page/action.js";
import { conditionOf } from "../../page/condition.js";
import { askedUrlOf, failureLines, pageFailure } from "../../page/evidence.js";
import { navigate } from "../../page/navigate.js";
import { look, snapshotLines } from "../../page/observe.js";
import { settle } from "../../page/settle.js";
import { dialogLine, Visit } from "../../page/visit.js";
import { originOf } from "../../policy/urls.js";
import type { OwnerWish } from "../../tools/define.js";
import type { Call } from "../call.js";
import type { Scene } from "../failures/encounters.js";
import { sceneOf } from "../failures/troubles.js";
import type { Parts } from "../parts.js";
import { safeUrl } from "../tabs/checkpoints.js";
import type { Tab } from "../tabs/tab.js";
import { Takeover } from "./takeover.js";
import { conditionHolds, type Until } from "./until.js";

type Ending = Answer | { verdict: "condition" };

const ANSWER_MS = 1000;
const NO_WINDOW = 'This browser has no window: they see and use the tab with "tabwarden dashboard"';

export class AskOwner {
  readonly parts: Parts;

  constructor(
    readonly call: Call,
    readonly tab: Tab,
    readonly deadline: Deadline,
  ) {
    this.parts = tab.parts;
  }

  async run(visit: Visit, wish: OwnerWish): Promise<Report> {
    const { call, tab, parts } = this;
    const { page } = visit;
    if (parts.config.lastGood.unattended) {
      throw new Failure(
        "denied",
        "this home is unattended, so the tab was not handed over. unattended: false in config.yaml would allow it. Do without this page, and report that it needs the owner.",
      );
    }
    const { url } = call.intent;
    if (url !== undefined) await act(visit, (action) => navigate(action, url));
    const hasWindow = (await parts.profiles.browser(tab.profile)).facts.mode === "window";
    await tab.examine();
    this.deadline.throwIfAborted();
    parts.checkpoints.save(tab, "takeover", {}, true);
    // The owner's dialogs and slow pages are none of this visit's business.
    visit.end();

    const scene = sceneOf(tab);
    const { commits } = page.navigation;
    const handing = this.#handOver(new Takeover(tab, page), scene, wish, hasWindow);
    call.handedBack = handing.catch(ignore);
    const how = await handing;
    parts.pause.check(call.task, call);
    parts.troubles.repeats.ownerActed();
    const back = new Visit(page, this.deadline);
    return this.#report(back, scene, commits, how).finally(() => back.end());
  }

  /** Resolves, with how it came about, once the tab is back. */
  async #handOver(takeover: Takeover, scene: Scene, wish: OwnerWish, hasWindow: boolean): Promise<string> {
    const { call, tab, parts } = this;
    const { encounters } = parts.troubles;
    const request = this.#request(wish.reason, hasWindow);
    let ending: Ending | undefined;
    encounters.conclude(scene, "unresolved", "handed to the owner");
    try {
      takeover.isAwaited = true;
      await takeover.begin();
      if (hasWindow) takeover.page.session.send("Page.bringToFront").catch(ignore);
      parts.savedTabs.saveSoon();
      const summary = `${tab.id} was handed to the owner`;
      parts.incidents.announce({ project: request.project, trigger: "sign_in", tab: tab.id, summary });
      ending = await this.#wait(takeover, request, wish, hasWindow);
    } finally {
      takeover.isAwaited = false;
      const unanswered = ending === undefined || ending.verdict === "expired";
      // Word of the owner's input may still be on its way.
      if (unanswered) await takeover.page.answers(ANSWER_MS);
      if (unanswered && takeover.touched) void this.#leaveWithOwner(takeover, request);
      else await takeover.end();
    }
    if (ending.verdict === "condition") return "the condition holds, so the tab is back";
    if (ending.verdict === "approved") {
      call.authorities.add(`owner ${request.id} (once)`);
      return "the owner handed the tab back";
    }
    encounters.conclude(
      scene,
      "unresolved",
      `the owner ${ending.verdict === "denied" ? "declined" : "did not answer"}`,
    );
    throw this.#refusal(request.id, ending);
  }

  async #report(visit: Visit, scene: Scene, commitsBefore: number, how: string): Promise<Report> {
    const { page } = visit;
    const { navigation } = page;
    const { encounters, repeats } = this.parts.troubles;
    if (page.dialog) return { lines: [how, dialogLine(page.dialog)] };
    await settle(visit, { at: performance.now(), commits: Math.max(commitsBefore, navigation.commits - 1) });
    await look(visit, { thorough: true });
    const { state, evidence } = (await conditionOf(page)).signIn;
    const lines = [how, ...failureLines(page).slice(0, 1), `sign-in: ${state} (${evidence})`];
    const failure = pageFailure(page);
    if (failure?.kind === "captcha") {
      encounters.conclude(scene, "unresolved", "still there after the owner's turn");
      repeats.remember(scene.task, scene.profile, askedUrlOf(page) ?? page.url, page.url, failure);
      const next = "Stop here: do not retry it or look for a way round. Report this page as blocked.";
      throw new Failure("captcha", `the CAPTCHA is still unresolved. ${next}`, lines);
    }
    encounters.conclude(scene, "resolved", "answered by the owner");
    return navigation.unreachable ? { lines } : { lines, body: await snapshotLines(visit) };
  }

  #request(reason: string, hasWindow: boolean): OwnerRequest {
    const { tab, parts } = this;
    const { agent, project, redactor } = tab.task;
    return {
      id: parts.nextRequestId(),
      kind: "takeover",
      scopes: ["once"],
      agent,
      project,
      origin: originOf(tab.url) ?? null,
      tab: tab.id,
      summary: `${quote(agent)} asks you to take over ${tab.id}: ${quote(clip(redactor.apply(reason), 300))}`,
      details: [
        `address: ${safeUrl(tab)}`,
        hasWindow
          ? "The tab is in front in the browser's window. No agent sees it until you approve, which hands it back."
          : "Use the tab in the dashboard's live view. No agent sees it until you approve, which hands it back.",
      ],
    };
  }

  async #wait(takeover: Takeover, request: OwnerRequest, until: Until, hasWindow: boolean): Promise<Ending> {
    const { call, tab, parts } = this;
    const { page } = takeover;
    const { id } = request;
    const over = new Deadline(this.deadline);
    const unlink = page.life.onAbort((reason) => over.abort(reason));
    const where = hasWindow ? "The tab is in front in the browser's window" : NO_WINDOW;
    const text = (): string =>
      `the owner to take over ${tab.id}. ${where}. Tell them: they hand it back with "tabwarden approve ${id}", or refuse with "tabwarden deny ${id}"`;
    const ending = Promise.race<Ending>([
      takeover.ask(request, over, { ttlMs: parts.config.lastGood.request_ttl }),
      conditionHolds(page, until, over).then(() => ({ verdict: "condition" })),
    ]);
    try {
      return await call.task.holds.during({ id, text, isUrgent: () => true, call }, ending);
    } finally {
      unlink();
      over.abort(new Error("the takeover is over"));
    }
  }

  /** An agent that stops waiting does not get a tab back from under the owner's hands. */
  async #leaveWithOwner(takeover: Takeover, request: OwnerRequest): Promise<void> {
    const summary = `${quote(request.agent)} no longer waits for ${request.tab}, which is yours until you hand it back`;
    const left = { ...request, id: this.parts.nextRequestId(), summary, details: [] };
    await takeover.ask(left, takeover.page.life).catch(ignore);
    await takeover.end();
  }

  #refusal(id: string, answer: Exclude<Answer, { verdict: "approved" }>): Failure {
    const what = answer.verdict === "expired" ? `did not answer ${id} in time` : `refused ${id}`;
    const note = answer.verdict === "denied" && answer.note ? ` Their note: ${quote(clip(answer.note, 500))}.` : "";
    const state = this.tab.takeover ? "They are still using the tab" : "The tab is yours again";
    return new Failure(
      "denied",
      `the owner ${what} (taking over ${this.tab.id}).${note} ${state}. Do not try it another way; ask them how to go on.`,
    );
  }
}
