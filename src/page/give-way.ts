// A person comes first: what a call does when one has given input in its tab.
import { type Deadline, ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Observation, OwnerInput } from "../injected/protocol.js";
import type { Visit } from "./visit.js";

/** The person in a tab, as its page knows them. */
export interface Person {
  /** Rises with each input of theirs. */
  readonly touches: number;
  /** The agent has to wait. */
  readonly held: boolean;
  /** What they may have moved since the agent's last result. */
  readonly moved: { focus: boolean; view: boolean };
  touch(): void;
  /** A button of theirs has gone down or up. */
  button(isDown: boolean): void;
  /** The pointer has moved with a button down, be it theirs or the agent's. */
  dragged(): void;
  typedPassword(input: OwnerInput): void;
  noteLook(sightings: readonly Observation[]): void;
  /** Holds the call that has the tab's turn until they have stopped. */
  untilGone(deadline: Deadline): Promise<void>;
}

export class Interrupted extends Failure {
  constructor(what = "while this call was at work, so the rest of its input was not sent") {
    super("not_actionable", `the owner touched the page ${what}. Take a browser_snapshot and go on from it.`);
  }
}

/** Whether a person has given input since the call last checked where its own would go. */
export function isDisturbed({ page, touches }: Visit): boolean {
  const { person } = page.host;
  return person.held || person.touches !== touches;
}

/** A guard that was armed for the agent's input would stop the person's. */
function disarm({ page }: Visit): void {
  for (const document of page.frames.documents()) document.ask("disarm").catch(ignore);
}

export function stopIfDisturbed(visit: Visit): void {
  if (!isDisturbed(visit)) return;
  disarm(visit);
  throw new Interrupted();
}

/** Waits for the person to stop, unless the visit is a person's own. The caller must then check its target afresh. */
export async function giveWay(visit: Visit): Promise<void> {
  if (visit.guest || !isDisturbed(visit)) return;
  const { person } = visit.page.host;
  disarm(visit);
  await person.untilGone(visit.deadline);
  visit.touches = person.touches;
  visit.resumedAt = performance.now();
}

/** For input that names no element, and so relies on the focus or the view that the agent last knew. */
export function stopIfMoved({ page }: Visit, what: "focus" | "view"): void {
  if (!page.host.person.moved[what]) return;
  const change = what === "focus" ? "the focus has moved" : "that point may now show something else";
  throw new Interrupted(`and ${change}, so no input was sent`);
}
