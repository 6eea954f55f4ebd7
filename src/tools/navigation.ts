import * as z from "zod";
import { clip, quote } from "../core/text.js";
import { act, catchUp } from "../page/action.js";
import { goBack, navigate } from "../page/navigate.js";
import { find, waitForText } from "../page/read.js";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Tool } from "./define.js";

const TEXT_WAIT_SECONDS = 30;

export const navigationTools: Tool[] = [
  defineTool({
    name: "browser_navigate",
    description: "Open a URL in your current tab, or your first one, and return the page's snapshot.",
    effect: "navigate",
    input: z.object({
      url: z.string().trim().min(1),
      find: z.string().trim().min(1).optional().describe("Return only the matches for this text, as browser_find does"),
    }),
    cli: { aliases: ["open"] },
    intent: ({ url }) => ({ need: "departure", url: normalizeUrl(url) }),
    run: ({ url, find: text }, { visit }) =>
      act(visit, (action) => {
        if (text !== undefined) action.digest = () => find(visit, { text });
        return navigate(action, normalizeUrl(url));
      }),
  }),
  defineTool({
    name: "browser_navigate_back",
    description: "Go back one page, and return its snapshot.",
    effect: "navigate",
    input: z.object({}),
    cli: { aliases: ["back"] },
    intent: () => ({ need: "departure" }),
    run: (_, { visit }) => act(visit, goBack),
  }),
  defineTool({
    name: "browser_wait_for",
    description:
      "Wait for text to appear or go, for some time, or for the result of a pending call. Actions already wait for their own effects.",
    effect: "read",
    input: z
      .object({
        time: z
          .number()
          .min(0)
          .max(600)
          .optional()
          .describe(`Seconds. With a text, the longest wait (default ${TEXT_WAIT_SECONDS})`),
        text: z.string().trim().min(1).optional(),
        textGone: z.string().trim().min(1).optional(),
        id: z.string().trim().min(1).optional().describe("A pending call, such as r7"),
        cancel: z.boolean().optional().describe("Withdraw that call"),
      })
      .refine(
        ({ time, text, textGone, id }) => (time ?? text ?? textGone ?? id) !== undefined,
        "pass time, text, textGone or id",
      ),
    cli: { aliases: ["wait"], positionals: ["id"] },
    intent: ({ time = 0, id, cancel = false }) => ({
      need: "page",
      extraMs: time * 1000,
      request: id === undefined ? undefined : { id, cancel },
    }),
    async run({ time, text, textGone }, { visit }) {
      const limitMs = (time || TEXT_WAIT_SECONDS) * 1000;
      const lines: string[] = [];
      if (textGone !== undefined) {
        await waitForText(visit, textGone, false, limitMs);
        lines.push(`${quote(clip(textGone, 100))} is not on the page`);
      }
      if (text !== undefined) {
        await waitForText(visit, text, true, limitMs);
        lines.push(`${quote(clip(text, 100))} is on the page`);
      }
      if (lines.length === 0) {
        visit.waitingFor = `${time} s to pass`;
        await visit.deadline.sleep((time ?? 0) * 1000);
        lines.push(`waited ${time} s`);
      }
      await catchUp(visit, {});
      return { lines };
    },
  }),
];
