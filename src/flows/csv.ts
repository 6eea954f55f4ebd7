// CSV as spreadsheets save it, and as they will safely open it.
import { parse } from "csv-parse/sync";
import { Failure, messageOf } from "../core/errors.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the header may be. */
const MAX_TITLE_ROWS = 30;

export interface Line {
  /** Where it starts in the file, from 1. */
  line: number;
  cells: string[];
}

export interface Table {
  delimiter: string;
  header: Line;
  rows: Line[];
}

function unreadable(problem: string): Failure {
  return new Failure("bad_input", `${problem}. Nothing was done.`);
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  // Outside a stream, some versions of Node read Windows-1252 as Latin-1, and lose € and curly quotes.
  const decoder = new TextDecoder(encoding, { fatal: true });
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}

/** `guessed` names the encoding if nothing in the file said which it is. */
export function decode(bytes: Buffer, named?: string): { text: string; guessed?: string } {
  const start = bytes.subarray(0, 4).toString("hex");
  if (/^(504b0304|d0cf11e0)/.test(start)) throw unreadable("it is a workbook. Save it as CSV first");
  const wide = /^(fffe|..00..00)/.test(start) ? "utf-16le" : /^(feff|00..00)/.test(start) ? "utf-16be" : undefined;
  const known = named ?? wide ?? (start.startsWith("efbbbf") ? "utf-8" : undefined);
  try {
    return { text: decodeAs(known ?? "utf-8", bytes) };
  } catch (error) {
    if (known)
      throw unreadable(`it cannot be read as ${known} (${messageOf(error)}). Name its encoding with --encoding`);
    return { text: decodeAs("windows-1252", bytes), guessed: "windows-1252" };
  }
}

function cellOf(text: string): string {
  // Exports write ="00123" to keep a spreadsheet from dropping the zeros.
  return text
    .trim()
    .replace(/^="([^"]*)"$/, "$1")
    .normalize("NFC");
}

function linesOf(text: string, delimiter: string): Line[] {
  const options = { delimiter, record_delimiter: "\n", relax_column_count: true, relax_quotes: true, ltrim: true };
  let line = 1;
  return parse(text, options).flatMap((cells) => {
    const read = { line, cells: cells.map(cellOf) };
    line += cells.join("").split("\n").length;
    return read.cells.some(Boolean) ? [read] : [];
  });
}

/** The delimiter and the header are those with which `score` finds the most of the columns that are wanted. */
export function readTable(given: string, score: (cells: readonly string[]) => number): Table {
  const whole = given
    .replace(/\r+\n?/g, "\n")
    .replace(/[\ufeff\0]/g, "")
    .replace(/\cZ\s*$/, "");
  const [hint = "", named] = /^"?sep=([^\n])"?[,;\t]*(?=\n)/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const problems: string[] = [];
  const readings = (named ? [named] : DELIMITERS).flatMap((delimiter) => {
    try {
      const lines = linesOf(text, delimiter);
      const scores = lines
        .slice(0, MAX_TITLE_ROWS)
        .map(({ cells }) => score(cells) + Math.min(cells.filter(Boolean).length, 99) / 100);
      const found = Math.floor(Math.max(...scores));
      const at = found > 0 ? scores.findIndex((one) => one >= found) : scores.indexOf(Math.max(...scores));
      const [header, ...rows] = lines.slice(at);
      const ragged = rows.filter(({ cells }) => cells.length !== header?.cells.length).length;
      return header ? [{ delimiter, header, rows, found, ragged }] : [];
    } catch (error) {
      problems.push(messageOf(error));
      return [];
    }
  });
  const [best] = readings.sort(
    (a, b) => b.found - a.found || b.header.cells.length - a.header.cells.length || a.ragged - b.ragged,
  );
  if (problems[0] && !best?.found) throw unreadable(`${problems[0]}. Close or double that quote`);
  if (!best) throw unreadable("it is empty");
  return best;
}

/** A spreadsheet runs a cell that starts like a formula. A signed number or a phone number is harmless. */
function defused(cell: string): string {
  return /^[\s\p{Cf}]*[=+\-@＝＋－＠]|^[\t\r]/u.test(cell) && !/^[+-][\d\s().,-]+$/.test(cell) ? `'${cell}` : cell;
}

/** With a byte-order mark, without which Excel does not read UTF-8. */
export function csvText(rows: readonly (readonly string[])[], delimiter: string): string {
  // A spreadsheet set to another delimiter would split a cell there, and run what follows.
  const inert = (cell: string): string => defused(cell).replace(/([,;\t\r\n]["\s]*)(?=[=@]|[+-]\W*[a-z])/gi, "$1'");
  const written = (cell: string): string =>
    /[",;|\t\r\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return `\ufeff${rows.map((cells) => `${cells.map(inert).map(written).join(delimiter)}\r\n`).join("")}`;
}
