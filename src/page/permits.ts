// What the owner's `tools` rules are asked, and about which document.
import { Deadline } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { excerpt, quote } from "../core/text.js";
import { DocumentGone, type PageDocument } from "./document.js";
import { giveWay } from "./give-way.js";
import type { Target } from "./locate.js";
import type { Page } from "./page.js";
import type { Visit } from "./visit.js";

export interface Use {
  tool: "upload" | "drag" | "dialog_accept" | "script";
  /** The address of the document that receives it. */
  place: string;
  /** Escaped, and fit to follow "wants to". */
  action: string;
  details?: string[];
  /** What the picture on its card points out. Without this, none is taken. */
  targets?: Target[];
  /** What makes it need a yes of its own, whatever rules and grants allow. */
  exposes?: "storage" | "files" | undefined;
}

export interface Permits {
  /** Whether scripts have the page's full powers here, unasked. */
  runsScriptsFreely(place: string): boolean;
  /** Resolves if it may be done, and throws `policy` or `denied` if not. */
  obtain(use: Use, until: Deadline): Promise<void>;
}

/** A document without an address of its own is judged by the origin that it inherited, or else by the one around it. */
function placeFrom(url: string, document: PageDocument | undefined): string {
  const own = [url, document?.context.origin].find((place) => /^https?:/.test(place ?? ""));
  const outer = document?.frame.parent?.document;
  return own ?? (outer ? placeFrom("", outer) : "about:blank");
}

export async function placeOf(visit: Visit, document: PageDocument): Promise<string> {
  if (!document.frame.parent) return placeFrom(visit.page.url, document);
  const { value } = await visit.step(() => document.run("function(){return location.href}"));
  return placeFrom(String(value), document);
}

/** Input aimed at an iframe lands in the document inside it. */
export function receiverOf({ page }: Visit, { line, document }: Target): PageDocument {
  return page.frames.get(line.frame ?? "")?.document ?? document;
}

/** A yes is for the document that the owner was asked about, so the question is withdrawn if that goes. */
export async function askAbout(
  visit: Visit,
  document: PageDocument,
  ask: (until: Deadline) => Promise<void>,
): Promise<void> {
  const { network } = visit.page;
  const { learning } = network;
  const until = new Deadline(visit.deadline);
  network.learning = true;
  try {
    await document.whileHere(ask(until).then(() => giveWay(visit)));
  } catch (error) {
    if (!(error instanceof DocumentGone)) throw error;
    const next = "It was not done, and the request is withdrawn. Take a browser_snapshot and go on from it.";
    throw new Failure("stale_ref", `the page navigated away while the owner was being asked. ${next}`);
  } finally {
    until.abort(new DocumentGone());
    network.learning = learning;
    visit.resumedAt = performance.now();
  }
}

export function permit(visit: Visit, permits: Permits, document: PageDocument, use: Use): Promise<void> {
  return askAbout(visit, document, (until) => permits.obtain(use, until));
}

export function acceptanceOf(page: Page, dialog: NonNullable<Page["dialog"]>, promptText: string | undefined): Use {
  const says = dialog.type === "beforeunload" ? "Leave the page? Changes may not be saved." : dialog.message;
  const answer = promptText ?? dialog.defaultPrompt ?? "";
  return {
    tool: "dialog_accept",
    place: placeFrom(dialog.url, page.frames.get(dialog.frameId)?.document),
    action: `accept the ${dialog.type} dialog ${quote(excerpt(says, 300))}`,
    details: dialog.type === "prompt" ? [`its answer is ${quote(excerpt(answer, 500))}`] : [],
  };
}
