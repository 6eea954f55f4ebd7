// Bringing back a page whose renderer crashed, or whose remote browser was cut off. It waits for the holder's next
// call, so a page is loaded only if it is still wanted.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { toFailure } from "../results.js";
import { tabMeant } from "./lease.js";

/**
 * For a call that found its tab lost: loads the page again as a step of it, and gives the call's answer. The call itself
 * is not carried out, since it was meant for a page whose state is gone.
 */
export async function reloadCrashed(call: Call, parts: Parts, deadline: Deadline): Promise<Failure | undefined> {
  if (call.root !== call || call.tab || call.begun) return undefined;
  const lost = tabMeant(call, parts);
  if (lost === undefined) return undefined;
  const { losses } = call.task;
  const known = losses.of(lost);
  // While its browser is out of reach this throws, and the page is kept for a later call.
  if (known?.cause === "cut-off") await deadline.race(parts.profiles.regain(known.profile));
  const loss = losses.takeForReload(lost);
  if (!loss) return undefined;
  const said = `${loss.text}. This call was not carried out.`;
  try {
    const {
      tab,
      heading = "",
      report,
    } = await parts.calls.step(call, deadline, "browser_navigate", { url: loss.url, tab: lost });
    const next = "Go on from a browser_snapshot there, or open another page with browser_navigate.";
    const failures = report.lines.filter((line) => line.startsWith("failure: "));
    return new Failure("crash", `${said} The page was loaded again, in ${tab}. ${next}`, [heading, ...failures]);
  } catch (error) {
    deadline.throwIfAborted();
    const { code, message } = toFailure(error);
    return new Failure("crash", `${said} Loading it again failed. Open a page with browser_navigate.`, [
      `failure: ${code} (${message})`,
    ]);
  }
}
