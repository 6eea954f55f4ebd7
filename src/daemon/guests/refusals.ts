// What a guest is told when something fails. Failures are worded for agents and the owner, and may name a rule, a file
// or another tab, so none is passed on as it is.
import { type ErrorCode, Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { Refused } from "../policy/refused.js";

export const MAX_NOTE = 200;

/** A failure that was written for a guest. */
export class ForGuest extends Failure {}

const WORDS: Partial<Record<ErrorCode, string>> = {
  policy: "the owner's policy does not allow that. It was not done.",
  denied: "that needs the owner's yes, which was not given. It was not done.",
  paused: "the owner has paused all work here. Nothing was done. Try again once they resume.",
  queue_full: "too much is waiting there. Nothing was done. Try again in a moment.",
  unresponsive: "the page does not answer. Try again in a moment.",
  tab_leased: "the owner has taken this tab over. It was not done.",
};

export function noteForGuest(note: string | undefined): string {
  return note ? ` Their note: ${quote(clip(note, MAX_NOTE))}.` : "";
}

export function toldToGuest(error: unknown): ForGuest {
  if (error instanceof ForGuest) return error;
  const code = error instanceof Failure ? error.code : "error";
  const words = WORDS[code];
  return words
    ? new ForGuest(code, words + noteForGuest(error instanceof Refused ? error.ownersNote : undefined))
    : new ForGuest("not_actionable", "the page changed, or was not ready, so that was not done. Try again.");
}

export function notShared(): ForGuest {
  return new ForGuest("not_found", "no such tab is shared with you. Nothing was done.");
}
