import { type Deadline, ignore, LATE, within } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { PageEnded } from "../../page/ending.js";
import type { Page } from "../../page/page.js";
import type { Tab } from "../tabs/tab.js";
import type { Candidate } from "./candidates.js";
import { answered, type Own } from "./own.js";

const READY_MS = 8000;
const FRAMES_MS = 3000;

/** The usual advice, to open the page again, would lead away from the owner's tab and its logins. */
export function explainCrash(error: unknown, id: string): unknown {
  if (!(error instanceof PageEnded) || error.how !== "crashed") return error;
  return new Failure(
    "crash",
    `the page in the owner's tab ${id} has crashed. Nothing was done. Ask them to reload it.`,
  );
}

/** Gives a tab the page that the owner has open. Whoever calls this detaches `tab.page`, even after a failure. */
export async function attachPage(own: Own, { id, browserTab }: Candidate, tab: Tab, deadline: Deadline): Promise<Page> {
  const attaching = own.browser.attachTab(browserTab, tab.host, tab.tenure);
  const page = await answered(attaching).catch((error: unknown) => {
    attaching.then((late) => own.browser.detach(late)).catch(ignore);
    throw error;
  });
  tab.page = page;
  if ((await within(page.life.race(page.ready), READY_MS, deadline)) === LATE)
    throw new Failure(
      "unresponsive",
      `the owner's tab ${id} does not answer; it may show a dialog. Nothing was done. Ask the owner to look at it.`,
    );
  await page.changed.until(() => page.frames.attaching.size === 0, FRAMES_MS, deadline);
  tab.parts.candidates.carryRefs(id, page);
  return page;
}
