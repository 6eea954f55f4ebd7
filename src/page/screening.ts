// Keeping secrets out of searches and pictures. They are looked for here, in texts that a document hands over, so
// that no document is sent a secret which it does not already have.
import { ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { type Span, squash } from "../core/text.js";
import type { Findings } from "../injected/screening.js";
import { ifGone, type Method, type PageDocument } from "./document.js";
import type { Page } from "./page.js";
import type { Visit } from "./visit.js";

const MAX_TAKES = 3;

/** The engine's methods that match an agent's words against the page's. */
const SEARCHES: ReadonlySet<Method> = new Set(["find", "showText", "search", "searchLabel", "suggest"]);

export interface Finder {
  spans(text: string): Span[];
}

/** Returns what it found, as the texts spell it. */
async function findIn(
  texts: readonly string[],
  finder: Finder,
  tell: (found: Findings) => Promise<void>,
): Promise<string[]> {
  const findings: Findings = [];
  for (const [index, text] of texts.entries()) {
    const spans = finder.spans(text);
    if (spans.length > 0) findings.push([index, spans]);
  }
  if (findings.length > 0) await tell(findings);
  return findings.flatMap(([index, spans]) => spans.map((span) => texts[index]?.slice(...span) ?? ""));
}

function hideIn({ host }: Page, document: PageDocument, texts: readonly string[]): Promise<string[]> {
  return findIn(texts, host.redactor, (found) => document.ask("hide", found));
}

function testsAttributes(method: Method, sought: unknown): boolean {
  return method === "search" && String(sought).includes("[");
}

export function needsScreening({ host: { redactor } }: Page, method: Method, sought: unknown): boolean {
  if (!SEARCHES.has(method) || redactor.edition === 0) return false;
  // A target is matched only whole, so it tells nothing of a secret that it does not hold itself.
  return method !== "search" || testsAttributes(method, sought) || redactor.spans(squash(String(sought))).length > 0;
}

/** Must come just before a search, or its matches would tell of a secret letter by letter. */
export async function screen(page: Page, document: PageDocument, method: Method, sought: unknown): Promise<void> {
  const { redactor } = page.host;
  const { edition } = redactor;
  const again = document.screened?.redactor !== redactor || document.screened.edition !== edition;
  // If this is cut short, the next one must start over.
  document.screened = undefined;
  const attributes = testsAttributes(method, sought);
  await hideIn(
    page,
    document,
    await document.ask("textsToScreen", { again, attributes, afresh: method === "showText" }),
  );
  document.screened = { redactor, edition };
}

/** Asks each of the tab's documents. One that does not answer could be showing anything. */
export async function inEach<T>(visit: Visit, ask: (document: PageDocument) => Promise<T>): Promise<T[]> {
  visit.deadline.throwIfAborted();
  const answers = visit.page.frames.documents().map(async (document) => {
    const inner = document.session !== visit.page.session;
    const answer = await (inner ? document.unlessStalled(() => ask(document), 5000) : ask(document).catch(ifGone));
    if (document.stalled)
      throw new Failure(
        "unresponsive",
        "a frame does not answer, so it could not be checked for secrets. Nothing was saved. Try again, or use browser_snapshot.",
      );
    return answer === undefined ? [] : [answer];
  });
  return (await visit.step(() => Promise.all(answers))).flat();
}

async function secretsDrawn(visit: Visit, also?: Finder): Promise<string[]> {
  const drawnIn = async (document: PageDocument): Promise<string[]> => {
    const texts = await visit.ask(document, "drawnTexts");
    const secrets = await hideIn(visit.page, document, texts);
    const others = also ? await findIn(texts, also, (found) => visit.ask(document, "hideInPicture", found)) : [];
    return [...secrets, ...others];
  };
  return (await inEach(visit, drawnIn)).flat();
}

/** Whether the tab draws a secret or a password legibly. */
export async function showsSecret(visit: Visit): Promise<boolean> {
  if (visit.page.host.redactor.edition === 0) return false;
  await secretsDrawn(visit);
  return (await inEach(visit, (document) => document.ask("countSecretsShown"))).some(Boolean);
}

async function coverIn(document: PageDocument): Promise<number> {
  const covered = await document.ask("cover");
  // A cross-site frame is pictured as it was last drawn.
  if (covered > 0) for (let frames = 0; frames < 2; frames++) await document.ask("nextFrame");
  return covered;
}

/** Takes a picture with every secret blacked out, and what `also` finds, and says how many places were. */
export async function withCovers<T>(
  visit: Visit,
  take: () => Promise<T>,
  also?: Finder,
): Promise<{ picture: T; covered: number }> {
  const { page } = visit;
  if (page.host.redactor.edition === 0 && !also) return { picture: await take(), covered: 0 };
  try {
    for (let takes = 0; takes < MAX_TAKES; takes++) {
      const documents = page.frames.documents();
      const before = await secretsDrawn(visit, also);
      const counts = await inEach(visit, coverIn);
      if (counts.includes(-1)) break;
      const picture = await take();
      const after = await secretsDrawn(visit, also);
      const isSameScene = after.length === 0 || page.frames.documents().every((one) => documents.includes(one));
      if (isSameScene && after.length <= before.length && after.every((secret) => before.includes(secret)))
        return { picture, covered: counts.reduce((sum, one) => sum + one, 0) };
    }
  } finally {
    for (const document of page.frames.documents()) document.ask("uncover").catch(ignore);
  }
  throw new Failure(
    "policy",
    "the page shows a secret that could not be blacked out. No picture was kept. Use browser_snapshot.",
  );
}
