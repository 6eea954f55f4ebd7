// Finding values that must not be shown, wherever a text has them.
import { setBounded } from "../core/bounded.js";
import { quote, type Span } from "../core/text.js";
import { ESCAPINGS, type Escaping, spellings } from "./spellings.js";

/** Masking every "ab" would wreck a result and hide nothing, so a shorter value is masked only where it stands alone. */
export const MIN_FREE_LENGTH = 4;
/** As in a JSON body that holds an address, quoted in a result. */
const MAX_LAYERS = 3;
const MIN_LINE_LENGTH = 8;
const MAX_CUTS = 50;

/** Lower case with every character still in its place, which `İ` and a final sigma would upset. */
function lowered(text: string): string {
  return text.replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
}

/** Turns places in the unescaped text into places in the escaped one. They are asked for in order. */
function placesBefore(text: string, { pattern, undo }: Escaping): (place: number) => number {
  const escapes = text.matchAll(pattern);
  let next = escapes.next().value;
  let shift = 0;
  return (place) => {
    for (; next && next.index - shift < place; next = escapes.next().value)
      shift += next[0].length - undo(next[0]).length;
    return place + shift;
  };
}

/** In order, with those that overlap made one. */
export function merged(spans: readonly Span[]): Span[] {
  const all: Span[] = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = all.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else all.push([start, end]);
  }
  return all;
}

/** A spelling, and how much of each of its ends the agent has itself sent. */
interface Form {
  text: string;
  heard: { start: number; end: number };
}

function piece({ text }: Form, side: "start" | "end", length: number): string {
  return side === "start" ? text.slice(0, length) : text.slice(-length);
}

export class KnownValues {
  /** Rises with each value added. */
  edition = 0;
  readonly #values = new Map<string, Form[]>();
  #forms: Form[] = [];
  readonly #fold: (text: string) => string;

  constructor(
    readonly limit: number,
    anyCase = false,
  ) {
    this.#fold = anyCase ? lowered : String;
  }

  values(): Iterable<string> {
    return this.#values.keys();
  }

  has(value: string): boolean {
    return this.#values.has(value);
  }

  add(value: string): void {
    if (!value || this.has(value)) return;
    const cased = this.#fold === lowered ? [value.toUpperCase()] : [];
    // A result is masked a line at a time.
    const lines = value.split(/\r?\n/).filter((line) => line.trim().length >= MIN_LINE_LENGTH);
    const texts = value.length < MIN_FREE_LENGTH ? [] : [...spellings(value), ...cased, ...lines].map(this.#fold);
    const forms = [...new Set(texts)]
      .filter(({ length }) => length >= MIN_FREE_LENGTH)
      .map((text) => ({ text, heard: { start: MIN_FREE_LENGTH - 1, end: MIN_FREE_LENGTH - 1 } }));
    setBounded(this.#values, value, forms, this.limit);
    this.#forms = [...this.#values.values()].flat();
    this.edition++;
  }

  delete(value: string): void {
    if (this.#values.delete(value)) this.#forms = [...this.#values.values()].flat();
  }

  /** Where the text has a whole value, in any spelling. */
  spans(text: string, layers = MAX_LAYERS): Span[] {
    if (this.#forms.length === 0) return [];
    const found: Span[] = [];
    const folded = this.#fold(text);
    for (const { text: form } of this.#forms) {
      for (let at = folded.indexOf(form); at >= 0; at = folded.indexOf(form, at + 1))
        found.push([at, at + form.length]);
    }
    for (const escaping of layers > 0 && /[%\\&]/.test(text) ? ESCAPINGS : []) {
      const plain = text.replace(escaping.pattern, escaping.undo);
      const inner = plain === text ? [] : merged(this.spans(plain, layers - 1));
      if (inner.length === 0) continue;
      const before = placesBefore(text, escaping);
      for (const [start, end] of inner) found.push([before(start), before(end)]);
    }
    return found;
  }

  /** Text is often shortened before it is masked, and the cut may fall within a value. */
  spansAtCuts(text: string): Span[] {
    if (this.#forms.length === 0 || !text.includes("…")) return [];
    const parts = this.#fold(text).split("…", MAX_CUTS + 1);
    const found: Span[] = [];
    let cut = -1;
    for (const [index, before] of parts.slice(0, -1).entries()) {
      cut += before.length + 1;
      found.push([cut - this.#overlap(before, "start"), cut]);
      found.push([cut + 1, cut + 1 + this.#overlap(parts[index + 1] ?? "", "end")]);
    }
    return found.filter(([start, end]) => end > start);
  }

  /** A guess at how a value starts or ends is not masked at a cut: the mask would say that the guess was right. */
  hear(text: string): void {
    if (this.#forms.length === 0) return;
    // A result may repeat it quoted, and a page in an address.
    const folded = this.#fold([text, quote(text), encodeURIComponent(text.toWellFormed())].join("\n"));
    const guessed = [...this.#values].filter(([value]) => !folded.includes(this.#fold(value)));
    for (const form of guessed.flatMap(([, forms]) => forms)) {
      for (const side of ["start", "end"] as const) {
        while (form.heard[side] < form.text.length && folded.includes(piece(form, side, form.heard[side] + 1)))
          form.heard[side]++;
      }
    }
  }

  /** How much of a value's start is at the text's end, or of its end at the text's start. */
  #overlap(text: string, side: "start" | "end"): number {
    let longest = 0;
    for (const form of this.#forms) {
      const least = Math.max(longest, form.heard[side]);
      for (let length = Math.min(form.text.length - 1, text.length); length > Math.max(least, longest); length--) {
        const part = piece(form, side, length);
        if (side === "start" ? text.endsWith(part) : text.startsWith(part)) longest = length;
      }
    }
    return longest;
  }
}
