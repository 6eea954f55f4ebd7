// A run keeps its tab's turn from its first step to its last, so that no other call comes between them.
import type { Deadline } from "../../core/deadline.js";
import type { Call } from "../call.js";
import type { Tab } from "./tab.js";

const kept = new WeakMap<Call, Map<Tab, () => void>>();

export function hasTurn({ root }: Call, tab: Tab): boolean {
  return kept.get(root)?.has(tab) ?? false;
}

export function inTurn<T>(call: Call, tab: Tab, deadline: Deadline, work: () => Promise<T>): Promise<T> {
  const { root } = call;
  if (!root.intent.keepsTab) return tab.lane.run(deadline, work);
  // The run's result, and a navigation that withdraws the run, are about this tab.
  root.tab = tab;
  if (hasTurn(call, tab)) return work();
  return new Promise<T>((resolve, reject) => {
    const keep = (): Promise<void> =>
      new Promise((leave) => {
        kept.set(root, (kept.get(root) ?? new Map<Tab, () => void>()).set(tab, leave));
        work()
          // A tab whose page never opened is about to be closed.
          .finally(() => tab.page ?? endTurns(root))
          .then(resolve, reject);
      });
    tab.lane.run(deadline, keep).catch(reject);
  });
}

export function endTurns(root: Call): void {
  for (const leave of kept.get(root)?.values() ?? []) leave();
  kept.delete(root);
}
