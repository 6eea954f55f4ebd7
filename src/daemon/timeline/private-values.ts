// What an agent may read back but the timeline must not keep: card numbers, their codes, and the like.
import { setBounded } from "../../core/bounded.js";
import { escapeRegExp, MASK, type Span } from "../../core/text.js";
import { isSensitiveName } from "../../flows/recording.js";
import { withMasks } from "../../policy/redact.js";

const MAX_VALUES = 100;
const LENGTHS = { least: 3, most: 200, unmistakable: 8 };
const CARD_FIELD = /\bcc.?(?:num|csc)|\bc(?:sc|vn)\b/i;
const GAP = "(?:[ .+-]|%20)?";
const CARD_NUMBER = /(?<!\d)[2-6](?:\d{12,18}|\d{3}(?:[ +-]\d{4}){3}|\d{3}[ +-]\d{6}[ +-]\d{4,5})(?!\d)/g;
const FIELD_LINE = /^([+~-] +- (?:textbox|spinbutton|combobox) "((?:[^"\\]|\\.)*)"[^:]*: ).+/;

function isPrivateField(label: string): boolean {
  return isSensitiveName(label) || CARD_FIELD.test(label);
}

/** The Luhn check, which nine in ten other numbers fail. */
function hasCheckDigit(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  return (
    digits.reduce((sum, digit, at) => sum + (at % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit), 0) % 10 === 0
  );
}

function cardNumbersIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(CARD_NUMBER)].filter(([number]) => hasCheckDigit(number));
}

/** A page may group digits in its own way. A short value counts only where it stands alone. */
function patternOf(value: string): RegExp {
  const isNumber = /^\d[\d .-]*$/.test(value);
  if (value.length >= LENGTHS.unmistakable && isNumber) return new RegExp([...value.replace(/\D/g, "")].join(GAP), "g");
  const literal = escapeRegExp(value);
  const neighbour = isNumber ? "\\d" : "\\w";
  return new RegExp(
    value.length < LENGTHS.unmistakable ? `(?<!${neighbour})${literal}(?!${neighbour})` : literal,
    "gi",
  );
}

export class PrivateValues {
  readonly #patterns = new Map<string, RegExp>();

  get any(): boolean {
    return this.#patterns.size > 0;
  }

  /** `label` is all that the page calls the field. */
  noteTyped(text: string, label: string): void {
    const value = text.trim();
    if (value.length < LENGTHS.least || value.length > LENGTHS.most) return;
    for (const one of isPrivateField(label) ? [value] : cardNumbersIn(value).map(([number]) => number))
      setBounded(this.#patterns, one, patternOf(one), MAX_VALUES);
  }

  /** For a tab that changes hands: its page may still show what its last holder typed. */
  inherit(other: PrivateValues): void {
    for (const [value, pattern] of other.#patterns) setBounded(this.#patterns, value, pattern, MAX_VALUES);
  }

  spans(text: string): Span[] {
    const typed = [...this.#patterns.values()].flatMap((pattern) => [...text.matchAll(pattern)]);
    return [...typed, ...cardNumbersIn(text)].map(({ 0: found, index }) => [index, index + found.length]);
  }

  mask(line: string): string {
    const [, start, label = ""] = FIELD_LINE.exec(line) ?? [];
    return start && isPrivateField(label) ? start + MASK : withMasks(line, this.spans(line));
  }
}
