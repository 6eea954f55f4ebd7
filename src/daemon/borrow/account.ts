// What is said of loans. What happened on the site is kept apart from what happened to the tabs.
import { Failure } from "../../core/errors.js";
import { clip, count, quote, tail } from "../../core/text.js";
import type { Exchange } from "../../page/network.js";
import type { LoanEnding } from "../../store/loans.js";
import { safeUrl } from "../tabs/checkpoints.js";
import type { Tab } from "../tabs/tab.js";

const MAX_WRITES = 5;

function answerTo({ status, error }: Exchange): string {
  if (status === undefined) return error ? `failed (${error})` : "had no answer yet";
  return `was ${status < 400 ? "answered" : "rejected"} with ${status}`;
}

/** Only what the browser saw, before `until`. Call after `examine`. */
export function siteAccount({ task, page, condition }: Tab, until = Number.POSITIVE_INFINITY): string {
  const writes = page?.network.exchanges.filter((one) => one.saves && !one.background && one.startedAt < until) ?? [];
  const told = writes
    .slice(-MAX_WRITES)
    .map((one) => `${one.method} ${tail(clip(safeUrl({ task, url: one.url }), 120))} ${answerTo(one)}`);
  return [
    ...(writes.length > told.length ? [count(writes.length - told.length, "earlier writing request")] : []),
    ...(told.length > 0 ? told : ["no writing request was seen"]),
    ...(page?.network.isFull ? ["its oldest requests were not kept"] : []),
    ...(page?.dialog ? ["a dialog is still open"] : []),
    ...(condition?.unsaved ? ["the page still holds unsaved input"] : []),
  ].join("; ");
}

export function siteLine({ tab, url, site }: LoanEnding): string {
  return `site: ${tab} ${clip(url, 200)}: ${site}`;
}

/** A failed return gives way to the next attempt's ending. */
export function latestOfEach(endings: readonly LoanEnding[]): LoanEnding[] {
  const last = new Map(endings.map((ending) => [ending.tab, ending]));
  return endings.filter((ending) => ending.state !== "unresolved" || last.get(ending.tab) === ending);
}

export function fatesOf(endings: readonly LoanEnding[]): string[] {
  return endings.map(({ fate }) => fate);
}

/** The lines, unless a return has failed. */
export function unlessUnresolved(endings: readonly LoanEnding[], lines: string[]): string[] {
  const ids = endings.filter(({ state }) => state === "unresolved").map(({ tab }) => tab);
  if (ids.length === 0) return lines;
  const retry = `browser_tabs {"action":"return","tab":"${ids[0]}"}`;
  throw new Failure(
    "unresolved",
    `${ids.join(", ")} could not be returned, so the task is unresolved and its window stays open. No agent controls the tab. Try again with ${retry}; it also goes back by itself when the browser next connects.`,
    lines,
  );
}

/** The last result of a task that has borrowed. `ownTabs` is what became of its other tabs. */
export function finalLines(endings: readonly LoanEnding[], ownTabs: string, outcome: string | undefined): string[] {
  return unlessUnresolved(endings, [
    "task ended",
    ...(outcome ? [`site: your outcome: ${quote(clip(outcome, 500))}`] : []),
    ...new Set(endings.map(siteLine)),
    `tabs: ${[...fatesOf([...new Map(endings.map((ending) => [ending.tab, ending])).values()]), ownTabs].filter(Boolean).join("; ")}`,
  ]);
}
