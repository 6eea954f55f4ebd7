// What a health check concludes from what it saw.
import { count } from "../core/text.js";

export type Trouble = "crash" | "sign_in" | "rate_limit" | "stalled_download" | "block";

export interface Facts {
  tabCount: number;
  limit: number;
  inventoryKnown: boolean;
  /** Requests for a tab that have to wait. */
  queued: string[];
  /** Those of them that wait only for tabs whose holders wait too. */
  deadlocked: string[];
  unresponsive: string[];
  /** The requests that the owner has been shown, and has yet to answer. */
  waitingForOwner: { id: string; kind: string }[];
  /** What set the check off, where that was trouble. `known`: the owner has been shown it, or it is their own rule. */
  incident?: { trouble: Trouble; summary: string; known: boolean } | undefined;
}

export interface Verdict {
  conflicts: string[];
  blocker: string | null;
  recovery: string | null;
  result: "clear" | "blocked";
  nextAction: string;
  ownerNeeded: boolean;
}

type Remedy = Pick<Verdict, "recovery" | "nextAction" | "ownerNeeded">;

interface Blocker extends Remedy {
  text: string;
  /** What kind of news it is to the owner, if it is any. */
  news: string | undefined;
}

const MAX_NAMED = 10;

const REMEDIES: Record<Trouble, Remedy> = {
  crash: {
    recovery: "the tab's checkpoint was saved; nothing was sent again",
    nextAction: "its agent's next call there loads the page again, or says why not",
    ownerNeeded: false,
  },
  sign_in: {
    recovery: null,
    nextAction: "the owner signs in, through browser_ask_owner or tabwarden login",
    ownerNeeded: true,
  },
  rate_limit: { recovery: null, nextAction: "its agent waits before asking that site again", ownerNeeded: false },
  stalled_download: {
    recovery: "the tab stays protected while it downloads",
    nextAction: "its agent waits, or closes the tab to give up",
    ownerNeeded: false,
  },
  block: { recovery: null, nextAction: "its agent goes on without that page, or asks the owner", ownerNeeded: false },
};

function named(ids: readonly string[]): string {
  return ids.slice(0, MAX_NAMED).join(", ") + (ids.length > MAX_NAMED ? ", …" : "");
}

function* blockersOf({ incident, inventoryKnown, unresponsive, waitingForOwner }: Facts): Generator<Blocker> {
  if (incident)
    yield {
      text: incident.summary,
      ...REMEDIES[incident.trouble],
      news: incident.known ? undefined : incident.trouble,
    };
  if (!inventoryKnown) {
    yield {
      text: "the browser does not answer, so the inventory is unknown",
      recovery: "no tab opens, and calls run one at a time, until it is reconciled",
      nextAction: "if it stays so, the owner runs tabwarden stop",
      ownerNeeded: true,
      news: "inventory",
    };
  }
  if (waitingForOwner.length > 0) {
    yield {
      text: `waiting for the owner: ${named(waitingForOwner.map(({ id, kind }) => `${id} (${kind})`))}`,
      recovery: null,
      nextAction: "the owner answers: see tabwarden requests",
      ownerNeeded: true,
      news: undefined,
    };
  }
  if (unresponsive.length > 0) {
    yield {
      text: `not answering: ${named(unresponsive)}`,
      recovery: null,
      nextAction: "its agent loads another page there, or closes the tab",
      ownerNeeded: false,
      news: "unresponsive",
    };
  }
}

function conflictsOf({ tabCount, limit, queued, deadlocked }: Facts): string[] {
  return [
    ...(tabCount > limit ? [`${count(tabCount - limit, "tab")} over the limit`] : []),
    ...(queued.length > 0 ? [`waiting for a tab: ${named(queued)}`] : []),
    ...(deadlocked.length > 0 ? [`waiting only for tabs whose holders wait: ${named(deadlocked)}`] : []),
  ];
}

/** `news` is what the owner has yet to hear of. An all-clear has none. */
export function assess(facts: Facts): { verdict: Verdict; news: { kind: string; text: string }[] } {
  const blockers = [...blockersOf(facts)];
  const joined = (texts: (string | null)[]): string | null => texts.filter(Boolean).join("; ") || null;
  return {
    verdict: {
      conflicts: conflictsOf(facts),
      blocker: joined(blockers.map(({ text }) => text)),
      recovery: joined(blockers.map(({ recovery }) => recovery)),
      result: blockers.length > 0 ? "blocked" : "clear",
      nextAction:
        joined(blockers.map(({ nextAction }) => nextAction)) ??
        (facts.deadlocked.length > 0 ? "a waiting agent releases a tab" : "none"),
      ownerNeeded: blockers.some(({ ownerNeeded }) => ownerNeeded),
    },
    news: blockers.flatMap(({ news, text }) => (news ? [{ kind: news, text }] : [])),
  };
}
