// `browser_task save` and `resume`.
import { Failure } from "../core/errors.js";
import { count, MASK, quote } from "../core/text.js";
import { runLines, type SavedRun } from "../flows/saved-runs.js";
import type { ToolContext, ToolReport } from "./define.js";
import type { Progress } from "./memory-access.js";

export function saveRun(name: string, progress: Progress, { memory }: ToolContext): ToolReport {
  const { goal, next, tabs, checkpoints } = memory.saveTask(name, progress);
  const lacks = [...(goal ? [] : ["goal"]), ...(next.length > 0 ? [] : ["next"])];
  return {
    lines: [
      `saved: the run ${name}, with ${count(tabs.length, "tab")} and ${count(checkpoints.length, "checkpoint")}; browser_task resume carries it on`,
      ...(lacks.length > 0
        ? [`note: whoever resumes it will not know its ${lacks.join(" or ")}; save again with that`]
        : []),
    ],
  };
}

async function reopen({ url, profile }: SavedRun["tabs"][number], context: ToolContext): Promise<string[]> {
  try {
    const { heading = url, report } = await context.step("browser_tabs", { action: "new", url, profile });
    return [`reopened ${heading}`, ...report.lines.filter((line) => line.startsWith("failure: "))];
  } catch (error) {
    if (!(error instanceof Failure) || context.deadline.aborted) throw error;
    return [`not reopened: ${url} (${error.code}: ${error.message})`];
  }
}

export async function resumeRun(name: string, context: ToolContext): Promise<ToolReport> {
  const { memory, tabs } = context;
  const run = memory.runs.read(name);
  tabs.startTask(run.goal || name, undefined);
  const lines = [`resumed the run ${name}, which ${quote(run.agent)} saved at ${run.savedAt}`, ...runLines(run)];
  const missing = run.tabs.filter(({ url }) => !memory.openUrls().includes(url));
  const possible = missing.filter(({ url }) => !url.includes(MASK));
  // The tab that was current is last, so it gets room first and ends up current again.
  const wanted = possible.slice(Math.max(0, possible.length - memory.room()));
  for (const tab of run.tabs) {
    if (wanted.includes(tab)) lines.push(...(await reopen(tab, context)));
    else if (possible.includes(tab)) lines.push(`not reopened: ${tab.url} (the project has no free tab)`);
    else if (missing.includes(tab)) lines.push(`not reopened: ${tab.url} (its address is private, and was not kept)`);
    else lines.push(`still open: ${tab.url}`);
  }
  return { lines };
}
