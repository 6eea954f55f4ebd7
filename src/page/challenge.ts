// A CAPTCHA is the owner's to answer: no input of an agent's goes into one.
import { Failure } from "../core/errors.js";
import type { Challenge } from "../injected/protocol.js";
import { ifGone, type PageDocument } from "./document.js";
import type { Target } from "./locate.js";
import type { Page } from "./page.js";
import type { Visit } from "./visit.js";
import { HUMAN_CONTROL, interstitial } from "./walls.js";

function challengesOf({ seen }: Page): Challenge[] {
  return seen.documents.flatMap(({ gone, outline }) => (gone ? [] : (outline?.challenge ?? [])));
}

export function unansweredChallenge(page: Page): Challenge | undefined {
  const challenges = challengesOf(page);
  return challenges.some(({ answered }) => answered) ? undefined : challenges[0];
}

async function isInChallengeFrame(visit: Visit, { frame }: PageDocument): Promise<boolean> {
  const outer = frame.parent?.document;
  if (!outer) return false;
  return (await visit.ask(outer, "isChallengeFrame", frame.id).catch(ifGone)) || isInChallengeFrame(visit, outer);
}

/** Asks the page nothing unless it is known to show a CAPTCHA. */
export async function keepOutOfChallenge(visit: Visit, target: Target | undefined): Promise<void> {
  if (!target) return;
  const { document, handle, line } = target;
  const [challenge] = challengesOf(visit.page);
  const wall = document.outline && interstitial(document.outline);
  const inside =
    (line.role !== "link" && HUMAN_CONTROL.test(line.name ?? "")) ||
    (challenge
      ? (await visit.ask(document, "isInChallenge", handle)) || (await isInChallengeFrame(visit, document))
      : wall && line.role !== "link" && !document.outline?.fields.length);
  if (!inside) return;
  throw new Failure(
    "captcha",
    `${target.mention} belongs to a CAPTCHA, which only a person may answer. That was not done. Hand the tab to the owner with browser_ask_owner, or do without this page.`,
  );
}
