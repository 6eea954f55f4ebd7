// Loading a page again after a transient failure. Nothing but a GET is ever sent twice.
import { count } from "../core/text.js";
import type { Action } from "./action.js";
import { isSafeToReload, pageFailure } from "./evidence.js";
import { giveWay } from "./give-way.js";
import { look } from "./observe.js";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 2000;
/** A site that asks for more than this in all is reported, and not waited for. */
const LONGEST_WAIT_MS = 15_000;

function mayRetry({ visit: { page }, start }: Action): boolean {
  if (page.navigation.commits === start.commits || !pageFailure(page)?.transient) return false;
  return isSafeToReload(page);
}

export async function retryWhileTransient(action: Action): Promise<void> {
  const { visit } = action;
  const { page } = visit;
  const met: string[] = [];
  let waitedMs = 0;
  if (action.retried) return;
  action.retried = true;
  await action.settle();
  while (mayRetry(action)) {
    // Only its content tells a challenge page from an outage.
    await look(visit);
    const failure = pageFailure(page);
    if (!failure?.transient) break;
    const waitMs = failure.retryAfterMs ?? Math.min(FIRST_BACKOFF_MS * 2 ** met.length, LONGEST_BACKOFF_MS);
    if (failure.retryAfterMs && waitedMs + waitMs > LONGEST_WAIT_MS) {
      action.did.push(`note: the site asks to wait ${Math.ceil(waitMs / 1000)} s; do other work until then`);
      break;
    }
    if (met.length >= page.host.retries()) break;
    met.push(failure.evidence);
    const { commits } = page.navigation;
    visit.waitingFor = `${Math.ceil(waitMs / 1000)} s to pass before a retry`;
    await visit.deadline.sleep(waitMs);
    await giveWay(visit);
    waitedMs += waitMs;
    // A page that has moved on by itself may now be the answer to a POST.
    if (page.navigation.commits === commits && !page.navigation.destination) {
      const { loaderId } = page.navigation;
      const own = page.network.documentOf(loaderId);
      if (own) own.told = "all";
      await visit.step(() => page.session.send("Page.reload", { loaderId }));
      const begun = (): boolean => page.navigation.commits > commits || page.navigation.destination !== undefined;
      await page.changed.until(begun, 3000, visit.deadline);
    }
    action.touch();
    await action.settle();
    if (page.navigation.commits === commits) break;
  }
  if (met.length > 0)
    action.did.push(`note: retried ${count(met.length, "time")}, after ${[...new Set(met)].join(", ")}`);
}
