import { setBounded } from "../core/bounded.js";
import { MASK, proseLine, quote } from "../core/text.js";

/** Masking every "ab" would wreck a result and hide nothing, so a shorter password is masked only where it stands alone. */
const MIN_FREE_LENGTH = 4;
const MAX_PASSWORDS = 100;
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

/** Masks the passwords that it has been told of, in their usual encodings, and those that an address carries. */
export class Redactor {
  readonly #passwords = new Map<string, true>();
  #pattern: RegExp | undefined;

  add(password: string): void {
    if (!password || password.length > 1000 || this.#passwords.has(password)) return;
    setBounded(this.#passwords, password, true, MAX_PASSWORDS);
    const all = [...this.#passwords.keys()];
    const free = [...new Set(all.filter(({ length }) => length >= MIN_FREE_LENGTH).flatMap(spellings))];
    const alone = all
      .filter(({ length }) => length < MIN_FREE_LENGTH)
      .map((short) => `(?<=^result: ")${literal(short)}(?="$)`);
    this.#pattern = new RegExp(
      [...free.sort((a, b) => b.length - a.length).map(literal), ...alone].join("|") || "$^.",
      "g",
    );
  }

  apply(text: string): string {
    const masked = this.#pattern ? text.replace(this.#pattern, MASK) : text;
    return masked.replace(PASSWORD_IN_URL, `$1${MASK}`).replace(PASSWORD_IN_QUERY, `$1${MASK}`);
  }
}

export function redactHeader(name: string, value: string): string {
  return SECRET_HEADER.test(name) ? MASK : value;
}

/** Masks what a form or JSON body calls a password, whoever typed it. */
export function redactBody(body: string): string {
  return body.replace(PASSWORD_IN_BODY, `$1$2${MASK}`);
}
