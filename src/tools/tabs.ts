import * as z from "zod";
import { quote } from "../core/text.js";
import { act, catchUp } from "../page/action.js";
import { navigate } from "../page/navigate.js";
import { snapshotLines } from "../page/observe.js";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Tool, type ToolContext, type ToolReport } from "./define.js";

const word = z.string().trim().min(1).optional();

const input = z
  .object({
    action: z.enum(["list", "new", "select", "close", "release", "handoff", "checkpoint", "pin", "unpin"]),
    index: z.int().min(0).optional().describe("Place among your tabs, from 0; prefer tab"),
    url: word.describe("For new"),
    profile: word.describe("For new: another set of logins"),
    priority: z.number().optional().describe("For new: higher is served first"),
    after: word.describe("For new: a request (r7) that must end first"),
    to: word.describe("For handoff: an agent"),
    note: word.describe("Findings, for the checkpoint"),
    outcome: word.describe("How the tab's work ended"),
    next: word.describe("The next safe action"),
  })
  .refine(({ action, to }) => action !== "handoff" || to !== undefined, "handoff needs to, an agent's name");

async function select({ visit, selectTab }: ToolContext): Promise<ToolReport> {
  selectTab();
  const lines = ["this is now your current tab"];
  if (visit.page.dialog || visit.page.unresponsive) return { lines };
  await catchUp(visit, {});
  return { lines, body: await snapshotLines(visit) };
}

export const tabTools: Tool[] = [
  defineTool({
    name: "browser_tabs",
    description:
      "Manage your tabs. They are limited and shared: release one when done with it. handoff passes one to another agent, checkpoint saves your findings, pin keeps one from reuse.",
    effect: ({ action, url }) => (action === "list" ? "read" : action === "new" && url ? "navigate" : "manage"),
    input,
    cli: { positionals: ["action", "url"] },
    intent: ({ action, url, index, profile, priority, after }) => ({
      need: action === "new" ? "new tab" : action === "select" ? "records" : "nothing",
      takesUp: action === "select",
      tabIndex: index,
      profile,
      priority,
      after: after?.toLowerCase(),
      url: action === "new" && url !== undefined ? normalizeUrl(url) : undefined,
    }),
    async run({ action, url, tab, index, to = "", note, outcome, next }, context) {
      const { tabs } = context;
      if (action === "list") return { lines: tabs.list() };
      if (action === "select") return select(context);
      if (action === "new")
        return url
          ? act(context.visit, (opening) => navigate(opening, normalizeUrl(url)))
          : { lines: ["opened a new tab; it is your current one"] };
      const id = tabs.identify(tab, index);
      const notes = { note, outcome, next };
      switch (action) {
        case "close":
          await tabs.close(id, notes);
          return { lines: [`closed ${id}`, ...tabs.list()] };
        case "release":
          return { lines: [await tabs.release(id, notes)] };
        case "handoff":
          return { lines: [`handed ${id} and its checkpoint to ${quote(await tabs.handOff(id, to, notes))}`] };
        case "checkpoint":
          return { lines: await tabs.checkpoint(id, notes) };
        default:
          tabs.pin(id, action === "pin");
          return { lines: [`${action}ned ${id}`] };
      }
    },
  }),
  defineTool({
    name: "browser_close",
    description:
      "End your task and give up your tabs, with any unsaved input. The browser and its logins stay for others.",
    effect: "manage",
    input: z.object({}),
    intent: () => ({ need: "nothing" }),
    run: async (_, { tabs }) => ({ lines: [`task ended; ${await tabs.endTask({ discard: true })}`] }),
  }),
];
