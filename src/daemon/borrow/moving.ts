// Noting where one of the owner's tabs is, and putting it back there.
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.js";
import type { LoanEnding, LoanRecord, TabPlace } from "../../store/loans.js";
import { homeIndex, indexNow } from "../../tabs/owners-tabs.js";
import type { BrowserTab, Own } from "./own.js";

const NO_GROUP = -1;
/** The browser refuses every change to its tabs while a person drags one. */
const DRAGGING = /cannot be edited right now/i;
const DRAG_TRIES = 15;
const DRAG_PAUSE_MS = 200;

export type Fate = Pick<LoanEnding, "state" | "fate">;

export async function despiteDragging<T>(change: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await change();
    } catch (error) {
      if (tries === DRAG_TRIES || !DRAGGING.test(messageOf(error))) throw error;
      await sleep(DRAG_PAUSE_MS);
    }
  }
}

function awayFrom(window: number, others: readonly LoanRecord[]): number[] {
  return others
    .filter(({ stage, place }) => stage === "moved" && place.window === window)
    .map(({ place }) => place.index);
}

export async function placeOf(own: Own, tab: BrowserTab, others: readonly LoanRecord[]): Promise<TabPlace> {
  const { windowId: window, pinned, groupId } = tab;
  const [groups, neighbours] = await Promise.all([
    groupId === NO_GROUP ? [] : own.call("tabGroups.query", {}),
    own.call("tabs.query", { windowId: window }),
  ]);
  const group = groups.find(({ id }) => id === groupId);
  return {
    window,
    index: homeIndex(tab.index, awayFrom(window, others)),
    pinned,
    alone: neighbours.length === 1,
    ...(group && { group: { id: group.id, title: group.title ?? "", color: group.color, collapsed: group.collapsed } }),
  };
}

/** A group goes with its last tab. It is then made anew, for the others that are away from it too. */
async function regroup(own: Own, record: LoanRecord, windowId: number, others: readonly LoanRecord[]) {
  const { browserTab: tabIds, place } = record;
  if (!place.group) return;
  const { id, color, ...looks } = place.group;
  if ((await own.tab(tabIds))?.groupId === id) return;
  if ((await own.call("tabGroups.query", { windowId })).some((group) => group.id === id)) {
    await own.call("tabs.group", { tabIds, groupId: id });
    return;
  }
  const made = await own.call("tabs.group", { tabIds, createProperties: { windowId } });
  for (const { place: other } of [record, ...others]) if (other.group?.id === id) other.group.id = made;
  await own.call("tabGroups.update", made, { ...looks, color: color as `${chrome.tabGroups.Color}` });
}

async function settleIn(
  own: Own,
  record: LoanRecord,
  windowId: number,
  index: number,
  others: readonly LoanRecord[],
): Promise<void> {
  const { browserTab: id, place } = record;
  const now = async (): Promise<BrowserTab | undefined> => await own.tab(id);
  // It arrives at the end, where it disturbs neither the pinned tabs nor a group.
  if ((await now())?.windowId !== windowId) await own.call("tabs.move", id, { windowId, index: -1 });
  if ((await now())?.pinned !== place.pinned) await own.call("tabs.update", id, { pinned: place.pinned });
  if (index >= 0 && (await now())?.index !== index) await own.call("tabs.move", id, { index });
  await regroup(own, record, windowId, others);
  if (!place.group && ((await now())?.groupId ?? NO_GROUP) !== NO_GROUP) await own.call("tabs.ungroup", id);
}

/** Safe to repeat after a failure at any point. `others` are the other loans, and `save` stores the record. */
export async function putBack(
  own: Own,
  record: LoanRecord,
  others: readonly LoanRecord[],
  save: () => void,
): Promise<Fate> {
  const { tab: name, browserTab: id, place, stage, agentWindow } = record;
  if (own.run !== record.browserRun)
    return { state: "gone", fate: `${name} was not moved, as the owner's browser has restarted since it was borrowed` };
  const tab = await own.tab(id);
  if (!tab) return { state: "gone", fate: `${name} was closed in the owner's browser, so there was nothing to return` };
  if (stage === "reserved" || stage === "in place")
    return { state: "returned", fate: `returned ${name}, which had stayed in its place` };
  if (stage === "moved" && tab.windowId !== agentWindow)
    return { state: "left", fate: `${name} stays where the owner has moved it` };

  record.stage = "moving";
  save();
  const all = await own.call("windows.getAll");
  const windows = all.filter(
    (one) => one.type === "normal" && !one.incognito && one.id !== agentWindow && !own.isAgentWindow(one.id ?? -1),
  );
  if (all.some((one) => one.id === place.window)) {
    await settleIn(own, record, place.window, indexNow(place.index, awayFrom(place.window, others)), others);
    return { state: "returned", fate: `returned ${name} to its window and place` };
  }
  const other = windows.find((one) => one.id === tab.windowId) ?? windows.find(({ focused }) => focused) ?? windows[0];
  const window = other ?? (await own.call("windows.create", { tabId: id, focused: false }));
  if (window?.id === undefined) throw new Error("the browser opened no window for it");
  await settleIn(own, record, window.id, -1, others);
  const why = place.alone ? "its own window had closed with its last tab" : "its own window is gone";
  return { state: "returned", fate: `returned ${name} to ${other ? "another" : "a new"} window as a fallback: ${why}` };
}
