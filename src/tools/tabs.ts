import * as z from "zod";
import { act, catchUp } from "../page/action.js";
import { navigate } from "../page/navigate.js";
import { snapshotLines } from "../page/observe.js";
import { normalizeUrl } from "../policy/urls.js";
import { defineTool, type Need, type Tool } from "./define.js";

const NEEDS: Record<"list" | "new" | "select" | "close", Need> = {
  list: "nothing",
  new: "new tab",
  select: "records",
  close: "nothing",
};

export const tabTools: Tool[] = [
  defineTool({
    name: "browser_tabs",
    description: "List tabs, or open, select or close one of yours. Calls on different tabs run in parallel.",
    effect: ({ action, url }) => (action === "list" ? "read" : action === "new" && url ? "navigate" : "manage"),
    input: z.object({
      action: z.enum(["list", "new", "select", "close"]),
      index: z.int().min(0).optional().describe("Place among your tabs, from 0; prefer tab"),
      url: z.string().trim().min(1).optional().describe("For new"),
      profile: z.string().trim().min(1).optional().describe("For new: another set of logins"),
    }),
    cli: { positionals: ["action", "url"] },
    intent: ({ action, url, index, profile }) => ({
      need: NEEDS[action],
      tabIndex: index,
      profile,
      url: action === "new" && url !== undefined ? normalizeUrl(url) : undefined,
    }),
    async run({ action, url, tab, index }, context) {
      const { tabs } = context;
      if (action === "list") return { lines: tabs.list() };
      if (action === "close") {
        const id = tabs.identify(tab, index);
        await tabs.close(id);
        return { lines: [`closed ${id}`, ...tabs.list()] };
      }
      const { visit } = context;
      if (action === "new")
        return url
          ? act(visit, (opening) => navigate(opening, normalizeUrl(url)))
          : { lines: ["opened a new tab; it is your current one"] };
      context.selectTab();
      const lines = ["this is now your current tab"];
      if (visit.page.dialog || visit.page.unresponsive) return { lines };
      await catchUp(visit, {});
      return { lines, body: await snapshotLines(visit) };
    },
  }),
  defineTool({
    name: "browser_close",
    description: "End your task and close your tabs. The browser and its logins stay for others.",
    effect: "manage",
    input: z.object({}),
    intent: () => ({ need: "nothing" }),
    async run(_, { tabs }) {
      const closed = await tabs.endTask();
      return { lines: [`task ended; ${closed.length > 0 ? `closed ${closed.join(", ")}` : "it had no tabs"}`] };
    },
  }),
];
