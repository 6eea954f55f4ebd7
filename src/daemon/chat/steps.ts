// A chat's steps on its page. Each goes down the call path, and none is in the catalog.
import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { quote } from "../../core/text.js";
import type { Sight } from "../../flows/answer-watch.js";
import type { Provider } from "../../flows/providers.js";
import type { ChatScene, Earlier } from "../../injected/widgets/chat.js";
import { Action, act, catchUp } from "../../page/action.js";
import { conditionOf } from "../../page/condition.js";
import { ifGone } from "../../page/document.js";
import { hasFailed, pageFailure } from "../../page/evidence.js";
import { fill } from "../../page/fill.js";
import { locate, type Target } from "../../page/locate.js";
import type { Exchange } from "../../page/network.js";
import { admittedDocument } from "../../page/observe.js";
import { click } from "../../page/pointer.js";
import { signInStep } from "../../page/sign-in.js";
import type { Visit } from "../../page/visit.js";
import { defineTool, type EffectClass, type Intent, type ToolContext } from "../../tools/define.js";

/** What only the owner can get past. */
export type Wall = "a sign-in" | "a CAPTCHA";

const LOOK_MS = 100;
const COMPOSER_MS = 30_000;
const BUTTON_MS = 10_000;
/** An application may show "Sign in" for a moment before it finds its session. */
const SIGNED_OUT_MS = 2000;

export async function onPage<T>(
  context: ToolContext,
  tab: string,
  effect: EffectClass,
  work: (visit: Visit) => Promise<T>,
  intent: Intent = {},
): Promise<T> {
  const results: T[] = [];
  const tool = defineTool({
    name: "browser_chat",
    description: "A step of a chat.",
    effect,
    input: z.object({}),
    intent: () => intent,
    async run(_, { visit }) {
      results.push(await work(visit));
      return { lines: [] };
    },
  });
  await context.step(tool, { tab });
  return results[0] as T;
}

/** `undefined` while one document replaces another. */
export async function sceneOf(visit: Visit, provider: Provider, earlier?: Earlier): Promise<ChatScene | undefined> {
  const document = await admittedDocument(visit);
  return visit.ask(document, "chatScene", provider, earlier ?? null).catch(ifGone);
}

/** Looks afresh. It throws if the page is blocked in a way that the owner cannot mend by taking over. */
export async function wallOn(visit: Visit, hasComposer: boolean): Promise<Wall | undefined> {
  const { page } = visit;
  await catchUp(visit, {});
  const failure = pageFailure(page);
  if (failure?.kind === "captcha") return "a CAPTCHA";
  if (hasComposer) return undefined;
  const outline = page.frames.main.document?.outline;
  if (failure?.kind === "authentication" || (outline && signInStep(outline, page.url))) return "a sign-in";
  if (failure)
    throw new Failure(
      failure.kind,
      `the site's page is blocked (${failure.evidence}). Tell the owner, or use another provider.`,
    );
  return undefined;
}

/** Waits until the page can take a prompt, or shows a wall. */
export async function untilReady(visit: Visit, provider: Provider): Promise<Wall | undefined> {
  const start = performance.now();
  for (;;) {
    const waited = performance.now() - start;
    const { hasComposer = false, streaming = false } = (await sceneOf(visit, provider)) ?? {};
    const wall = await wallOn(visit, hasComposer);
    if (wall || (hasComposer && !streaming)) return wall;
    if (!hasComposer && waited > SIGNED_OUT_MS && (await conditionOf(visit.page)).signIn.state === "signed_out")
      return "a sign-in";
    if (waited > COMPOSER_MS) {
      const problem = hasComposer
        ? "the page is still writing an earlier answer"
        : `no composer ${quote(provider.composer)} appeared`;
      throw new Failure(hasComposer ? "timeout" : "not_found", `${problem}. ${mendHint(provider)}`);
    }
    await visit.deadline.sleep(2 * LOOK_MS);
  }
}

export function mendHint({ name }: Provider): string {
  return `If the site has changed, the owner can correct its locators in providers/${name}.yaml in the home.`;
}

export async function write(visit: Visit, provider: Provider, prompt: string): Promise<void> {
  await act(visit, async (action) => fill(action, await locate(visit, provider.composer, "fill"), prompt));
}

/** Some sites show the button only once the composer has text. */
async function sendButton(visit: Visit, provider: Provider): Promise<Target> {
  const end = performance.now() + BUTTON_MS;
  for (;;) {
    try {
      return await locate(visit, provider.send, "point");
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== "not_found") throw error;
      if (performance.now() > end)
        throw new Failure("not_found", `no send button ${quote(provider.send)} appeared. ${mendHint(provider)}`);
    }
    await visit.deadline.sleep(2 * LOOK_MS);
    await catchUp(visit, { acting: true });
  }
}

/** How the writes to the page's own site stand that began with the prompt. A later one may be a retry. */
export function lineSince({ page }: Visit, sentAt: number): Sight["line"] {
  const all = page.network.exchanges.filter((one) => one.startedAt >= sentAt && one.saves && !one.background);
  const streams = ({ mimeType = "" }: Exchange): boolean => /stream|ndjson/.test(mimeType);
  if (all.some((one) => !one.finished && !one.error && (one.status === undefined || streams(one)))) return "open";
  const failed = all.findLast(
    (one) => hasFailed(one) && !all.some(({ index, url }) => index > one.index && url === one.url),
  );
  if (!failed) return undefined;
  if (failed.status === 200) return "cut";
  // With others that went through, it may have been a side matter, and the answer may yet come.
  return all.every(hasFailed) ? "failed" : undefined;
}

/** Clicks the send button, and returns what had been answered before. `clicking` runs once the click may have been made. */
export async function send(visit: Visit, provider: Provider, prompt: string, clicking: () => void): Promise<Earlier> {
  const button = await sendButton(visit, provider);
  const starts = (await sceneOf(visit, provider))?.starts ?? [];
  // Nothing waits for the page to settle: it streams, and watching it is the next step.
  const action = new Action(visit);
  await click(action, button).finally(() => action.did.length > 0 && clicking());
  return { prompt, starts };
}
