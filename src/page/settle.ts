// Waiting for what an action set off, and for nothing else.
import { ifGone, type PageDocument } from "./document.js";
import type { Page } from "./page.js";
import type { Visit } from "./visit.js";

const SETTLE_MS = 3000;
/** A page that has painted nothing yet is worth a longer wait: its snapshot would be empty. */
const BLANK_PAGE_MS = 15_000;
/** Each new document gets the full time to settle, up to this many. */
const MAX_DOCUMENTS_FOLLOWED = 6;
const MAX_FRAMES_ASKED = 20;
/** Some of what is awaited lapses with time, and not with an event. */
const RECHECK_MS = 50;

export interface Start {
  at: number;
  commits: number;
  /** The document that the input went to. */
  target?: PageDocument;
  /** Hovering and scrolling act through styles and observers, which follow only with a frame. */
  needsFrame?: boolean;
  /** A widget is being worked, and nobody needs to see it slide open. */
  hurries?: boolean;
}

function isWorking({ network, frames, news }: Page, { at }: Start): boolean {
  return network.awaited(at).length > 0 || network.awaitsSocketReply(at) || news.busy(at) || frames.loading(at);
}

function busy(page: Page, start: Start): boolean {
  const { commits, milestones } = page.navigation;
  return isWorking(page, start) || (commits > start.commits && !milestones.has("load"));
}

async function awaitContent(visit: Visit): Promise<void> {
  const { changed, navigation } = visit.page;
  const reached = (...names: string[]): boolean =>
    Boolean(navigation.destination) || names.some((name) => navigation.milestones.has(name));
  if (await changed.until(() => reached("DOMContentLoaded"), SETTLE_MS, visit.deadline)) return;
  await changed.until(
    () => reached("DOMContentLoaded", "firstContentfulPaint"),
    BLANK_PAGE_MS - SETTLE_MS,
    visit.deadline,
  );
}

/** Whether every document came to rest. One that went away meanwhile has not. */
async function documentsRest(visit: Visit, start: Start, limitMs: number, afterFrame: boolean): Promise<boolean> {
  const { page } = visit;
  const documents = new Set([
    ...(start.target?.gone === false ? [start.target] : []),
    ...page.frames.documents().slice(0, MAX_FRAMES_ASKED),
  ]);
  const rests = [...documents].map(async (document) => {
    const central = document === start.target || document.frame === page.frames.main;
    const ask = (): ReturnType<typeof document.ask<"becomeQuiet">> =>
      document.ask("becomeQuiet", limitMs, afterFrame && central, start.hurries ?? false);
    const answer = await (document.session === page.session
      ? ask().catch(ifGone)
      : document.unlessStalled(ask, limitMs + 300));
    if (answer?.downloads) page.news.expect("download", start.at, SETTLE_MS);
    const isNewPage = document.frame === page.frames.main && page.navigation.commits > start.commits;
    if (isNewPage && !answer?.loaded) return false;
    return answer?.quiet ?? (document.stalled && !central);
  });
  return (await visit.step(() => Promise.all(rests))).every(Boolean);
}

/** A navigation that got a response and committed nothing has become a download. */
function expectDownload({ network, navigation, news }: Page, { at }: Start): void {
  const last = network.exchanges.findLast(({ type }) => type === "Document");
  if (last && last.startedAt >= at && last.canceled && last.status === 200 && last.id !== navigation.loaderId) {
    if (performance.now() - last.lastHeardAt < 500) news.expect("download", at, 1000);
  }
}

/** Whether the page settled in time. A navigation is awaited for as long as the call may last. */
export async function settle(visit: Visit, start: Start): Promise<boolean> {
  const { page } = visit;
  const { navigation, network } = page;
  let end = performance.now() + SETTLE_MS;
  let commits = start.commits;
  let afterFrame = start.needsFrame ?? false;
  // A message from one frame to another is in neither while it travels, so frames must be at rest twice running.
  let confirmed = false;
  visit.waitingFor = "the page to settle";
  for (;;) {
    // The look that follows needs this, and fetching it now costs no time.
    void (await visit.mainDocument()).inPageWorld();
    if (navigation.commits > commits && navigation.commits - start.commits <= MAX_DOCUMENTS_FOLLOWED) {
      commits = navigation.commits;
      end = performance.now() + SETTLE_MS;
      await awaitContent(visit);
      continue;
    }
    const before = { activity: network.activity, commits: navigation.commits, working: isWorking(page, start) };
    const rested = await documentsRest(visit, start, Math.max(0, end - performance.now()), afterFrame);
    expectDownload(page, start);
    const navigating = navigation.destination !== undefined || navigation.commits > before.commits;
    if (navigating && navigation.commits - start.commits <= MAX_DOCUMENTS_FOLLOWED) continue;
    afterFrame = network.activity !== before.activity || network.awaited(start.at).length > 0;
    const calm = rested && !afterFrame && !before.working && !busy(page, start);
    if (calm && (confirmed || page.frames.documents().length === 1)) return true;
    confirmed = calm;
    if (performance.now() >= end) return calm;
    while (busy(page, start) && !navigation.destination && performance.now() < end) {
      await page.changed.until(() => !busy(page, start), RECHECK_MS, visit.deadline);
    }
  }
}
