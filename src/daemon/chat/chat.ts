// One prompt to one provider, from getting a tab to the complete answer.
import * as z from "zod";
import { Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { AnswerWatch } from "../../flows/answer-watch.js";
import type { Provider } from "../../flows/providers.js";
import type { Earlier } from "../../injected/widgets/chat.js";
import type { Visit } from "../../page/visit.js";
import { originOf } from "../../policy/urls.js";
import type { ChatState } from "../../tools/chat.js";
import { defineTool, type ToolContext } from "../../tools/define.js";
import { inSpareTab } from "../../tools/spare-tab.js";
import type { Call } from "../call.js";
import type { Hold } from "../holds.js";
import type { Parts } from "../parts.js";
import { toFailure } from "../results.js";
import { mayTakeUp } from "../tabs/register.js";
import type { Tab } from "../tabs/tab.js";
import { lineSince, mendHint, onPage, sceneOf, send, untilReady, type Wall, wallOn, write } from "./steps.js";

const LOOK_MS = 150;
/** Under the limit on one call's run. */
const WATCH_MS = 90_000;
const ANSWER_MS = 3_600_000;
const MAX_WALLS = 2;

const takeUp = defineTool({
  name: "browser_tabs",
  description: "Takes up a released tab without making it the current one.",
  effect: "manage",
  input: z.object({}),
  intent: () => ({ need: "records", takesUp: true }),
  run: async () => ({ lines: [] }),
});

export class Chat {
  state: ChatState["state"] = "waiting";
  text = "";
  sent = false;
  failure: Failure | undefined;
  note: string | undefined;
  tab: Tab | undefined;
  /** It outlives the call that sent it, and ends with its task. */
  readonly life: Deadline;
  #walls = 0;
  #sentAt = 0;
  /** The chat whose end it waits for. */
  #follows: Chat | undefined;

  constructor(
    readonly id: string,
    readonly provider: Provider,
    readonly call: Call,
    readonly parts: Parts,
  ) {
    this.life = new Deadline(call.task.life);
  }

  get isOver(): boolean {
    return this.state === "complete" || this.state === "failed";
  }

  get isQueued(): boolean {
    return !this.tab && (this.#follows !== undefined || this.hold !== undefined);
  }

  /** The request for a tab, or to the owner, that it waits on. */
  get hold(): Hold | undefined {
    const isMine = ({ call, tab }: Hold): boolean =>
      this.tab ? (call?.tab ?? tab) === this.tab : call?.intent.site === this.provider.url;
    return this.isOver ? undefined : this.call.task.holds.on(this.call).find(isMine);
  }

  /** `after` is the chat whose conversation it continues. */
  async run(context: ToolContext, prompt: string, how: { fresh: boolean; after: Chat | undefined }): Promise<void> {
    try {
      const { url } = this.provider;
      const continued = how.after && (await this.#continue(context, how.after, prompt));
      if (!continued) await inSpareTab(context, url, (tab) => this.#converse(context, tab, prompt, url), how.fresh);
      this.state = "complete";
    } catch (error) {
      this.failure = toFailure(error);
      this.state = "failed";
    }
    this.life.dispose();
    this.#changed();
  }

  #changed(): void {
    this.parts.chats.changed.notify();
  }

  async #continue(context: ToolContext, after: Chat, prompt: string): Promise<boolean> {
    this.#follows = after;
    this.note = `it follows ${after.id}`;
    await this.parts.chats.changed.until(() => after.isOver, 2 * ANSWER_MS, this.life);
    this.#follows = undefined;
    const { tab } = after;
    const isThere =
      tab && !tab.closed && mayTakeUp(this.call.task, tab) && originOf(tab.url) === originOf(this.provider.url);
    this.note = isThere ? undefined : `the tab of ${after.id} is no longer free, so this is a new conversation`;
    if (!isThere) return false;
    try {
      await context.step(takeUp, { tab: tab.id });
      await this.#converse(context, tab.id, prompt);
    } finally {
      await context.tabs.giveUp(tab.id).catch(ignore);
    }
    return true;
  }

  async #converse(context: ToolContext, tab: string, prompt: string, url?: string): Promise<void> {
    const { provider } = this;
    this.tab = this.parts.tabs.get(tab);
    if (url) await this.#open(context, tab, url);
    for (;;) {
      const wall = await onPage(context, tab, "read", (visit) => untilReady(visit, provider));
      if (!wall) break;
      await this.#askOwner(context, tab, wall);
      // A sign-in may end on some other page of the site.
      const scene = await onPage(context, tab, "read", (visit) => sceneOf(visit, provider));
      if (!scene?.hasComposer) await this.#open(context, tab, provider.url);
    }
    await onPage(context, tab, "write", (visit) => write(visit, provider, prompt));
    this.#sentAt = performance.now();
    const clicking = (): void => {
      this.sent = true;
      this.#changed();
    };
    const earlier = await onPage(context, tab, "write", (visit) => send(visit, provider, prompt, clicking), {
      deed: "send",
    });
    await this.#awaitAnswer(context, tab, earlier);
  }

  async #open(context: ToolContext, tab: string, url: string): Promise<void> {
    try {
      await context.step("browser_navigate", { tab, url });
    } catch (error) {
      // A wall that the task met before is refused as a repeat, and is still the owner's to get past.
      const isRepeat = error instanceof Failure && error.code === "repeated";
      const met = isRepeat ? /^failure: (authentication|captcha)/.exec(error.details[0] ?? "")?.[1] : undefined;
      if (!met) throw error;
      await this.#askOwner(context, tab, met === "captcha" ? "a CAPTCHA" : "a sign-in", url);
    }
  }

  async #askOwner(context: ToolContext, tab: string, wall: Wall, url?: string): Promise<void> {
    const { name } = this.provider;
    if (++this.#walls > MAX_WALLS) {
      const problem = `${name} still wants ${wall} after the owner's turn. Do not retry; tell them.`;
      throw new Failure(wall === "a CAPTCHA" ? "captcha" : "authentication", problem);
    }
    await context.step("browser_ask_owner", { tab, url, reason: `${name} wants ${wall} before it will chat` });
  }

  async #awaitAnswer(context: ToolContext, tab: string, earlier: Earlier): Promise<void> {
    const watch = new AnswerWatch(performance.now());
    const end = performance.now() + ANSWER_MS;
    while (performance.now() < end) {
      const outcome = await onPage(context, tab, "read", (visit) => this.#watch(visit, watch, earlier)).catch(
        (error: unknown) => {
          // The site goes on answering while agents are paused.
          if (error instanceof Failure && error.code === "paused") return this.life.sleep(2000);
          throw error;
        },
      );
      if (outcome === "complete") return;
      if (outcome) await this.#askOwner(context, tab, outcome);
    }
    throw new Failure("timeout", "the answer was not complete after an hour. Look at the conversation on the site.");
  }

  /** Watches for a while, and makes way for any other call on the tab. */
  async #watch(visit: Visit, watch: AnswerWatch, earlier: Earlier): Promise<Wall | "complete" | undefined> {
    const end = performance.now() + WATCH_MS;
    do {
      const scene = await sceneOf(visit, this.provider, earlier);
      const progress = watch.see(
        { ...(scene ?? { text: watch.text, streaming: true }), line: lineSince(visit, this.#sentAt) },
        performance.now(),
      );
      this.text = watch.text;
      if (progress === "complete") return progress;
      if (progress === "silent")
        throw new Failure("timeout", `no answer came within three minutes. ${mendHint(this.provider)}`);
      if (progress === "broken")
        throw new Failure(
          "network",
          "the site's request for the answer failed. Look at the conversation before sending it again.",
        );
      this.state = progress;
      const wall = scene && !scene.text && !scene.streaming && (await wallOn(visit, scene.hasComposer));
      if (wall) return wall;
      await visit.deadline.sleep(LOOK_MS);
    } while (performance.now() < end && this.tab?.calls.size === 1);
    return undefined;
  }
}
