// TOML, edited as text, since writing a parsed file back would lose its comments. The parser says where statements end.
import { parse as parseToml, stringify, TomlError } from "smol-toml";
import { BrokenText, type Fields, type Format, isFields, lineEndingOf, spliced, valueAt, withValue } from "./format.js";

const OPTIONS = { integersAsBigInt: "asNeeded" } as const;

interface Statement {
  /** Of whole lines. */
  start: number;
  end: number;
  /** The table that it opens, or is in. */
  table: string[];
  path: string[];
  /** A header has none. */
  value?: { start: number; end: number };
}

function parse(text: string): Fields {
  try {
    return parseToml(text, OPTIONS);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new BrokenText(error.line, `not TOML (${error.message.replace(/^Invalid TOML document: |\n.*/gs, "")})`);
  }
}

function parsed(text: string): Fields | undefined {
  try {
    return parseToml(text, OPTIONS);
  } catch {
    return undefined;
  }
}

function onlyPath(value: unknown): string[] {
  const [key, inner] = (isFields(value) && Object.entries(value)[0]) || [];
  return key === undefined ? [] : [key, ...onlyPath(inner)];
}

function assignment(source: string, start: number, table: string[]): Pick<Statement, "path" | "value"> {
  const sign = [...source.matchAll(/=[ \t]*/g)].find(({ index }) => parsed(`${source.slice(0, index)}=0`));
  const from = (sign?.index ?? 0) + (sign?.[0].length ?? 0);
  const comment = [...source.matchAll(/#/g)].find(({ index }) => index > from && parsed(source.slice(0, index)));
  return {
    path: [...table, ...onlyPath(parsed(`${source.slice(0, from)}0`))],
    value: { start: start + from, end: start + source.slice(0, comment?.index).trimEnd().length },
  };
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let [start, end] = [0, 0];
  let table: string[] = [];
  for (const line of text.split(/(?<=\n)/)) {
    end += line.length;
    const source = text.slice(start, end);
    const alone = parsed(source);
    if (!alone) continue;
    if (source.trimStart().startsWith("[")) {
      table = onlyPath(alone);
      statements.push({ start, end, table, path: table });
    } else if (Object.keys(alone).length > 0)
      statements.push({ start, end, table, ...assignment(source, start, table) });
    start = end;
  }
  return statements;
}

const startsWith = (path: string[], prefix: string[]): boolean => prefix.every((key, index) => path[index] === key);
const dotted = (path: string[]): string => path.map((key) => (/^[\w-]+$/.test(key) ? key : inline(key))).join(".");
const pair = ([key, value]: [string, unknown]): string => `${dotted([key])} = ${inline(value)}`;

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (isFields(value)) return `{ ${Object.entries(value).map(pair).join(", ")} }`;
  return stringify({ value }).slice("value = ".length).trimEnd();
}

/** Where only a list's first item changes, as after an upgrade, the rest keeps its text and comments. */
function rewritten(source: string, before: unknown, after: unknown): string {
  if (!Array.isArray(before) || !Array.isArray(after)) return inline(after);
  const first = [inline(before[0] ?? ""), `'${before[0]}'`].find((spelling) => source.includes(spelling));
  const head = after.slice(0, after.length - before.length + 1);
  const edited = first ? source.replace(first, () => head.map(inline).join(", ")) : source;
  const result = parsed(`list = ${edited}`)?.list;
  return result && inline(result) === inline(after) ? edited : inline(after);
}

/** If an assignment holds the path, as its own or within an inline table. */
function withinAssignment(text: string, path: string[], value: unknown): string | undefined {
  const holder = statementsOf(text).find((one) => one.value && startsWith(path, one.path));
  if (!holder?.value) return undefined;
  const before = valueAt(parse(text), holder.path);
  const after = withValue(before, path.slice(holder.path.length), value);
  if (after === undefined) return undefined;
  const { start, end } = holder.value;
  return spliced(text, start, end, rewritten(text.slice(start, end), before, after));
}

function withLines(text: string, at: number, lines: string[]): string {
  const eol = lineEndingOf(text);
  const block = lines.join(eol);
  return spliced(text, at, at, at === 0 || text[at - 1] === "\n" ? block + eol : eol + block);
}

function set(text: string, path: string[], value: unknown): string {
  const edited = withinAssignment(text, path, value);
  if (edited !== undefined) return edited;
  const isServer = path.length === 2 && isFields(value);
  if (isServer)
    return withLines(text, text.length, [
      ...(text ? [""] : []),
      `[${dotted(path)}]`,
      ...Object.entries(value).map(pair),
    ]);
  const parent = path.slice(0, -1);
  const sibling = statementsOf(text).findLast((one) => startsWith(one.path, parent) && startsWith(parent, one.table));
  if (!sibling) return text;
  const margin = /^[ \t]*/.exec(text.slice(sibling.start))?.[0];
  return withLines(text, sibling.end, [`${margin}${dotted(path.slice(sibling.table.length))} = ${inline(value)}`]);
}

function remove(text: string, path: string[]): string {
  const edited = withinAssignment(text, path, undefined);
  if (edited !== undefined) return edited;
  const doomed = statementsOf(text).filter((one) => startsWith(one.path, path));
  const left = doomed.reduceRight((rest, { start, end, value }) => {
    const blankLine = value ? "" : (/(?<=\n)\r?\n$/.exec(rest.slice(0, start))?.[0] ?? "");
    return spliced(rest, start - blankLine.length, end);
  }, text);
  return text.endsWith("\n") ? left : left.replace(/\r?\n$/, "");
}

export const tomlFormat: Format = { parse, set, remove };
