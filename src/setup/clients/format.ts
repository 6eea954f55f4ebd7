export type Fields = Record<string, unknown>;

/** A kind of settings file. An edit changes the text of one value, and no other character. */
export interface Format {
  /** Throws a `BrokenText`. */
  parse(text: string): unknown;
  set(text: string, path: string[], value: unknown): string;
  remove(text: string, path: string[]): string;
}

export class BrokenText extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(root: unknown, path: string[]): unknown {
  return path.reduce((inner, key) => (isFields(inner) ? inner[key] : undefined), root);
}

/** A copy with another value at the path, or without one. */
export function withValue(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  const copy = { ...(isFields(root) && root) };
  copy[key] = withValue(copy[key], rest, value);
  if (copy[key] === undefined) delete copy[key];
  return copy;
}

export function lineEndingOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function spliced(text: string, start: number, end: number, replacement = ""): string {
  return text.slice(0, start) + replacement + text.slice(end);
}
