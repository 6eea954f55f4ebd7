import { Failure } from "../../core/errors.js";
import { holdsPrivateUrl } from "../../policy/public-tools.js";
import type { Rules } from "../../policy/rules.js";
import { siteOf } from "./site-asks.js";

/** Throws `policy` if `url` is a public tool's and the text holds a private address. */
export function refusePrivateInput(rules: Rules, url: string, text: string, outcome: string): void {
  if (!rules.publicTool(url) || !holdsPrivateUrl(text, url)) return;
  throw new Failure(
    "policy",
    `${siteOf(url)} is a public tool, and may not be given a private address: one with a token, a password or a sign-in route, or on an internal host. ${outcome} Give it a public address, or open that page yourself.`,
  );
}
