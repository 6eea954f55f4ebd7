// `browser_read` with `urls`.
import { Failure } from "../core/errors.js";
import { clip } from "../core/text.js";
import { normalizeUrl } from "../policy/urls.js";
import type { ToolContext, ToolReport } from "./define.js";
import { inSpareTab } from "./spare-tab.js";

/** More would only fill the queue, ahead of other agents. */
const AT_ONCE = 8;

interface Options {
  target: string | undefined;
  saveAs: string | undefined;
}

async function readOne(context: ToolContext, url: string, { target, saveAs: filename }: Options): Promise<string[]> {
  return inSpareTab(context, url, async (tab) => {
    const opened = await context.step("browser_navigate", { url, tab });
    if (!opened.report.lines.includes("effect: navigated")) return [`${tab} ${clip(url, 300)}`, ...opened.report.lines];
    // With a filename the body is left unescaped; only the whole call's report is saved.
    const { heading = tab, report } = await context.step("browser_read", { tab, target, filename });
    const lines = [heading, ...report.lines];
    for await (const line of report.body ?? []) lines.push(line);
    return lines;
  });
}

export async function readMany(context: ToolContext, given: string[], options: Options): Promise<ToolReport> {
  const urls = [...new Set(given.map(normalizeUrl))];
  const pages: string[][] = [];
  const failures: Failure[] = [];
  const waiting = urls.entries();
  const worker = async (): Promise<void> => {
    for (const [index, url] of waiting) {
      pages[index] = await readOne(context, url, options).catch((error: unknown) => {
        if (!(error instanceof Failure) || context.deadline.aborted) throw error;
        failures.push(error);
        return [`failure: ${error.code} (${clip(url, 300)} was not read: ${error.message})`];
      });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, worker));
  const [first] = failures;
  if (first && failures.length === urls.length)
    throw new Failure(first.code, "none of the addresses was read.", pages.flat());
  const unread = pages.flatMap((page) =>
    page.filter((line, index) => index < 2 && line.startsWith("failure: ")),
  ).length;
  const summary = `read ${urls.length - unread} of ${urls.length} pages${unread > 0 ? "; each of the others has a failure line" : ""}`;
  return { lines: [summary], body: pages.flatMap((page) => ["", ...page]), saveAs: options.saveAs };
}
