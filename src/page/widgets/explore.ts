// Looking for a field in the tabs and disclosures that are empty until they are opened.
import { Failure } from "../../core/errors.js";
import type { Action } from "../action.js";
import { ifGone } from "../document.js";
import { byLabel } from "../labels.js";
import { locate, type Target, toTarget } from "../locate.js";
import { click } from "../pointer.js";

const MAX_EXPLORED = 8;

/** Leaves each as it was if the field is not in it. */
async function explore(action: Action, label: string): Promise<boolean> {
  const { visit } = action;
  for (const document of visit.page.seen.documents.filter(({ stalled }) => !stalled)) {
    const closed = (await visit.ask(document, "unexplored").catch(ifGone)) ?? [];
    for (const { opener, closer } of closed.slice(0, MAX_EXPLORED)) {
      const target = toTarget(visit, document, opener);
      await click(action, target, {}, `opened ${target.mention}`);
      await action.settle();
      if ((await byLabel(visit, label)).total > 0) return true;
      await click(action, toTarget(visit, document, closer));
      action.did.splice(-2, 2, `looked in ${target.mention}`);
      await action.settle();
    }
  }
  return false;
}

/** Finds the field that a fill is meant for. Unlike `locate`, this may click. */
export async function locateField(action: Action, target: string): Promise<Target> {
  const { visit } = action;
  try {
    return await locate(visit, target, "fill");
  } catch (error) {
    if (!(error instanceof Failure && error.code === "not_found") || /^[#.[@]|[[>=]/.test(target)) throw error;
    // Leaving a tab may drop what was typed in it, which a misspelt label is not worth.
    if ((await byLabel(visit, target)).misspelt || !(await explore(action, target))) throw error;
    return locate(visit, target, "fill");
  }
}
