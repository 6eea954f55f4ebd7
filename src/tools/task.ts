import * as z from "zod";
import { clip } from "../core/text.js";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Tool } from "./define.js";
import { Misuse } from "./parse.js";
import { resumeRun, saveRun } from "./saved-runs.js";

const word = z.string().trim().min(1);

function needed<T>(value: T | undefined, name: string, action: string): T {
  if (value === undefined) throw new Misuse(`browser_task ${action} needs ${name}. Nothing was done.`);
  return value;
}

export const taskTools: Tool[] = [
  defineTool({
    name: "browser_task",
    description:
      "start names your task. status gives your page, profile, tab limit, sign-in state and checkpoints. returned notes a search's URLs; cite marks one that you have read. end releases your tabs. save keeps a long job under a name, with its tabs, for any agent to resume.",
    effect: ({ action }) => (action === "status" ? "read" : "manage"),
    input: z.object({
      action: z.enum(["start", "status", "cite", "returned", "end", "save", "resume"]),
      title: word.optional(),
      batch: word.optional(),
      url: word.optional(),
      urls: z.array(word).max(1000).optional(),
      outcome: word.optional(),
      name: word.optional(),
      goal: word.optional(),
      done: z.array(word).max(200).optional(),
      next: z.array(word).max(200).optional(),
    }),
    intent: ({ action }) => ({ need: action === "resume" ? "steps" : "nothing" }),
    async run({ action, title, batch, url, urls, outcome, tab, name, goal, done, next }, context) {
      const { tabs } = context;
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
        case "save":
          return saveRun(needed(name, "name", action), { goal, done, next }, context);
        case "resume":
          return resumeRun(needed(name, "name", action), context);
        case "end":
          return { lines: await tabs.endTask({ outcome }) };
      }
    },
  }),
];
