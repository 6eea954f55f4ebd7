// From what an agent calls an element to the element, in whichever frame it is.

import type { ControlFacts } from "../core/activation.js";
import { type ErrorCode, Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Held, Line, Point, Purpose, Rank } from "../injected/protocol.js";
import { keepOutOfChallenge } from "./challenge.js";
import { EngineRefusal, ifGone, type PageDocument } from "./document.js";
import { byLabel, type Hits } from "./labels.js";
import { batchLines, firstLines, formatEntry, mention } from "./lines.js";
import type { Visit } from "./visit.js";

export interface Target {
  document: PageDocument;
  handle: number;
  line: Line;
  /** `button "Save" [ref=e14]` */
  mention: string;
  /** The viewport point that the agent gave in place of an element. */
  point?: Point;
  /** What a key would set off in it, where that was asked for with the focus. */
  control?: ControlFacts | undefined;
  /** It was found by the label of several controls, of which it may be the first. */
  group?: boolean;
}

/** How long an obstacle that may pass by itself, such as a spinner's overlay, is waited out. */
const PATIENCE_MS = 1200;
const RETRY_MS = 50;
const MAX_CANDIDATES = 10;

const NEXT_STEP: Partial<Record<ErrorCode, string>> = {
  stale_ref: "Use a ref from a new browser_snapshot or browser_find",
  not_actionable: "Deal with that first, or choose another target",
};

/** `e14`, also as agents copy it from a snapshot: `ref=e14`, `[ref=e14]`, `@e14`. */
export function parseRef(target: string): number | undefined {
  const digits = /^\s*\[?(?:ref=|@)?e(\d{1,15})\]?\s*$/.exec(target)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function parsePoint(target: string): Point | undefined {
  const [, x, y] = /^\s*@\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*$/.exec(target) ?? [];
  return Number.isFinite(Number(x) + Number(y)) ? { x: Number(x), y: Number(y) } : undefined;
}

export function toTarget(visit: Visit, document: PageDocument, { handle, line }: Held): Target {
  return { document, handle, line, mention: mention(visit.page, document, line) };
}

/** Runs a step, and turns the engine's refusal into a failure that says what could not be done. */
export async function attempt<T>(visit: Visit, what: string, step: (lastTry: boolean) => Promise<T>): Promise<T> {
  const end = performance.now() + PATIENCE_MS;
  for (;;) {
    const lastTry = performance.now() >= end;
    try {
      return await step(lastTry);
    } catch (error) {
      if (!(error instanceof EngineRefusal)) throw error;
      const { code, message, entries, transient } = error.refused;
      if (transient && !lastTry) {
        await visit.deadline.sleep(RETRY_MS);
        continue;
      }
      const details = await visit.step(() => firstLines(batchLines(visit.page, error.document, { entries }), 25));
      const next = NEXT_STEP[code] ?? "Correct the call and try again";
      throw new Failure(
        code,
        `${what}: ${message}. That was not done. ${next}${details.length > 0 ? "; see these:" : "."}`,
        details,
      );
    }
  }
}

async function suggestions(visit: Visit, name: string): Promise<string[]> {
  const { page } = visit;
  const found = page.seen.documents.map(async (document) => {
    const lines = await visit.ask(document, "suggest", name).catch(ifGone);
    return (lines ?? []).map((line) => formatEntry(page, document, line));
  });
  return (await Promise.all(found)).flat().slice(0, MAX_CANDIDATES);
}

async function byRef(visit: Visit, ref: number): Promise<Target> {
  const entry = visit.page.refs.get(ref);
  if (entry && !entry.document.gone) {
    const bar = visit.page.frames.barOn(entry.document.frame);
    if (bar) throw new Failure("policy", `e${ref} is in a blocked frame: ${bar}. That was not done.`);
    return toTarget(
      visit,
      entry.document,
      await attempt(visit, `e${ref} is stale`, () => visit.ask(entry.document, "byId", entry.id)),
    );
  }
  const candidates = entry?.name ? await suggestions(visit, entry.name) : [];
  const was = entry ? `was ${entry.role}${entry.name ? ` ${quote(entry.name)}` : ""} in` : "belongs to";
  const next = `${NEXT_STEP.stale_ref}${candidates.length > 0 ? "; see these:" : "."}`;
  throw new Failure(
    "stale_ref",
    `e${ref} ${was} a page that has since been left. That was not done. ${next}`,
    candidates,
  );
}

/** Follows an iframe down to the element that it stands for. */
async function descend(
  visit: Visit,
  outer: Target,
  inner: (child: PageDocument, frameId: string) => Promise<Target | undefined>,
): Promise<Target> {
  const frameId = outer.line.frame;
  const child = frameId === undefined ? undefined : visit.page.frames.readable(frameId);
  return (child && frameId && !child.stalled && (await inner(child, frameId))) || outer;
}

export async function byPoint(visit: Visit, document: PageDocument, point: Point): Promise<Target> {
  const here = toTarget(visit, document, await visit.ask(document, "byPoint", point));
  return descend(visit, here, async (child, frameId) =>
    byPoint(visit, child, await visit.ask(document, "intoFrame", frameId, point)),
  );
}

/** The element with the keyboard's focus. */
export async function focused(visit: Visit, document: PageDocument, withFacts = false): Promise<Target | undefined> {
  const held = await visit.ask(document, "byFocus", withFacts);
  if (!held) return undefined;
  const here = { ...toTarget(visit, document, held), control: held.control };
  return descend(visit, here, (child) => focused(visit, child, withFacts));
}

/** Whether a field was found beyond doubt, so that the page's labels need not be surveyed. */
function isSure(target: string, rank: Rank | undefined, { total, found }: Hits): boolean {
  if (rank === 4) return /[^\p{L}\s]/u.test(target);
  return total === 1 && (rank === 0 || (rank === 1 && found[0]?.held.line.role === "textbox"));
}

async function byName(visit: Visit, target: string, purpose: Purpose): Promise<Target> {
  const { page } = visit;
  // Every frame has one of these, and the page's own is meant.
  const mainOnly = /^(html|body|:root)$/.test(target);
  const searches = page.seen.documents
    .filter(({ stalled, frame }) => !stalled && !(mainOnly && frame.parent))
    .map(async (document) => ({
      document,
      matches: await visit.ask(document, "search", target, purpose).catch(ifGone),
    }));
  const hits = (await Promise.all(searches)).flatMap(({ document, matches }) =>
    matches?.total ? [{ document, ...matches }] : [],
  );
  const best = hits.filter(({ rank }) => hits.every((other) => rank <= other.rank));
  const direct: Hits = {
    total: best.reduce((sum, hit) => sum + hit.total, 0),
    found: best.flatMap(({ document, found: held }) => held.map((one) => ({ document, held: one }))),
  };
  const labelled =
    purpose === "fill" && !isSure(target, best[0]?.rank, direct) ? await byLabel(visit, target) : undefined;
  const { total, found: all } = labelled?.total ? labelled : direct;
  const found = all.slice(0, MAX_CANDIDATES);
  const [only] = found;
  if (only && total === 1) return { ...toTarget(visit, only.document, only.held), group: only.held.group };
  const asked = quote(clip(target, 120));
  if (total > 1) {
    const lines = found.map(({ document, held }) => formatEntry(page, document, held.line));
    const rest = total > lines.length ? [`… and ${total - lines.length} more; browser_find narrows them down`] : [];
    throw new Failure("ambiguous", `${asked} matches ${total} elements. That was not done. Pass one of these refs:`, [
      ...lines,
      ...rest,
    ]);
  }
  const nearFields = (labelled?.near ?? []).map(({ document, held }) => formatEntry(page, document, held.line));
  const near = nearFields.length > 0 ? nearFields.slice(0, MAX_CANDIDATES) : await suggestions(visit, target);
  const next = near.length > 0 ? "The nearest are:" : "Look for it with browser_find or browser_snapshot.";
  throw new Failure(
    "not_found",
    `no element has the name, text or CSS selector ${asked}. That was not done. ${next}`,
    near,
  );
}

async function find(visit: Visit, target: string, purpose: Purpose): Promise<Target> {
  const ref = parseRef(target);
  if (ref !== undefined) return byRef(visit, ref);
  const point = parsePoint(target);
  if (!point) return byName(visit, target, purpose);
  const main = await visit.mainDocument();
  return { ...(await attempt(visit, `nothing is at ${target.trim()}`, () => byPoint(visit, main, point))), point };
}

export async function locate(visit: Visit, target: string, purpose: Purpose): Promise<Target> {
  const found = await find(visit, target, purpose);
  if (purpose !== "read") await keepOutOfChallenge(visit, found);
  return found;
}
