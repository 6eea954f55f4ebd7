// Reading a page without changing it: Markdown, search, and waiting for text.
import { Failure } from "../core/errors.js";
import { clip, count, quote } from "../core/text.js";
import type { Pattern } from "../injected/find.js";
import type { Report } from "./action.js";
import { ifGone, type PageDocument } from "./document.js";
import { formatEntry } from "./lines.js";
import type { Target } from "./locate.js";
import type { Visit } from "./visit.js";

const MAX_MARKDOWN_CHARACTERS = 10_000_000;
const POLL_MS = 50;

async function markdownBlocks(
  visit: Visit,
  document: PageDocument,
  handle: number | null,
): Promise<{ text: string[]; partial: boolean }> {
  const { blocks, partial } = await visit.ask(document, "markdown", handle);
  const text: string[] = [];
  for (const block of blocks) {
    const inner = typeof block === "string" ? undefined : visit.page.frames.readable(block.frame);
    if (typeof block === "string") text.push(block);
    else if (inner?.stalled) text.push("(a frame that does not answer)");
    else if (inner) text.push(...((await markdownBlocks(visit, inner, null).catch(ifGone))?.text ?? []));
  }
  return { text, partial };
}

export async function readMarkdown(
  visit: Visit,
  target: Target | undefined,
): Promise<{ lines: string[]; text: string }> {
  const { text, partial } = await markdownBlocks(
    visit,
    target?.document ?? (await visit.mainDocument()),
    target?.handle ?? null,
  );
  const markdown = text.join("\n\n") || "(no text)";
  const lines = [
    ...(partial ? ['note: the main content only; target "body" reads all of the page'] : []),
    ...(markdown.length > MAX_MARKDOWN_CHARACTERS
      ? [`note: cut at ${MAX_MARKDOWN_CHARACTERS} characters; pass a target to read a later part`]
      : []),
  ];
  return { lines, text: markdown.slice(0, MAX_MARKDOWN_CHARACTERS) };
}

export async function find(visit: Visit, pattern: Pattern, limit = 20): Promise<Report> {
  const { page } = visit;
  const body: string[] = [];
  let [total, shown] = [0, 0];
  for (const document of page.seen.documents.filter(({ stalled }) => !stalled)) {
    const found = await visit.ask(document, "find", pattern, limit - shown).catch(ifGone);
    total += found?.total ?? 0;
    shown += found?.shown ?? 0;
    for (const line of found?.lines ?? []) body.push(formatEntry(page, document, line));
  }
  const asked = quote(clip("text" in pattern ? pattern.text : pattern.regex, 100));
  if (total === 0)
    return {
      lines: [`no match for ${asked}; hidden text is not searched, and some content loads only on browser_scroll`],
    };
  const rest = total > shown ? `, the first ${shown} shown; raise browser_find's maxResults for the rest` : "";
  return { lines: [`${count(total, "result")} for ${asked}${rest}`], body };
}

async function isShown(visit: Visit, text: string): Promise<boolean | undefined> {
  const main = await visit.mainDocument();
  const frames = visit.page.frames
    .documents()
    .filter((document) => document !== main && !visit.page.frames.barOn(document.frame));
  const inFrames = frames.map((document) => document.unlessStalled(() => visit.ask(document, "showText", text, false)));
  const [inMain, ...others] = await visit.step(() =>
    Promise.all([visit.ask(main, "showText", text, false).catch(ifGone), ...inFrames]),
  );
  // A document that is still arriving proves nothing absent.
  const arriving = inMain === undefined || !visit.page.navigation.milestones.has("DOMContentLoaded");
  return inMain || others.includes(true) || (arriving ? undefined : false);
}

export async function waitForText(visit: Visit, text: string, wanted: boolean, limitMs: number): Promise<void> {
  const goal = `${quote(clip(text, 100))} to ${wanted ? "appear" : "go"}`;
  const end = performance.now() + limitMs;
  visit.waitingFor = goal;
  for (;;) {
    const start = performance.now();
    if ((await isShown(visit, text)) === wanted) return;
    if (start > end)
      throw new Failure(
        "timeout",
        `waited ${limitMs / 1000} s for ${goal}. See what the page shows with browser_snapshot, or wait again.`,
      );
    // On a long page a look takes long, and the page needs time of its own.
    await visit.deadline.sleep(Math.max(POLL_MS, 2 * (performance.now() - start)));
  }
}
