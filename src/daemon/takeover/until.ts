// The condition on which a tab comes back from the owner by itself.

import { type Deadline, ignore } from "../../core/deadline.js";
import { conditionOf } from "../../page/condition.js";
import type { PageDocument } from "../../page/document.js";
import type { Page } from "../../page/page.js";
import { needsScreening, screen } from "../../page/screening.js";
import { matchesUrl } from "../../policy/urls.js";

export interface Until {
  url?: string | undefined;
  text?: string | undefined;
}

const POLL_MS = 250;

async function shows(page: Page, document: PageDocument, text: string): Promise<boolean> {
  if (needsScreening(page, "showText", text)) await screen(page, document, "showText", text);
  return document.ask("showText", text, false);
}

async function holds(page: Page, { url, text }: Until): Promise<boolean> {
  if (page.dialog || page.navigation.destination || page.navigation.unreachable) return false;
  if (url !== undefined && !matchesUrl(url, page.host.redactor.apply(page.url))) return false;
  if (text === undefined) return true;
  const shown = page.frames
    .documents()
    .map((document) => document.unlessStalled(() => shows(page, document, text)).catch(ignore));
  return (await Promise.all(shown)).includes(true);
}

async function isStillWalled(page: Page): Promise<boolean> {
  const { signingIn, challenged } = await conditionOf(page);
  return signingIn || challenged;
}

/** Resolves once the condition holds; with none, never. */
export async function conditionHolds(page: Page, until: Until, deadline: Deadline): Promise<void> {
  if (until.url === undefined && until.text === undefined) return deadline.race(new Promise(ignore));
  // One that holds of the sign-in page or the CAPTCHA itself says nothing while that is still there.
  const heldAtStart = await holds(page, until);
  while (!(await holds(page, until)) || (heldAtStart && (await isStillWalled(page)))) await deadline.sleep(POLL_MS);
}
