import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../paths.js";

const DOCUMENT = join(ROOT, "docs", "performance.md");
const [START, END] = ["<!-- bench:start -->", "<!-- bench:end -->"];

/** Replaces what stands between the markers. */
export function writeResults(markdown: string): void {
  const text = readFileSync(DOCUMENT, "utf8");
  const [start, end] = [text.indexOf(START), text.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`${DOCUMENT} needs the lines ${START} and ${END}`);
  writeFileSync(DOCUMENT, `${text.slice(0, start)}${START}\n\n${markdown}\n\n${text.slice(end)}`);
}
