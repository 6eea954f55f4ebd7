import { Failure } from "../core/errors.js";
import { attempt, type Target } from "./locate.js";
import { reach } from "./pointer.js";
import type { Visit } from "./visit.js";

/** Gives the keyboard's focus to an element that a person could get at, without clicking it. */
export async function focusOn(visit: Visit, target: Target): Promise<void> {
  const took = await attempt(visit, `${target.mention} cannot take a key`, async (lastTry) => {
    await reach(visit, target, { enabled: true, guard: false, lastTry });
    return visit.ask(target.document, "takeFocus", target.handle);
  });
  if (took) return;
  throw new Failure(
    "not_actionable",
    `${target.mention} does not take the focus. No key was pressed. Click it, then press without a target.`,
  );
}
