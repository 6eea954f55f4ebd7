// Pictures for guests. A screencast's frame cannot be matched to a state of the page, so each picture is taken between
// two looks, and kept only if all that the page drew meanwhile was veiled.
import { type Deadline, ignore } from "../core/deadline.js";
import type { PageDocument } from "./document.js";
import { capture } from "./glimpse.js";
import type { Page } from "./page.js";
import { introduceFrames, probeClosedRoots } from "./probe.js";
import { inEach } from "./screening.js";
import { Visit } from "./visit.js";

const QUALITY = 70;
const LIMIT_MS = 5000;
const MAX_FOUND = 200;

/** The secrets that each document has drawn, as it spells them. It is sent no others. */
const foundIn = new WeakMap<PageDocument, string[]>();

async function begin(visit: Visit, document: PageDocument): Promise<void> {
  const { frames, host } = visit.page;
  await Promise.all([introduceFrames(document, frames.all()), probeClosedRoots(document)]);
  const barred = frames.all().filter((frame) => frame.parent === document.frame && frames.barOn(frame));
  const ids = barred.map(({ id }) => id);
  await document.ask("beginSitting", foundIn.get(document) ?? [], ids, host.redactor.edition > 0);
  // A cross-site frame is pictured as it was last drawn.
  if (document.session !== visit.page.session) for (let drawn = 0; drawn < 2; drawn++) await document.ask("nextFrame");
}

/** Whether the document drew no secret but those that it had veiled. */
async function end({ page }: Visit, document: PageDocument): Promise<boolean> {
  const { texts, held } = await document.ask("endSitting");
  const veiled = foundIn.get(document) ?? [];
  const drawn = texts.flatMap((text) => page.host.redactor.spans(text).map((span) => text.slice(...span)));
  const fresh = [...new Set(drawn)].filter((secret) => !veiled.includes(secret));
  foundIn.set(document, [...veiled, ...fresh].slice(-MAX_FOUND));
  return held && fresh.length === 0;
}

/** All that makes a picture another page's, or one with other things to hide. */
export function sceneOf({ frames, navigation, host, url }: Page): string {
  const parts = frames.all().map((frame) => [frame.document?.context.uniqueId, frames.barOn(frame) !== undefined]);
  return JSON.stringify([url, navigation.commits, host.redactor.edition, host.isOwners, parts]);
}

/** A JPEG in base64, or nothing if there is any doubt about it. `check` throws if the capture may not start. */
export async function veiledPicture(page: Page, until: Deadline, check: () => void): Promise<string | undefined> {
  const visit = new Visit(page, until);
  visit.deadline.abortAfter(LIMIT_MS, () => new Error("the page gave no picture"));
  const scene = sceneOf(page);
  // A frame may come and go within the sitting.
  const stirred = page.changed.until(() => sceneOf(page) !== scene, LIMIT_MS, visit.deadline).catch(ignore);
  try {
    await visit.ask(await visit.mainDocument(), "firstPaint");
    await inEach(visit, (document) => begin(visit, document));
    const picture = await capture(visit, QUALITY, check).catch(ignore);
    const verdicts = await inEach(visit, (document) => end(visit, document));
    const isClean = verdicts.length === page.frames.documents().length && verdicts.every(Boolean);
    visit.deadline.abort(new Error("the sitting is over"));
    return isClean && !(await stirred) && sceneOf(page) === scene ? picture?.toString("base64") : undefined;
  } catch {
    return undefined;
  } finally {
    visit.end();
  }
}

export function unveil({ frames }: Page): void {
  for (const document of frames.documents()) document.ask("unveil").catch(ignore);
}
