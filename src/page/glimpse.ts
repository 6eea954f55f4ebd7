// A picture of the viewport for the owner, which no call waits for.
import { type Deadline, ignore, within } from "../core/deadline.js";
import type { Target } from "./locate.js";
import type { Page } from "./page.js";
import { type Finder, withCovers } from "./screening.js";
import { Visit } from "./visit.js";

const LIMIT_MS = 5000;
const YIELD_MS = 1000;

/** The browser cannot be told to drop a capture. */
const captures = new WeakMap<Page, Promise<unknown>>();

/** A capture puts back the size that the viewport had at its start, so whatever changes that has to wait for it. */
export async function afterGlimpse(page: Page): Promise<void> {
  const capture = captures.get(page);
  if (capture) await within(capture, YIELD_MS);
}

/** `check` throws if the capture may no longer start. */
export async function capture(visit: Visit, quality: number, check?: () => void): Promise<Buffer> {
  const { page } = visit;
  await visit.step(async () => captures.get(page));
  const { data } = await visit.step(() => {
    check?.();
    // A clip or a scale would be done by emulation, which moves the page under the pointer and in its window.
    const taking = page.session.send("Page.captureScreenshot", { format: "jpeg", quality, optimizeForSpeed: true });
    const over = within(taking.catch(ignore), LIMIT_MS).then(() => captures.delete(page));
    captures.set(page, over);
    return taking;
  });
  return Buffer.from(data, "base64");
}

/**
 * A JPEG with secrets blacked out and `marked` outlined, or nothing if there is any doubt about it.
 * Aborting `until` ends it at once, with the page on its way back to how it was.
 */
export async function glimpse(
  page: Page,
  until: Deadline,
  quality: number,
  { marked = [], alsoCovered }: { marked?: readonly Target[]; alsoCovered?: Finder | undefined },
): Promise<Buffer | undefined> {
  const { navigation, host } = page;
  if (page.dialog || page.unresponsive || navigation.destination) return undefined;
  const { commits } = navigation;
  const { edition } = host.redactor;
  const visit = new Visit(page, until);
  visit.deadline.abortAfter(LIMIT_MS, () => new Error("the page gave no picture"));
  try {
    for (const { document, handle } of marked) await visit.ask(document, "mark", handle);
    const { picture } = await withCovers(visit, () => capture(visit, quality), alsoCovered);
    const isSame = page.host === host && navigation.commits === commits && host.redactor.edition === edition;
    return isSame && picture.length > 0 ? picture : undefined;
  } catch {
    return undefined;
  } finally {
    visit.end();
    for (const { document } of marked) document.ask("unmark").catch(ignore);
  }
}
