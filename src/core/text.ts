// Control characters, line separators and the bidirectional overrides: each can disguise a line in a terminal.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function defuse(text: string): string {
  return text.replaceAll("[ref=", "[ref\\u003d");
}

/** Page text as a JSON string on one line, in which nothing can pass for a ref. */
export function quote(text: string): string {
  return defuse(JSON.stringify(text.toWellFormed()).replace(UNPRINTABLE, escapeCharacter));
}

/** Page text at the end of a line: bare where that is unmistakable, else quoted. */
export function tail(text: string): string {
  const ambiguous = /^["\s]|^[-+~] |\s$|\[ref=/.test(text) || text.search(UNPRINTABLE) >= 0 || text === "";
  return ambiguous ? quote(text) : text.toWellFormed();
}

/** The words that start a line of a result, before a colon. */
export const RESULT_WORDS =
  "effect|request|since|more|failure|dialog|download|popup|uncaught|invalid|prompt|focus|lost|note|result|saved|screenshot|checkpoint|message";

const RESULT_LINE = new RegExp(
  String.raw`^\s*(?:(?:${RESULT_WORDS}):(?:\s|$)|pending r\d|t\d+ \S+:|[+~-] +- |- [a-z]+ ")`,
);

/** One line in which nothing can drive a terminal. */
export function printable(line: string): string {
  return line.toWellFormed().replace(UNPRINTABLE, (found) => (found === "\t" ? found : escapeCharacter(found)));
}

/** A line of a longer page text, such as Markdown. One shaped like a line of a result gets a leading backslash. */
export function proseLine(line: string): string {
  const safe = printable(line);
  return defuse(RESULT_LINE.test(safe.replace(/\p{Cf}/gu, "")) ? `\\${safe}` : safe);
}

export function proseLines(text: string): string[] {
  return text.split(/\r?\n/).map(proseLine);
}

export function squash(text: string): string {
  // Most text has nothing to squash, and replacing each of its spaces is slow.
  if (!/[^\S ]| {2}|[\u200b\u00ad]/.test(text)) return text.trim();
  return text
    .replace(/[\u200b\u00ad]/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

// As a literal, this class would cost each new document a millisecond to parse and compile, used or not.
const LETTER = String.raw`\p{L}`;

export function hasLetter(text: string): boolean {
  return /[a-z]/i.test(text) || (/[^ -~]/.test(text) && new RegExp(LETTER, "u").test(text));
}

export function clip(text: string, length: number): string {
  return text.length <= length
    ? text
    : `${text
        .slice(0, length)
        .toWellFormed()
        .replace(/\ufffd$/, "")}…`;
}

/** Like `clip`, saying how long the whole is. */
export function excerpt(text: string, length: number): string {
  return text.length <= length ? text : `${clip(text, length)} (${text.length} characters)`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export const MASK = "•••";

/** A part of a text. */
export type Span = [start: number, end: number];
