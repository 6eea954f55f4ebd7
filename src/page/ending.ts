// The ways in which a page ends, and what a call under way is told.
import { Failure } from "../core/errors.js";

/** After the first three, which any browser has, come the ways to lose a tab of the owner's browser, and a remote one. */
export type PageEnd =
  "closed" | "crashed" | "browser-exited" | "detached" | "dismissed" | "out-of-reach" | "disconnected" | "cut-off";

export const OUT_OF_REACH = {
  cause: "came to show something that the browser lets no extension control, such as a password manager's frame",
  next: "Opening it again would end the same way: ask the owner to do this step, or to turn that extension off for the site; or use another profile.",
};
const END_MESSAGES: Record<PageEnd, string> = {
  closed: "the tab closed during this call",
  crashed: "the tab's renderer crashed during this call",
  "browser-exited": "the browser exited during this call",
  detached: "the tab went back to the owner during this call",
  dismissed: "the owner dismissed the browser's debugging bar during this call, which ends all control of the tab",
  "out-of-reach": `during this call, the tab ${OUT_OF_REACH.cause}, and it is now the owner's`,
  disconnected: "the link to the owner's browser was lost during this call",
  "cut-off": "the connection to the remote browser was lost during this call",
};

export function isCrash(how: PageEnd): boolean {
  return how === "crashed" || how === "browser-exited" || how === "disconnected" || how === "cut-off";
}

export class PageEnded extends Failure {
  constructor(readonly how: PageEnd) {
    const isGone = how === "closed" || how === "crashed" || how === "browser-exited" || how === "cut-off";
    const done = `What the call had begun may or may not have taken effect${isGone ? ", and unsaved input is lost" : ""}.`;
    const [code, next] =
      how === "out-of-reach"
        ? (["unsupported", OUT_OF_REACH.next] as const)
        : ([isCrash(how) ? "crash" : "not_found", "Open the page again with browser_navigate."] as const);
    super(code, `${END_MESSAGES[how]}. ${done} ${next}`);
  }
}
