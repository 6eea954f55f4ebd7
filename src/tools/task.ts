import * as z from "zod";
import { clip } from "../core/text.js";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Tool } from "./define.js";
import { Misuse } from "./parse.js";

const word = z.string().trim().min(1);

function needed<T>(value: T | undefined, name: string, action: string): T {
  if (value === undefined) throw new Misuse(`browser_task ${action} needs ${name}. Nothing was done.`);
  return value;
}

export const taskTools: Tool[] = [
  defineTool({
    name: "browser_task",
    description:
      "start names your task. status gives your page, profile, tab limit, sign-in state and checkpoints. returned notes a search's URLs; cite marks one that you have read. end releases your tabs.",
    effect: ({ action }) => (action === "status" ? "read" : "manage"),
    input: z.object({
      action: z.enum(["start", "status", "cite", "returned", "end"]),
      title: word.optional(),
      batch: word.optional(),
      url: word.optional(),
      urls: z.array(word).max(1000).optional(),
      outcome: word.optional(),
    }),
    intent: () => ({ need: "nothing" }),
    async run({ action, title, batch, url, urls, outcome, tab }, { tabs }) {
      switch (action) {
        case "start":
          return { lines: [tabs.startTask(needed(title, "title", action), batch), ...(await tabs.preflight(tab))] };
        case "status":
          return { lines: await tabs.preflight(tab) };
        case "cite": {
          const cited = normalizeUrl(needed(url, "url", action));
          tabs.cite(cited);
          return { lines: [`cited ${clip(cited, 300)}`] };
        }
        case "returned":
          return { lines: [tabs.returned(needed(urls, "urls", action).map(normalizeUrl))] };
        case "end":
          return { lines: [`task ended; ${await tabs.endTask({ outcome })}`] };
      }
    },
  }),
];
