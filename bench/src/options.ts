import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { ROWS } from "./rows/index.js";
import type { Row } from "./rows/row.js";
import { SUBJECT, TOOLS } from "./tools/index.js";
import { checkoutAt } from "./tools/tabwarden.js";
import type { Tool } from "./tools/tool.js";

export interface Options {
  rows: readonly Row[];
  tools: readonly Tool[];
  parts: readonly Part[];
  save?: string;
  from?: string;
  runs?: number;
  json?: boolean;
  write?: boolean;
}

/** The rows that have no peers. */
const PARTS = ["cli", "crowd", "scaling", "input", "watched", "extension"] as const;
export type Part = (typeof PARTS)[number];

/** npm runs a script in the package's folder, wherever it was called from. */
const pathOf = (given: string): string => resolve(process.env.INIT_CWD ?? "", given);

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

function someOf(flags: string, all: readonly { id: string }[]): Option {
  const ids = all.map(({ id }) => id);
  return new Option(flags, `some of ${ids.join(",")}`).argParser((list) => {
    const wanted = list.split(",");
    if (wanted.some((id) => !ids.includes(id))) throw new InvalidArgumentError(`Choose from ${ids.join(",")}.`);
    return all.filter(({ id }) => wanted.includes(id));
  });
}

export function parseOptions(): Options {
  const command = new Command("npm run bench --")
    .description("Time tabwarden beside its peers, on one Chromium.")
    .option("--runs <n>", "timed trials of each row (default: the row's own number)", count)
    .addOption(someOf("--only <rows>", [...ROWS, ...PARTS.map((id) => ({ id }))]))
    .addOption(someOf("--tools <tools>", TOOLS))
    .option("--against <dir>", "also time another built checkout of tabwarden", pathOf)
    .option("--json", "print the results, with every time taken, as JSON")
    .option("--save <file>", "also store them in a file", pathOf)
    .addOption(
      new Option("--from <file>", "measure nothing, and report the results that --save stored")
        .argParser(pathOf)
        .conflicts(["runs", "only", "tools", "against"]),
    )
    .addOption(
      new Option("--write", "refresh the tables and the chart in docs/performance.md").conflicts([
        "only",
        "tools",
        "against",
      ]),
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse();
  const {
    only,
    against,
    tools: named,
    ...rest
  } = command.opts<Partial<Options> & { only?: { id: string }[]; against?: string }>();
  const isWanted = (wanted: string): boolean => only?.some(({ id }) => id === wanted) ?? true;
  const rows = ROWS.filter(({ id }) => isWanted(id));
  const tools = named ?? (rows.length > 0 ? TOOLS : [SUBJECT]);
  return {
    ...rest,
    rows,
    parts: PARTS.filter(isWanted),
    tools: against ? [...tools, checkoutAt(against)] : tools,
  };
}
