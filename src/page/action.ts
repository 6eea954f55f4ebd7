// An action from start to evidence: what had happened before it, what it did, and what followed.

import { Failure } from "../core/errors.js";
import { clip } from "../core/text.js";
import type { PageDocument } from "./document.js";
import { PageEnded } from "./ending.js";
import { doubts, newFailureLines, pageFailure, takeEvidence } from "./evidence.js";
import { changedLines, focusLines, type LookOptions, look, type Sighting, snapshotLines } from "./observe.js";
import { retryWhileTransient } from "./retry.js";
import { type Start, settle } from "./settle.js";
import { DialogOpen, dialogLine, type Visit } from "./visit.js";

/** What a call has to say. `body` may be long, and is produced only as far as it is read. */
export interface Report {
  lines: string[];
  body?: AsyncIterable<string> | Iterable<string>;
}

type Effect = "navigated" | "changed" | "none" | "dialog" | "download" | "popup" | "unsettled";

const MAX_SINCE_LINES = 20;

/** Adds the requests, errors and downloads since the tab's last result to the visit. */
export async function catchUpOnEvents(visit: Visit): Promise<void> {
  visit.since.push(...(await takeEvidence(visit.page)).lines);
}

/** Looks at the page, and adds all that happened since the tab's last result to the visit. */
export async function catchUp(visit: Visit, options: LookOptions): Promise<void> {
  const { page } = visit;
  if (page.dialog) throw new DialogOpen(page.dialog);
  const { url, commits } = page.seen;
  const sightings = await look(visit, { ...options, maxLines: MAX_SINCE_LINES });
  const failure = page.navigation.unreachable && pageFailure(page);
  // The browser's own error page is nothing to read, and its buttons would bypass a certificate warning.
  if (failure)
    throw new Failure(
      failure.kind,
      `this tab's page did not load (${failure.evidence}). Nothing was done. Try browser_navigate again, or go back.`,
    );
  const replaced = page.navigation.commits !== commits || sightings[0].first;
  if (page.url !== url || (replaced && page.url !== "about:blank"))
    visit.since.push(`navigated to ${clip(page.url, 300)}`);
  visit.since.push(...newFailureLines(page));
  await catchUpOnEvents(visit);
  visit.since.push(...sightings.flatMap(({ remarks }) => remarks.filter((remark) => remark.startsWith("prompt:"))));
  if (!replaced) visit.since.push(...(await changedLines(visit, sightings, 2 * MAX_SINCE_LINES)));
}

/** A link to `#` is a button in all but name. */
function isSameAddress(a: string, b: string): boolean {
  return a.replace(/#$/, "") === b.replace(/#$/, "");
}

/** Whether a change of address is a new page to the agent, and not just a new query. */
function isNewPlace(from: string, to: string): boolean {
  return !isSameAddress(from.replace(/\?[^#]*/, ""), to.replace(/\?[^#]*/, ""));
}

function refIn(mention: string): string {
  return mention.slice(mention.lastIndexOf("[ref="));
}

export class Action {
  /** What was done, a line a step. Written before the input is sent, which may never return. */
  readonly did: string[] = [];
  /** What counts as a change besides the snapshot's difference. */
  counts = { focus: false, scroll: false, ambient: false, always: false };
  /** The new page's snapshot follows even if the address stayed, as it does for a reload. */
  isNavigation = false;
  /** What to give in place of a new page's snapshot. */
  digest: (() => Promise<Report>) | undefined;
  /** Lines to give in place of an empty difference. */
  otherwise: (() => Promise<string[]>) | undefined;
  /** What is left undone if the action ends at this moment. */
  ifStopped: string | undefined;
  readonly start: Start;
  /** The element acted on, which needs no line to say that it has the focus. */
  subject = "";
  readonly #from: string;
  readonly #chooser: unknown;
  /** Retries have had their turn. */
  retried = false;
  #settled: boolean | undefined;

  constructor(readonly visit: Visit) {
    const { page } = visit;
    this.start = { at: performance.now(), commits: page.navigation.commits };
    page.askedUrl = undefined;
    this.#from = page.url;
    this.#chooser = page.fileChooser;
  }

  /** Call just before sending input. */
  begin(did: string, target?: { document: PageDocument; mention: string }): void {
    if (this.did.length === 0) this.start.at = Math.max(this.start.at, this.visit.resumedAt);
    this.visit.onInput?.();
    this.did.push(did);
    this.touch();
    if (!target) return;
    this.visit.page.inputAtCommit = this.visit.page.navigation.commits;
    this.start.target = target.document;
    this.subject = target.mention;
  }

  /** More input is on its way, so the page has to settle again. */
  touch(): void {
    this.#settled = undefined;
  }

  async settle(): Promise<boolean> {
    this.#settled ??= await settle(this.visit, this.start);
    return this.#settled;
  }

  async report(): Promise<Report> {
    const { visit } = this;
    const { page } = visit;
    const settled = await this.settle();
    const sightings = await look(visit);
    visit.laterMs = sightings.find(({ laterMs }) => laterMs > 0)?.laterMs ?? 0;
    const evidence = await takeEvidence(page, this.start.at);
    const replaced = page.navigation.commits > this.start.commits;
    const moved = replaced || !isSameAddress(page.url, this.#from);
    const happened = (kind: string): boolean =>
      evidence.news.some((item) => item.kind === kind && item.at >= this.start.at);
    const chooser = page.fileChooser !== undefined && page.fileChooser !== this.#chooser;
    const showsPage = replaced || isNewPlace(this.#from, page.url) || this.isNavigation;
    const { changes = [], focus = [] } = showsPage ? {} : await this.#difference(sightings);

    const effects: [Effect, boolean][] = [
      ["dialog", chooser],
      ["download", happened("download")],
      ["popup", happened("popup")],
      ["navigated", moved || showsPage],
      ["unsettled", !settled],
      ["changed", changes.length > 0 || evidence.wrote || this.#changedOtherwise(sightings, focus)],
    ];
    const effect = effects.find(([, holds]) => holds)?.[0] ?? "none";
    if (effect === "changed" || evidence.wrote) page.changes++;
    const lines = [
      ...this.did,
      `effect: ${effect}`,
      ...newFailureLines(page),
      ...(chooser ? ["dialog: a file chooser is open; answer it with browser_file_upload"] : []),
      ...evidence.lines,
      ...sightings.flatMap(({ remarks }) => remarks),
      ...(settled ? [] : ["note: the page was still busy after 3 s; the next result tells what followed"]),
      ...(effect === "none" ? doubts(page, this.start.at, sightings, evidence.lines.length > 0) : []),
      ...focus.map((focused) => `focus: ${focused}`),
      ...changes,
      ...(!showsPage && !changes.some((line) => /^[+~]/.test(line)) ? ((await this.otherwise?.()) ?? []) : []),
    ];
    if (!showsPage || page.navigation.unreachable) return { lines };
    // What blocks a page is in its snapshot, and not in what was looked for.
    const digest = pageFailure(page) ? undefined : await this.digest?.();
    return digest ? { ...digest, lines: [...lines, ...digest.lines] } : { lines, body: await snapshotLines(visit) };
  }

  /** The lines that the action changed, and where it put the focus. What the page did by itself goes under `since`. */
  async #difference(sightings: readonly Sighting[]): Promise<{ changes: string[]; focus: string[] }> {
    const { visit } = this;
    // What follows an answer, from a server or to a dialog, cannot be traced, and is taken to be the action's.
    const untraceable = visit.page.network.causedSince(this.start.at).length > 0 || this.counts.ambient;
    const ambient = sightings.filter((sighting) => sighting.ambient && !sighting.first && !untraceable);
    const changes = await changedLines(
      visit,
      sightings.filter((sighting) => !ambient.includes(sighting)),
    );
    visit.since.push(...(await changedLines(visit, ambient, MAX_SINCE_LINES)));
    const focus = focusLines(visit.page, sightings).filter((focused) => refIn(focused) !== refIn(this.subject));
    return { changes, focus };
  }

  #changedOtherwise(sightings: readonly Sighting[], focus: readonly string[]): boolean {
    const { counts } = this;
    return (
      counts.always ||
      (counts.focus && focus.length > 0) ||
      sightings.some(({ unseenChange, scrolled }) => unseenChange || (counts.scroll && scrolled))
    );
  }
}

async function interrupted(action: Action, error: unknown): Promise<Report> {
  const { page } = action.visit;
  const closedItself = error instanceof PageEnded && error.how === "closed" && action.start.target !== undefined;
  if (action.did.length === 0 || !(error instanceof DialogOpen || closedItself)) throw error;
  const { lines } = await takeEvidence(page, action.start.at);
  if (action.ifStopped) action.did.push(action.ifStopped);
  if (error instanceof DialogOpen)
    return { lines: [...action.did, "effect: dialog", dialogLine(error.dialog), ...lines] };
  return { lines: [...action.did, "effect: changed", ...lines, "note: this tab has closed"] };
}

/** Performs an action and reports on it. A failure after some input was sent carries the evidence too. */
export async function act(visit: Visit, perform: (action: Action) => Promise<unknown>): Promise<Report> {
  const action = new Action(visit);
  visit.page.network.learning = false;
  try {
    try {
      await perform(action);
    } catch (error) {
      if (!(error instanceof Failure) || visit.deadline.aborted) throw error;
      const { lines = [] } = action.did.length > 0 ? await action.report() : {};
      throw new Failure(error.code, error.message, [
        ...error.details,
        ...(action.ifStopped ? [action.ifStopped] : []),
        ...lines,
      ]);
    }
    const reporting = retryWhileTransient(action).then(() => action.report());
    return await reporting.catch((error: unknown) => {
      if (!(error instanceof Failure) || error instanceof DialogOpen || error instanceof PageEnded) throw error;
      throw new Failure(error.code, error.message, [...error.details, ...action.did]);
    });
  } catch (error) {
    return await interrupted(action, error);
  } finally {
    visit.page.network.learning = true;
  }
}
