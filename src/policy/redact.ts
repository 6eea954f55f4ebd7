import { setBounded } from "../core/bounded.js";
import { MASK, proseLine, quote, RESULT_WORDS } from "../core/text.js";

/** Masking every "ab" would wreck a result and hide nothing, so a shorter password is masked only where it stands alone. */
const MIN_FREE_LENGTH = 4;
const MAX_PASSWORDS = 100;
const MAX_CUTS = 50;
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

function spellings(password: string): string[] {
  const whole = password.toWellFormed();
  const inJson = JSON.stringify(password).slice(1, -1);
  const html = whole.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const forms = [
    whole,
    whole.replace(/\s+/g, " ").trim(),
    proseLine(whole),
    inJson,
    quote(password).slice(1, -1),
    quote(inJson).slice(1, -1),
    html,
    html.replaceAll('"', "&quot;"),
    encodeURIComponent(whole),
    encodeURI(whole),
    new URLSearchParams({ v: whole }).toString().slice(2),
    new URL(`http://h/?${whole.replaceAll("#", "%23")}`).search.slice(1),
    Buffer.from(whole).toString("base64").replace(/=+$/, ""),
  ];
  return forms.filter((form) => form.length >= MIN_FREE_LENGTH);
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** How much of a password is at one end of a text, if that is enough to matter. */
function overlap(text: string, forms: readonly string[], end: "start" | "end"): number {
  let longest = 0;
  for (const form of forms) {
    for (
      let length = Math.min(form.length - 1, text.length);
      length > Math.max(longest, MIN_FREE_LENGTH - 1);
      length--
    ) {
      if (end === "end" ? text.endsWith(form.slice(0, length)) : text.startsWith(form.slice(-length))) longest = length;
    }
  }
  return longest;
}

/** Masks the passwords that it has been told of, in their usual encodings, and those that an address carries. */
export class Redactor {
  /** Kept apart, so that a page full of password fields cannot push out those that the agent typed. */
  readonly #passwords = { typed: new Map<string, true>(), seen: new Map<string, true>() };
  #forms: string[] = [];
  #pattern: RegExp | undefined;

  add(password: string, wasTyped = true): void {
    const { typed, seen } = this.#passwords;
    if (!password || password.length > 1000 || typed.has(password) || (!wasTyped && seen.has(password))) return;
    setBounded(wasTyped ? typed : seen, password, true, MAX_PASSWORDS);
    const all = [...typed.keys(), ...seen.keys()];
    const short = all.filter(({ length }) => length < MIN_FREE_LENGTH);
    this.#forms = [...new Set(all.filter((one) => !short.includes(one)).flatMap(spellings))].sort(
      (a, b) => b.length - a.length,
    );
    // A short one is masked as the whole value of a field, or of a script's result.
    const alone = short.map((one) => `(?<=^ "|\\]: )${literal(one)}(?="?$)`);
    this.#pattern = new RegExp([...this.#forms.map(literal), ...alone].join("|") || "$^.", "g");
  }

  apply(line: string): string {
    // Our own words are left alone, or a page could blank them by putting them in a password field.
    const ours = this.#pattern ? (OUR_WORDS.exec(line)?.[0] ?? "") : "";
    const masked = ours + this.#maskKnown(line.slice(ours.length));
    return masked.replace(PASSWORD_IN_URL, `$1${MASK}`).replace(PASSWORD_IN_QUERY, `$1${MASK}`);
  }

  #maskKnown(text: string): string {
    if (!this.#pattern) return text;
    // Text is often shortened before it gets here, and the cut may fall within a password.
    const parts = text.replace(this.#pattern, MASK).split("…", MAX_CUTS + 1);
    if (parts.length === 1 || parts.length > MAX_CUTS) return text.replace(this.#pattern, MASK);
    const masked = parts.map((part, index) => {
      const head = index > 0 ? overlap(part, this.#forms, "start") : 0;
      const rest = part.slice(head);
      const tail = index < parts.length - 1 ? overlap(rest, this.#forms, "end") : 0;
      return (head ? MASK : "") + rest.slice(0, rest.length - tail) + (tail ? MASK : "");
    });
    return masked.join("…");
  }
}

export function redactHeader(name: string, value: string): string {
  return SECRET_HEADER.test(name) ? MASK : value;
}

/** Masks what a form or JSON body calls a password, whoever typed it. */
export function redactBody(body: string): string {
  return body.replace(PASSWORD_IN_BODY, `$1$2${MASK}`);
}
