import { MASK, RESULT_WORDS, type Span } from "../core/text.js";
import { KnownValues, MIN_FREE_LENGTH, merged } from "./known-values.js";

const MAX_PASSWORDS = 100;
const OUR_WORDS = new RegExp(
  String.raw`^\s*(?:effect: (?:navigated|changed|none|dialog|download|popup|unsettled)$|(?:${RESULT_WORDS}):(?= |$)|(?:[+~-] +)?- [a-z]+(?= ["[]))`,
);
const SECRET_HEADER = /^(cookie|set-cookie|(proxy-)?authorization)$|token|api-?key|secret|password/i;
const PASSWORD_NAME = String.raw`[\w.%\[\]-]{0,40}(?:password|passwd|passphrase|pwd)[\w%\]-]{0,20}|pass`;
const PASSWORD_IN_QUERY = new RegExp(`([?&](?:${PASSWORD_NAME})=)[^&#\\s"]+`, "gi");
const PASSWORD_IN_BODY = new RegExp(
  String.raw`(^(?:${PASSWORD_NAME})=)[^&\s]+|("(?:${PASSWORD_NAME})"\s*:\s*")(?:[^"\\]|\\.)+`,
  "gi",
);
const PASSWORD_IN_URL = /(\bhttps?:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,200}(?=@)/gi;

/** The whole value of a field, or of a script's result. */
const SHORT_VALUE = new RegExp(`(?<=^ "|\\]: )[^"]{1,${MIN_FREE_LENGTH - 1}}(?="?$)`);

export function withMasks(text: string, spans: readonly Span[]): string {
  let masked = "";
  let from = 0;
  for (const [start, end] of merged(spans)) {
    masked += text.slice(from, start) + MASK;
    from = end;
  }
  return masked + text.slice(from);
}

function withoutUrlPasswords(text: string): string {
  return text.replace(PASSWORD_IN_URL, `$1${MASK}`).replace(PASSWORD_IN_QUERY, `$1${MASK}`);
}

/** Masks the owner's secrets and the passwords that it has been told of, in their usual encodings, and those in an address. */
export class Redactor {
  /** Kept apart, so that a page full of password fields cannot push out those that the agent typed. */
  readonly #typed = new KnownValues(MAX_PASSWORDS);
  readonly #seen = new KnownValues(MAX_PASSWORDS);
  readonly #all: readonly KnownValues[];

  /** `shared` holds what is masked for every agent. */
  constructor(shared: readonly KnownValues[] = []) {
    this.#all = [...shared, this.#typed, this.#seen];
  }

  /** Rises whenever there is more to mask, and is 0 while there is nothing. */
  get edition(): number {
    return this.#all.reduce((sum, { edition }) => sum + edition, 0);
  }

  add(password: string, wasTyped = true): void {
    if (password.length <= 1000 && !this.#typed.has(password)) (wasTyped ? this.#typed : this.#seen).add(password);
  }

  /** For a password that grows key by key, whose beginnings would crowd out the rest. Gives whether it is new. */
  revise(earlier: string | undefined, password: string): boolean {
    if (earlier !== undefined) this.#typed.delete(earlier);
    const isNew = !this.#typed.has(password);
    this.add(password);
    return isNew;
  }

  /** For a tab that changes hands: its page may still show what its last holder typed. */
  inherit(other: Redactor): void {
    for (const password of [...other.#typed.values()]) this.add(password);
    for (const password of [...other.#seen.values()]) this.add(password, false);
  }

  /** Notes what the agent sends, so that it cannot spell out a value by watching which of its guesses are masked. */
  hear(input: unknown): void {
    if (typeof input === "string") for (const values of this.#all) values.hear(input);
    else if (typeof input === "object" && this.edition > 0)
      for (const part of Object.values(input ?? {})) this.hear(part);
  }

  /** Where a text has a whole secret or password. */
  spans(text: string): Span[] {
    return merged(this.#all.flatMap((values) => values.spans(text)));
  }

  apply(line: string): string {
    // Our own words are left alone, or a page could blank them by putting them in a password field.
    const ours = this.edition > 0 ? (OUR_WORDS.exec(line)?.[0] ?? "") : "";
    const masked = this.edition > 0 ? ours + this.#maskKnown(line.slice(ours.length)) : line;
    return withoutUrlPasswords(masked);
  }

  /** For a reader whose guesses are not heard. A mask at a cut would tell them that a value starts or ends so. */
  applyToWhole(text: string): string {
    return withoutUrlPasswords(withMasks(text, this.spans(text)));
  }

  #maskKnown(text: string): string {
    const spans = [...this.spans(text), ...this.#all.flatMap((values) => values.spansAtCuts(text))];
    return withMasks(text, spans).replace(SHORT_VALUE, (value) =>
      this.#all.some((values) => values.has(value)) ? MASK : value,
    );
  }
}

export function redactHeader(name: string, value: string): string {
  return SECRET_HEADER.test(name) ? MASK : value;
}

/** Masks what a form or JSON body calls a password, whoever typed it. */
export function redactBody(body: string): string {
  return body.replace(PASSWORD_IN_BODY, `$1$2${MASK}`);
}
