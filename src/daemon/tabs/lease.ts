// The lease stage: which tab a call means, getting it one if it has none, and what the call leaves behind.
import { type Deadline, ignore } from "../../core/deadline.js";
import { type ErrorCode, Failure } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import { pageFailure } from "../../page/evidence.js";
import type { ToolReport } from "../../tools/define.js";
import { isOwners } from "../borrow/access.js";
import { type Call, placeOf, refsOf } from "../call.js";
import type { Parts } from "../parts.js";
import { checkUsable } from "../profiles/names.js";
import { checkMayOpen } from "../remote/confine.js";
import { mayTakeUp, noTab } from "./register.js";
import type { Tab } from "./tab.js";
import { hasTurn } from "./turns.js";

const BLOCKING: readonly ErrorCode[] = [
  "policy",
  "denied",
  "network",
  "repeated",
  "captcha",
  "rate_limit",
  "unsupported",
];

export function tabMeant({ task, caller, input, intent }: Call, { tabs }: Parts): string | undefined {
  if (intent.need === "nothing" || intent.need === "steps" || intent.need === "new tab") return undefined;
  return tabs.identify(task, caller.profile, { tab: input.tab, index: intent.tabIndex, refs: refsOf(intent) });
}

/** The tab that the call already holds, or `undefined` if it is to get one. */
function enterHeld(call: Call, parts: Parts): Tab | undefined {
  const { task, intent } = call;
  const id = tabMeant(call, parts);
  if (id !== undefined && intent.url && call.input.tab === undefined && isOwners(parts, id)) {
    // Its current tab has gone back to the owner, and it asks for a page and not for that tab.
    task.current.moveOn(id, undefined);
    return undefined;
  }
  if (id === undefined || (intent.url && task.losses.of(id))) return undefined;
  const released = intent.takesUp || task.guest ? parts.tabs.get(id) : undefined;
  if (released && mayTakeUp(task, released)) parts.leases.takeUp(released, task);
  const tab = parts.tabs.held(task, id, refsOf(intent).length > 0);
  if (task.guest && !task.current.of(call.caller.profile)) task.current.select(call.caller.profile, id);
  tab.enter(call);
  return tab;
}

async function acquire(call: Call, parts: Parts, deadline: Deadline): Promise<Tab> {
  const { task, caller, intent } = call;
  const lost = tabMeant(call, parts);
  const profile = (lost && task.losses.of(lost)?.profile) || (intent.profile ?? caller.profile);
  checkMayOpen(call, profile);
  parts.profileChoice.refuseVisit(profile);
  // A remote agent is not told what other profiles there are.
  const doubt = task.remote ? undefined : parts.profileChoice.doubt(profile);
  if (doubt) task.tell(doubt);
  await deadline.race(parts.profiles.regain(profile));
  const tab = await parts.queue.acquire(call, profile, deadline);
  if (lost) task.current.moveOn(lost, tab.id);
  if (lost) task.losses.replace(lost, tab.id);
  if (!intent.passing && (!lost || !task.current.of(caller.profile))) task.current.select(caller.profile, tab.id);
  return tab;
}

/** Sets `call.tab` to the tab that it holds. One that it lacks is asked for only by the returned function, once the call is allowed. */
export function lease(call: Call, parts: Parts): (deadline: Deadline) => Tab | undefined | Promise<Tab> {
  const { task, caller, intent, effect } = call;
  const { need, targets = [], profile = caller.profile } = intent;
  if (need === "nothing" || need === "steps") return () => undefined;
  call.tab = undefined;
  const held = enterHeld(call, parts);
  if (need === "departure" && !(held && hasTurn(call, held)))
    task.requests.withdrawNavigations(placeOf(call), call.root);
  if (held) return (deadline) => (held.closed ? takeFirst(deadline) : held);

  const needsPage = need === "dialog" || targets.some(Boolean) || (need === "records" && effect === "manage");
  if (needsPage && !task.firstTab.busy) throw noTab();
  checkUsable(profile, parts.config.lastGood);
  return need === "new tab" ? (deadline) => acquire(call, parts, deadline) : takeFirst;

  // Calls that are sent together, before there is a current tab, all mean the one that the first of them gets.
  function takeFirst(deadline: Deadline): Promise<Tab> {
    deadline.describeWait(() => "your earlier call to get a tab");
    return task.firstTab.run(deadline, async () => enterHeld(call, parts) ?? acquire(call, parts, deadline));
  }
}

/** Notes in the inventory what came of a call. */
export function leave(
  call: Call,
  { queue, addresses, leases }: Parts,
  report: ToolReport | undefined,
  error?: unknown,
): void {
  const { task, tab, intent, name } = call;
  tab?.leave(call);
  // A tab whose page never opened is of no use to anyone, and nobody would give back a spare one that was not handed out.
  if (tab && (!tab.page || (intent.passing && !report)) && tab.calls.size === 0)
    leases.close(tab, "close").catch(ignore);
  queue.callEnded(call);
  const page = call.begun ? tab?.page : undefined;
  const effect = report?.lines.find((line) => line.startsWith("effect: "));
  if (tab && page && report) {
    if (intent.url) tab.arrival = { asked: intent.url, url: page.url };
    const failure = pageFailure(page)?.kind;
    if (effect || intent.reviews)
      tab.lastResult = clip([name, effect, failure && `failure: ${failure}`].filter(Boolean).join("; "), 200);
    const seen = failure ? "blocked" : intent.reviews ? "reviewed" : "opened";
    const urls = new Set([page.url, ...(tab.arrival?.url === page.url ? [tab.arrival.asked] : [])]);
    // Writing it down can wait until the call's answer is on its way.
    setImmediate(() => {
      for (const url of urls) addresses.note(task, url, seen);
    });
  } else if (intent.url && error instanceof Failure && BLOCKING.includes(error.code)) {
    addresses.note(task, intent.url, "blocked");
  }
}
