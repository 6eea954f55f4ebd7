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
  crowd: boolean;
  input: boolean;
  watched: boolean;
  extension: boolean;
  runs?: number;
  json?: boolean;
  write?: boolean;
}

const [CROWD, INPUT, WATCHED, EXTENSION] = [{ id: "crowd" }, { id: "input" }, { id: "watched" }, { id: "extension" }];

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
    .addOption(someOf("--only <rows>", [...ROWS, CROWD, INPUT, WATCHED, EXTENSION]))
    .addOption(someOf("--tools <tools>", TOOLS))
    .option("--against <dir>", "also time another built checkout of tabwarden")
    .option("--json", "print the results, with every time taken, as JSON")
    .addOption(
      new Option("--write", "refresh the tables in docs/performance.md").conflicts(["only", "tools", "against"]),
    )
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse();
  const {
    only,
    against,
    tools: named,
    ...rest
  } = command.opts<Partial<Options> & { only?: object[]; against?: string }>();
  const isWanted = (part: object): boolean => only?.includes(part) ?? true;
  const rows = ROWS.filter(isWanted);
  // The other rows have no peers.
  const tools = named ?? (rows.length > 0 ? TOOLS : [SUBJECT]);
  return {
    ...rest,
    rows,
    crowd: isWanted(CROWD),
    input: isWanted(INPUT),
    watched: isWanted(WATCHED),
    extension: isWanted(EXTENSION),
    tools: against ? [...tools, checkoutAt(resolve(against))] : tools,
  };
}
