// A CSV file as rows for a playbook: which column feeds which variable, and what is wrong with a row.
import { Failure } from "../core/errors.js";
import { foldName } from "../core/names.js";
import { nearest } from "../core/nearest.js";
import { clip, count, quote } from "../core/text.js";
import { type Line, readTable, type Table } from "./csv.js";
import type { Playbook } from "./playbooks.js";
import type { Step } from "./steps.js";
import { placeholdersIn, solePlaceholder, type Variables } from "./variables.js";

const MAX_ROWS = 10_000;

export interface Row extends Line {
  /** By variable. */
  values: Map<string, string>;
  fault?: string | undefined;
}

export interface Sheet extends Omit<Table, "rows"> {
  rows: Row[];
  /** The variable that each column feeds. */
  feeds: (string | undefined)[];
  notes: string[];
}

/** A header may be a variable's name, or the label of the field that it fills. */
function variablesByHeading({ vars, steps }: Playbook): Map<string, string> {
  const byLabel = steps.flatMap(({ do: kind, target = "", value }) => {
    const sole = solePlaceholder(value);
    return kind === "fill" && sole?.kind === "var" ? [[foldName(target), sole.name] as const] : [];
  });
  const byName = [...vars.keys()].map((name) => [foldName(name), name] as const);
  return new Map([...byLabel, ...byName].filter(([heading]) => heading !== ""));
}

function feedsOf(cells: readonly string[], byHeading: ReadonlyMap<string, string>): (string | undefined)[] {
  const headings = cells.map(foldName);
  return headings.map((heading) => {
    const name = byHeading.get(heading);
    // A column with the variable's own name goes before one with its field's label.
    return name && foldName(name) !== heading && headings.includes(foldName(name)) ? undefined : name;
  });
}

function headerFaults({ vars }: Playbook, given: Variables, { cells }: Line, feeds: Sheet["feeds"]): string[] {
  const unused = cells.filter((cell, index) => cell && !feeds[index]);
  const passed = new Set([...given.keys()].map(foldName));
  return [...vars].flatMap(([name, fallback]) => {
    const columns = feeds.filter((fed) => fed === name).length;
    if (columns > 1) return `${columns} columns are named ${name}`;
    if (passed.has(foldName(name))) return columns > 0 ? `${name} is both a column and a --var` : [];
    if (columns > 0) return [];
    const [near] = nearest(foldName(name), unused, { spell: foldName, tolerance: 0.35 });
    const mend = `${near ? `rename ${quote(clip(near, 60))} if it is that` : "add one"}, or pass --var ${name}=VALUE`;
    // A misspelt header would give every row the default.
    return fallback === undefined || near ? `no column is named ${name}: ${mend}` : [];
  });
}

function isTotals({ cells }: Line): boolean {
  const [first = "", ...rest] = cells.filter(Boolean);
  return /^((grand |sub)?totals?|sum|summe|gesamt):?$/i.test(first) && rest.every((cell) => !/\p{L}/u.test(cell));
}

function faultOf({ cells }: Line, values: ReadonlyMap<string, string>, width: number): string | undefined {
  if (cells.slice(width).some(Boolean))
    return `it has ${cells.length} cells, and the header ${width}; put quotes around a cell that holds the delimiter`;
  if (cells.length === 1 && width > 1) return `it has 1 cell, and the header ${width}; remove it if it is a remark`;
  for (const [name, value] of values) {
    if (/^#(N\/A|NV|REF!|VALUE!|DIV\/0!|NAME\?|NUM!|NULL!|#{3,})$/.test(value))
      return `${name} is a spreadsheet's error, ${value}`;
    if (/^\d([.,]\d+)?E\+\d\d$/.test(value))
      return `${name} is ${value}, a number that a spreadsheet has shortened; format its column as text`;
    if (/[^\P{Cc}\t\n]/u.test(value)) return `${name} holds a control character; remove it`;
    // The file may be anyone's, and must not choose what of the owner's is typed.
    if (placeholdersIn(value).some(({ kind }) => /^(secret|fact|var)$/i.test(kind)))
      return `${name} holds a {{…}} placeholder, which only the playbook may`;
  }
  return undefined;
}

export function readSheet(text: string, playbook: Playbook, given: Variables): Sheet {
  const byHeading = variablesByHeading(playbook);
  const {
    delimiter,
    header,
    rows: lines,
  } = readTable(text, (cells) => new Set(feedsOf(cells, byHeading).filter(Boolean)).size);
  const feeds = feedsOf(header.cells, byHeading);
  const names = [...playbook.vars.keys()];
  const faults = feeds.some(Boolean)
    ? headerFaults(playbook, given, header, feeds)
    : [`no column is named for a variable (${names.join(", ") || "the playbook has none"})`];
  if (lines.length > MAX_ROWS) faults.push(`it has over ${MAX_ROWS} rows; split it`);
  if (faults.length > 0) {
    const seen = header.cells
      .slice(0, 30)
      .map((cell) => quote(clip(cell, 40)))
      .join(", ");
    throw new Failure(
      "bad_input",
      `${faults.join("; ")}. Nothing was done. The header, on line ${header.line}, is ${seen}.`,
    );
  }

  const isRemark = ({ cells }: Line): boolean =>
    cells.length === 1 && header.cells.length > 1 && /^#/.test(cells[0] ?? "");
  const data = lines.filter((line) => !isRemark(line) && line.cells.join() !== header.cells.join());
  const all = data.map((line): Row => {
    const values = new Map(feeds.flatMap((name, index) => (name ? [[name, line.cells[index] ?? ""] as const] : [])));
    const isFooter = line === data.at(-1) && isTotals(line);
    const fault = isFooter ? "it looks like a row of totals; remove it, or move it up if it is data" : undefined;
    return { ...line, values, fault: fault ?? faultOf(line, values, header.cells.length) };
  });
  const rows = all.filter(({ values }) => [...values.values()].some((value) => !/^[-–—]*$/.test(value)));
  const unused = header.cells.filter((cell, index) => cell && !feeds[index]).map((cell) => quote(clip(cell, 40)));
  const passed = new Set([...given.keys()].map(foldName));
  const defaulted = names.filter((name) => !feeds.includes(name) && !passed.has(foldName(name)));
  const notes = [
    ...(unused.length > 0 ? [`the playbook does not use ${unused.join(", ")}`] : []),
    ...(defaulted.length > 0 ? [`every row gets the playbook's default for ${defaulted.join(", ")}`] : []),
    ...(rows.length < all.length
      ? [`left out ${count(all.length - rows.length, "row")} with nothing for the playbook`]
      : []),
  ];
  return { delimiter, header, rows, feeds, notes };
}

/** An empty cell leaves its field as the page has it. */
export function stepsFor(steps: readonly Step[], values: ReadonlyMap<string, string>): Step[] {
  return steps.filter(({ do: kind, value }) => {
    const sole = kind === "fill" || kind === "upload" ? solePlaceholder(value) : undefined;
    return !(sole?.kind === "var" && values.get(sole.name) === "");
  });
}
