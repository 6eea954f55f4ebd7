// The act stage's setting: the tab's turn, its page, and what had happened there since its last result.
import { type Deadline, ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { catchUp, catchUpOnEvents } from "../page/action.js";
import { prepareToLeave } from "../page/navigate.js";
import type { Page } from "../page/page.js";
import { dialogLine, Visit } from "../page/visit.js";
import type { Call } from "./call.js";
import { takenOver } from "./tabs/register.js";
import type { Tab } from "./tabs/tab.js";
import { hasTurn, inTurn } from "./tabs/turns.js";

/** How long a call may run once it has its turn, `pending` or not. */
const RUN_LIMIT_MS = 120_000;
const TICK_MS = 1000;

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

/** Time spent waiting for the owner does not count. Returns the function that stops the clock. */
function limitRun(call: Call, deadline: Deadline): () => void {
  const limitMs = RUN_LIMIT_MS + (call.intent.extraMs ?? 0);
  let ranMs = 0;
  const clock = setInterval(() => {
    if (call.task.holds.on(call).length === 0) ranMs += TICK_MS;
    if (ranMs < limitMs) return;
    const next = "Input already sent may have taken effect. Check with browser_snapshot, or load another page.";
    deadline.abort(
      new Failure("timeout", `gave up after ${limitMs / 1000} s of waiting for ${deadline.waitingFor}. ${next}`),
    );
  }, TICK_MS);
  return () => clearInterval(clock);
}

export function onTab<T>(call: Call, tab: Tab, deadline: Deadline, work: (visit: Visit) => Promise<T>): Promise<T> {
  const { need } = call.intent;

  async function visitPage(): Promise<T> {
    if (tab.presence.held) await tab.presence.untilGone(deadline, call);
    await tab.parts.timeline.camera.makeWay(tab, call);
    deadline.describeWait(() => "the browser to open the tab");
    const visit = new Visit(await pageFor(call, tab, deadline), deadline);
    call.since = visit.since;
    const assess = tab.parts.troubles.watch(call, tab, visit.page);
    try {
      await tab.host.sites.begin(call, visit);
      await gather(call, visit);
      visit.page.life.throwIfAborted();
      return await work(visit);
    } catch (error) {
      // A page that a call gave up on while it loaded would hold every later call.
      if (deadline.aborted && !tab.takeover) visit.page.stopLoading();
      throw error;
    } finally {
      visit.end();
      assess();
    }
  }

  async function takeTurn(): Promise<T> {
    // The owner may have got the tab while this call waited for its turn.
    if (tab.takeover) throw takenOver(tab);
    const stopClock = limitRun(call, deadline);
    tab.call ??= call;
    try {
      return await visitPage();
    } finally {
      stopClock();
      if (tab.call === call) tab.call = undefined;
    }
  }

  const unlink = tab.use.onAbort((reason) => deadline.abort(reason));
  if (need === "dialog") return takeTurn().finally(unlink);
  if (need === "departure" && !hasTurn(call, tab)) {
    tab.waitingDepartures++;
    void deadline
      .race(tab.lane.drained)
      .catch(ignore)
      .then(() => tab.waitingDepartures--);
  }
  deadline.describeWait(() => `earlier calls on ${tab.id}`);
  const { reconciler } = tab.parts;
  const inOrder = (): Promise<T> => (reconciler.known ? takeTurn() : reconciler.singleFile.run(deadline, takeTurn));
  return inTurn(call, tab, deadline, inOrder).finally(unlink);
}
