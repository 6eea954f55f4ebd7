import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../paths.js";

const DOCUMENT = join(ROOT, "docs", "performance.md");
const CHART = "performance.svg";
const [START, END] = ["<!-- bench:start -->", "<!-- bench:end -->"];

/** Replaces what stands between the markers, and the chart. */
export function writeResults(markdown: string, chart: string): void {
  const text = readFileSync(DOCUMENT, "utf8");
  const [start, end] = [text.indexOf(START), text.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`${DOCUMENT} needs the lines ${START} and ${END}`);
  writeFileSync(join(ROOT, "docs", CHART), chart);
  const picture = `![The times of the first table, as bars](${CHART})`;
  writeFileSync(DOCUMENT, `${text.slice(0, start)}${START}\n\n${picture}\n\n${markdown}\n\n${text.slice(end)}`);
}
