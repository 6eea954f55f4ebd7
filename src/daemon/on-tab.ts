// The act stage's setting: the tab's turn, its page, and what had happened there since its last result.
import { type Deadline, ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { catchUp, catchUpOnEvents } from "../page/action.js";
import { prepareToLeave } from "../page/navigate.js";
import type { Page } from "../page/page.js";
import { dialogLine, Visit } from "../page/visit.js";
import type { Call } from "./call.js";
import type { Tab } from "./tab.js";

/** How long a call may run once it has its turn, `pending` or not. */
const RUN_LIMIT_MS = 120_000;

async function pageFor({ intent: { need } }: Call, tab: Tab, deadline: Deadline): Promise<Page> {
  const page = await tab.open(deadline);
  return need !== "departure" || (await deadline.race(prepareToLeave(page))) ? page : tab.replacePage(deadline);
}

async function gather({ intent: { need }, effect }: Call, visit: Visit): Promise<void> {
  if (need === "page" || need === "fresh page")
    return catchUp(visit, { acting: effect === "write", thorough: need === "fresh page" });
  await catchUpOnEvents(visit);
  if (need === "records" && visit.page.dialog) visit.since.push(dialogLine(visit.page.dialog));
}

export function onTab<T>(call: Call, tab: Tab, deadline: Deadline, work: (visit: Visit) => Promise<T>): Promise<T> {
  const { need, extraMs = 0 } = call.intent;

  async function visitPage(): Promise<T> {
    const limitMs = RUN_LIMIT_MS + extraMs;
    const next = "Input already sent may have taken effect. Check with browser_snapshot, or load another page.";
    deadline.abortAfter(
      limitMs,
      () => new Failure("timeout", `gave up after ${limitMs / 1000} s of waiting for ${deadline.waitingFor}. ${next}`),
    );
    deadline.describeWait(() => "the browser to open the tab");
    const visit = new Visit(await pageFor(call, tab, deadline), deadline);
    call.since = visit.since;
    try {
      await gather(call, visit);
      visit.page.life.throwIfAborted();
      return await work(visit);
    } catch (error) {
      // A page that a call gave up on while it loaded would hold every later call.
      if (deadline.aborted) visit.page.stopLoading();
      throw error;
    } finally {
      visit.end();
    }
  }

  const unlink = tab.lease.onAbort((reason) => deadline.abort(reason));
  if (need === "dialog") return visitPage().finally(unlink);
  if (need === "departure") {
    call.task.requests.withdrawNavigations(tab.id);
    tab.waitingDepartures++;
    void deadline
      .race(tab.lane.drained)
      .catch(ignore)
      .then(() => tab.waitingDepartures--);
  }
  deadline.describeWait(() => `earlier calls on ${tab.id}`);
  return tab.lane.run(deadline, visitPage).finally(unlink);
}
