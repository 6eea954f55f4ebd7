// Work in a tab that is leased only for as long as the work takes.
import * as z from "zod";
import { ignore } from "../core/deadline.js";
import { defineTool, type ToolContext } from "./define.js";

const takeTab = defineTool({
  name: "browser_tabs",
  description: "Takes a tab without making it the current one.",
  effect: "manage",
  input: z.object({ url: z.string(), fresh: z.boolean() }),
  intent: ({ url, fresh }) => ({ need: "new tab", passing: true, site: url, fresh }),
  run: async () => ({ lines: [] }),
});

/**
 * Waits for a blank tab, a pooled one that was on the site of `url` if there is one, and gives it up after the work:
 * to the pool, or closed if the work left it protected.
 */
export async function inSpareTab<T>(
  context: ToolContext,
  url: string,
  work: (tab: string) => Promise<T>,
  fresh = false,
): Promise<T> {
  const { tab = "" } = await context.step(takeTab, { url, fresh });
  let outcome: string | undefined;
  try {
    const result = await work(tab);
    outcome = "done";
    return result;
  } finally {
    await context.tabs.giveUp(tab, { outcome }).catch(ignore);
  }
}
