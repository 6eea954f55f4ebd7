// Looking at all of a tab's documents, and saying what changed in them.
import type { Observation } from "../injected/protocol.js";
import { DocumentGone, ifGone, type PageDocument, type Returned } from "./document.js";
import { batchLines, firstLines, frameLines, mention } from "./lines.js";
import type { Page } from "./page.js";
import { introduceFrames, probe } from "./probe.js";
import type { Visit } from "./visit.js";

export interface LookOptions {
  /** An action follows. */
  acting?: boolean;
  /** Look again even where nothing is known to have changed. */
  thorough?: boolean;
  /** How many added and changed lines of a document will be shown. */
  maxLines?: number;
}

export interface Sighting extends Observation {
  document: PageDocument;
}

const MAX_DOCUMENTS = 60;
const MAX_CHANGED_LINES = 300;
/** Lines that fit one result, with room for its heading. */
const FITS_BYTES = 7400;

async function sight(
  page: Page,
  document: PageDocument,
  { acting = false, thorough = false, maxLines = MAX_CHANGED_LINES }: LookOptions,
): Promise<Sighting> {
  const newFrames = await introduceFrames(document, page.frames.all());
  // A document that was never observed would only ask for this.
  let answer: Returned<"observe"> =
    document.size === undefined
      ? { probe: { knownClosedRoots: 0 } }
      : await document.ask("observe", { acting, thorough: thorough || newFrames, probed: false, maxLines });
  while ("probe" in answer) {
    await probe(document, answer.probe, page.frames.all());
    answer = await document.ask("observe", { acting, thorough, probed: true, maxLines });
  }
  document.size = answer.size;
  document.outline = answer.outline ?? document.outline;
  for (const password of answer.passwords) page.host.notePassword(password, false);
  return { ...answer, document };
}

async function sightFrames(page: Page, parent: Sighting, options: LookOptions): Promise<Sighting[]> {
  const documents = parent.frames.slice(0, MAX_DOCUMENTS).flatMap((id) => page.frames.readable(id) ?? []);
  const trees = documents.map(async (document) => {
    const look = (): Promise<Sighting> => sight(page, document, options);
    const sighting = await (document.session === page.session ? look().catch(ifGone) : document.unlessStalled(look));
    return sighting ? [sighting, ...(await sightFrames(page, sighting, options))] : [];
  });
  if (parent.frames.length > MAX_DOCUMENTS)
    parent.remarks.push(`note: only the first ${MAX_DOCUMENTS} frames are followed`);
  return (await Promise.all(trees)).flat();
}

/** The main document, once its address is allowed. The page may move on while the owner is asked. */
export async function admittedDocument(visit: Visit): Promise<PageDocument> {
  const { page } = visit;
  for (;;) {
    const document = await visit.mainDocument();
    const { url } = page;
    await page.host.sites.admit(url, visit.deadline);
    if (page.url === url && !page.navigation.destination) return document;
  }
}

/** Every rendered document, the main frame's first. */
export async function look(visit: Visit, options: LookOptions = {}): Promise<[Sighting, ...Sighting[]]> {
  const { page } = visit;
  for (let attempt = 1; ; attempt++) {
    try {
      const document = await admittedDocument(visit);
      const main = await visit.step(() => sight(page, document, options));
      const all: [Sighting, ...Sighting[]] = [main, ...(await visit.step(() => sightFrames(page, main, options)))];
      page.title = page.navigation.unreachable ? "" : main.title;
      page.unresponsive = false;
      page.host.person.noteLook(all);
      page.seen = {
        url: page.url,
        commits: page.navigation.commits,
        documents: all.map((sighting) => sighting.document),
        size: all.reduce((sum, { size }) => sum + size, 0),
      };
      return all;
    } catch (error) {
      if (!(error instanceof DocumentGone) || attempt === 10) throw error;
      await page.changed.until(() => page.frames.main.document?.gone === false, 100, visit.deadline);
    }
  }
}

async function* changesOf(page: Page, sightings: readonly Sighting[]): AsyncGenerator<string> {
  const listed = new Set<string>();
  for (const { document, first, changes } of sightings) {
    if (first) yield* frameLines(page, document.frame.id, { mark: "+", listed });
    else if (!listed.has(document.frame.id)) yield* batchLines(page, document, { entries: changes }, { listed });
  }
}

export function changedLines(
  visit: Visit,
  sightings: readonly Sighting[],
  limit = 2 * MAX_CHANGED_LINES,
): Promise<string[]> {
  return visit.step(() => firstLines(changesOf(visit.page, sightings), limit));
}

export function focusLines(page: Page, sightings: readonly Sighting[]): string[] {
  const focused = sightings.findLast(({ focus }) => focus && focus.role !== "iframe");
  return focused?.focus ? [mention(page, focused.document, focused.focus)] : [];
}

/** The page as last looked at. On a long one the useful part comes first. */
export async function snapshotLines(
  visit: Visit,
  options: { whole?: boolean; maxDepth?: number | undefined } = {},
): Promise<AsyncIterable<string>> {
  const { page } = visit;
  const document = await visit.mainDocument();
  const usefulFirst = page.seen.size > FITS_BYTES && !options.whole && options.maxDepth === undefined;
  const batch = await visit.ask(document, "list", null, { usefulFirst, maxDepth: options.maxDepth });
  if (batch.entries.length === 0) batch.entries.push({ remark: "(the page is empty)" });
  return batchLines(page, document, batch, { usefulFirst });
}
