// The lease stage: which tab a call means, and getting it one if it has none.
import type { Deadline } from "../../core/deadline.js";
import { type Call, refsOf } from "../call.js";
import type { Parts } from "../parts.js";
import { checkProfile } from "../profile-names.js";
import { noTab } from "./register.js";
import type { Tab } from "./tab.js";

export function tabMeant({ task, caller, input, intent }: Call, { tabs }: Parts): string | undefined {
  if (intent.need === "nothing" || intent.need === "steps" || intent.need === "new tab") return undefined;
  return tabs.identify(task, caller.profile, { tab: input.tab, index: intent.tabIndex, refs: refsOf(intent) });
}

/** Sets `call.tab` to the tab that it holds. One that has to be opened is opened only by the returned function, once the call is allowed. */
export function lease(call: Call, parts: Parts): (deadline: Deadline) => Tab | undefined | Promise<Tab> {
  const { tabs, config } = parts;
  const { task, caller, intent, effect } = call;
  const { need, targets = [], profile = caller.profile } = intent;
  if (need === "nothing" || need === "steps") return () => undefined;
  const id = tabMeant(call, parts);
  if (id !== undefined) {
    call.tab = intent.url ? tabs.all().find((tab) => tab.id === id) : tabs.held(task, id, refsOf(intent).length > 0);
    return () => (intent.url ? tabs.reopen(task, id) : call.tab);
  }
  if (need === "dialog" || targets.some(Boolean) || (need === "records" && effect === "manage")) throw noTab();
  checkProfile(profile, config.lastGood);
  return () => {
    const tab = tabs.open(task, profile);
    tabs.select(tab, caller.profile);
    return tab;
  };
}
