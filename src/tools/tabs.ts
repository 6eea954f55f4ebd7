import * as z from "zod";
import { ignore } from "../core/deadline.js";
import { quote } from "../core/text.js";
import { act, catchUp } from "../page/action.js";
import { navigate } from "../page/navigate.js";
import { snapshotLines } from "../page/observe.js";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Need, type Tool, type ToolContext, type ToolReport } from "./define.js";
import { Misuse } from "./parse.js";

const word = z.string().trim().min(1).optional();

const input = z
  .object({
    action: z.enum([
      "list",
      "new",
      "select",
      "close",
      "release",
      "handoff",
      "checkpoint",
      "pin",
      "unpin",
      "borrow",
      "return",
    ]),
    index: z.int().min(0).optional().describe("Place among your tabs, from 0; prefer tab"),
    url: word.describe("For new"),
    profile: word.describe("For new: another set of logins"),
    priority: z.number().optional().describe("For new: higher is served first"),
    after: word.describe("For new: a request (r7) that must end first"),
    to: word.describe("For handoff: an agent"),
    in_place: z.boolean().optional().describe("For borrow: leave it in the owner's window"),
    note: word.describe("Findings, for the checkpoint"),
    outcome: word.describe("How the tab's work ended"),
    next: word.describe("The next safe action"),
  })
  .refine(({ action, to }) => action !== "handoff" || to !== undefined, "handoff needs to, an agent's name");

const NEEDS: Partial<Record<z.output<typeof input>["action"], Need>> = {
  new: "new tab",
  select: "records",
  borrow: "steps",
};

async function borrow({ tabs, step }: ToolContext, tab: string | undefined, inPlace: boolean): Promise<ToolReport> {
  if (!tab) throw new Misuse("browser_tabs borrow needs tab, an id from browser_tabs list. Nothing was done.");
  const { id, line } = await tabs.borrow(tab, inPlace);
  // The tab is borrowed whether or not its page can be shown.
  const shown = await step("browser_tabs", { action: "select", tab: id }).catch(ignore);
  return { lines: [line], body: shown?.report.body ?? [] };
}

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
      "Manage your tabs. They are limited and shared: release one when done with it. handoff passes one to another agent, checkpoint saves your findings, pin keeps one from reuse. list shows the owner's tabs too; borrow asks for one, and return gives it back.",
    effect: ({ action, url }) => (action === "list" ? "read" : action === "new" && url ? "navigate" : "manage"),
    input,
    cli: { positionals: ["action", "url"] },
    intent: ({ action, url, index, profile, priority, after }) => ({
      need: NEEDS[action] ?? "nothing",
      takesUp: action === "select",
      tabIndex: index,
      profile,
      priority,
      after: after?.toLowerCase(),
      url: action === "new" && url !== undefined ? normalizeUrl(url) : undefined,
    }),
    async run({ action, url, tab, index, to = "", in_place = false, note, outcome, next }, context) {
      const { tabs } = context;
      if (action === "list") return { lines: tabs.list(), body: await tabs.candidates() };
      if (action === "borrow") return borrow(context, tab, in_place);
      if (action === "return") return { lines: await tabs.return(tab, index) };
      if (action === "select") return select(context);
      if (action === "new")
        return url
          ? act(context.visit, (opening) => navigate(opening, normalizeUrl(url)))
          : { lines: ["opened a new tab; it is your current one"] };
      const id = tabs.identify(tab, index);
      const notes = { note, outcome, next };
      const returned = (action === "close" || action === "release") && (await tabs.returnInstead(id, notes));
      if (returned) return { lines: returned };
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
    run: async (_, { tabs }) => ({ lines: await tabs.endTask({ discard: true }) }),
  }),
];
