// Checking that the page, or one element of it, shows what it should.
import { Failure } from "../core/errors.js";
import { clip, excerpt, quote, squash } from "../core/text.js";
import { catchUp } from "./action.js";
import { ifGone } from "./document.js";
import { locate, type Target } from "./locate.js";
import { readMarkdown, waitForText } from "./read.js";
import { compareReadback } from "./readback.js";
import type { Visit } from "./visit.js";

const POLL_MS = 100;

function includes(whole: string, part: string): boolean {
  return squash(whole).toLowerCase().includes(squash(part).toLowerCase());
}

/** What the element shows instead, if it does not show the text. */
async function mismatch(visit: Visit, element: Target, text: string): Promise<string | undefined> {
  const { document, handle, line } = element;
  // It is compared with what the agent would see, or a secret could be spelt out.
  const masked = (held: string): string => visit.page.host.redactor.apply(held);
  if ((await visit.ask(document, "kindOf", handle)) !== "other") {
    const { value = "", secret = false } = (await visit.ask(document, "readField", handle)) ?? {};
    if (secret)
      throw new Failure("policy", `${element.mention} is a password field, which is not compared. Use review.`);
    return compareReadback(text, masked(value)) === "different" ? masked(value) : undefined;
  }
  const shown = (await readMarkdown(visit, element)).text.replace(/\\(?=\p{P})/gu, "");
  return [shown, line.name ?? "", line.value ?? ""].some((one) => includes(masked(one), text))
    ? undefined
    : masked(shown);
}

async function inElement(visit: Visit, target: string, text: string | undefined): Promise<string> {
  const element = await locate(visit, target, "fill");
  if (text === undefined) {
    await visit.ask(element.document, "box", element.handle);
    return `${element.mention} is on the page`;
  }
  const shown = await mismatch(visit, element, text);
  if (shown === undefined) return `${element.mention} shows ${quote(clip(text, 100))}`;
  throw new Failure(
    "not_found",
    `${element.mention} shows ${quote(excerpt(squash(shown), 200))}, not ${quote(clip(text, 100))}.`,
  );
}

async function onPage(visit: Visit, text: string, limitMs: number): Promise<string> {
  await waitForText(visit, text, true, limitMs).catch((error: unknown) => {
    if (!(error instanceof Failure) || error.code !== "timeout" || visit.deadline.aborted) throw error;
    throw new Failure("not_found", `the page did not show ${quote(clip(text, 100))} within ${limitMs / 1000} s.`);
  });
  await catchUp(visit, {});
  return `${quote(clip(text, 100))} is on the page`;
}

/** Resolves with a line that says what holds, or throws `not_found` once `limitMs` have passed. */
export async function expectShown(
  visit: Visit,
  target: string | undefined,
  text: string | undefined,
  limitMs: number,
): Promise<string> {
  if (target === undefined) return onPage(visit, text ?? "", limitMs);
  const end = performance.now() + limitMs;
  visit.waitingFor = `${quote(clip(target, 100))} to show`;
  for (;;) {
    const lastTry = performance.now() >= end;
    try {
      return await inElement(visit, target, text);
    } catch (error) {
      if (lastTry || visit.deadline.aborted) throw error;
      if (!(error instanceof Failure)) ifGone(error);
      else if (error.code !== "not_found") throw error;
    }
    await visit.deadline.sleep(POLL_MS);
    await catchUp(visit, {});
  }
}
