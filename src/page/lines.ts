// The engine's lines as text: with refs, escaped, and with each frame's content in its place.
import { clip, quote, tail } from "../core/text.js";
import type { Batch, Entry, Line, Mark } from "../injected/protocol.js";
import { DocumentGone, EngineRefusal, type PageDocument } from "./document.js";
import type { Page } from "./page.js";

/** `role "name" [state] [ref=e14]` */
function head(page: Page, document: PageDocument, line: Line, withStates: boolean): string {
  const ref = page.refs.refOf(document, line);
  const name = line.name ? [quote(line.name)] : [];
  const states = withStates ? (line.states ?? []).map((state) => `[${state}]`) : [];
  return [line.role, ...name, ...states, ...(ref === undefined ? [] : [`[ref=e${ref}]`])].join(" ");
}

/** How a sentence names an element. */
export function mention(page: Page, document: PageDocument, line: Line): string {
  const name = line.name ?? (line.role === "textbox" ? undefined : line.value);
  return head(page, document, { ...line, ...(name && { name: clip(name, 80) }) }, false);
}

export interface Placement {
  indent?: number;
  mark?: Mark | undefined;
}

export function formatEntry(
  page: Page,
  document: PageDocument,
  entry: Entry,
  { indent = 0, mark }: Placement = {},
): string {
  const pad = (depth: number): string => "  ".repeat(Math.min(indent + depth, 30));
  if ("remark" in entry) return pad(0) + entry.remark;
  const sign = entry.mark ?? mark;
  const value = entry.value ? `: ${tail(entry.value)}` : entry.parent ? ":" : "";
  return `${sign ? `${sign} ` : ""}${pad(entry.depth)}- ${head(page, document, entry, true)}${value}`;
}

export interface Listing extends Placement {
  /** Frames give their useful part first too. */
  usefulFirst?: boolean;
  /** Frames already listed are not listed again. */
  listed?: Set<string>;
}

/** A frame's lines. A frame that is stuck or gone costs its own lines and not the whole result. */
export async function* frameLines(page: Page, frameId: string, listing: Listing): AsyncGenerator<string> {
  const document = page.frames.readable(frameId);
  const note = (text: string): string => `${"  ".repeat(listing.indent ?? 0)}note: ${text}`;
  const bar = document ? undefined : page.frames.barOn(page.frames.get(frameId));
  if (bar) yield note(`this frame is blocked: ${bar}`);
  if (!document || listing.listed?.has(frameId)) return;
  const usefulFirst = Boolean(listing.usefulFirst) && (document.size ?? 0) > 2500;
  try {
    const batch = await document.unlessStalled(() => document.ask("list", null, { usefulFirst }));
    if (!batch) yield note("this frame does not answer");
    else yield* batchLines(page, document, batch, listing);
    listing.listed?.add(frameId);
  } catch (error) {
    if (!(error instanceof DocumentGone || error instanceof EngineRefusal)) throw error;
    yield note("this frame changed while it was being listed");
  }
}

export async function* batchLines(
  page: Page,
  document: PageDocument,
  first: Batch,
  listing: Listing = {},
): AsyncGenerator<string> {
  for (let batch = first; ; batch = await document.ask("listMore", batch.more)) {
    for (const entry of batch.entries) {
      yield formatEntry(page, document, entry, listing);
      if ("remark" in entry || !entry.frame || (entry.mark ?? "+") !== "+") continue;
      const indent = (listing.indent ?? 0) + entry.depth + 1;
      yield* frameLines(page, entry.frame, { ...listing, indent, mark: entry.mark ?? listing.mark });
    }
    if (batch.more === undefined) return;
  }
}

/** The first lines, saying so if there are more. */
export async function firstLines(lines: AsyncIterable<string> | Iterable<string>, limit: number): Promise<string[]> {
  const taken: string[] = [];
  for await (const line of lines) {
    if (taken.length === limit) return [...taken, "… and more; browser_snapshot has the rest"];
    taken.push(line);
  }
  return taken;
}
