import * as z from "zod";
import { messageOf } from "../core/errors.js";
import type { Pattern } from "../injected/find.js";
import { failureLines } from "../page/evidence.js";
import { batchLines } from "../page/lines.js";
import { locate } from "../page/locate.js";
import { snapshotLines } from "../page/observe.js";
import { find, readMarkdown } from "../page/read.js";
import { cursor, defineTool, filename, optionalTarget, type Tool, textBody } from "./define.js";
import { Misuse } from "./parse.js";

import { readMany } from "./read-many.js";

const MAX_URLS = 50;

/** A regular expression, bare or as `/source/flags`. */
export function parseRegex(given: string): RegExp {
  const [, source = given, flags = ""] = /^\/(.+)\/([dgimsuy]*)$/s.exec(given) ?? [];
  try {
    return new RegExp(source, flags.replace(/[gy]/g, ""));
  } catch (error) {
    throw new Misuse(`${messageOf(error)}. Nothing was done. Escape its special characters.`);
  }
}

function patternOf(text: string | undefined, regex: string | undefined): Pattern {
  if (text !== undefined) return { text };
  const { source, flags } = parseRegex(regex ?? "");
  return { regex: source, flags };
}

export const readingTools: Tool[] = [
  defineTool({
    name: "browser_snapshot",
    description:
      "List the page's roles, names, states and refs. A long page starts with any dialog, what is in view and an outline.",
    effect: "read",
    input: z.object({
      target: optionalTarget.describe("Only this element, or this heading's section"),
      depth: z.int().min(1).optional(),
      filename,
      cursor,
    }),
    cli: { positionals: ["target"] },
    intent: (input) => ({
      need: "fresh page",
      reviews: true,
      passive: true,
      targets: [input.target],
      writes: input.filename,
      cursor: input.cursor,
    }),
    async run({ target, depth: maxDepth, filename: saveAs }, { visit }) {
      const lines = failureLines(visit.page);
      if (target === undefined)
        return { lines, saveAs, body: await snapshotLines(visit, { whole: saveAs !== undefined, maxDepth }) };
      const { document, handle } = await locate(visit, target, "read");
      return {
        lines,
        saveAs,
        body: batchLines(visit.page, document, await visit.ask(document, "list", handle, { maxDepth })),
      };
    },
  }),
  defineTool({
    name: "browser_find",
    description:
      "Search the whole page for text (any case) or a regex. Gives each match with its row, heading and refs; cheaper than a snapshot.",
    effect: "read",
    input: z
      .object({
        text: z.string().trim().min(1).optional(),
        regex: z.string().min(1).optional(),
        maxResults: z.int().min(1).max(1000).optional(),
        filename,
      })
      .refine(({ text, regex }) => (text === undefined) !== (regex === undefined), "pass either text or regex"),
    cli: { positionals: ["text"] },
    intent: (input) => ({ need: "fresh page", reviews: true, passive: true, writes: input.filename }),
    run: async ({ text, regex, maxResults, filename: saveAs }, { visit }) => ({
      ...(await find(visit, patternOf(text, regex), maxResults)),
      saveAs,
    }),
  }),
  defineTool({
    name: "browser_read",
    description: "Read the page's main content as Markdown, with tables and link addresses.",
    effect: "read",
    input: z.object({
      target: optionalTarget.describe("Only this element, or this heading's section"),
      cursor,
      filename,
      urls: z
        .array(z.string().trim().min(1))
        .min(1)
        .max(MAX_URLS)
        .optional()
        .describe("Read these instead, in parallel, in spare tabs"),
    }),
    cli: { positionals: ["target"] },
    intent: ({ target, filename, cursor, urls }) => ({
      need: urls ? "steps" : "page",
      reviews: true,
      passive: true,
      targets: [target],
      writes: filename,
      cursor,
    }),
    async run({ target, filename: saveAs, urls }, context) {
      if (urls) return readMany(context, urls, { target, saveAs });
      const { visit } = context;
      const { lines, text } = await readMarkdown(
        visit,
        target === undefined ? undefined : await locate(visit, target, "read"),
      );
      return { lines: [...failureLines(visit.page), ...lines], body: textBody(text, saveAs), saveAs };
    },
  }),
];
