// The ways in which a page, or a result, writes a value; and how to read the escaped ones back.
import { proseLine, quote } from "../core/text.js";

/** Fewer characters of base64 than this turn up in any long text. */
const MIN_BASE64_CORE = 6;

/** Within longer base64 a value has one of three spellings, less the characters that it shares with its neighbours. */
function inBase64(bytes: Buffer): string[] {
  const cores = [0, 1, 2].map((shift) => {
    const text = Buffer.concat([Buffer.alloc(shift), bytes]).toString("base64");
    return text.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3));
  });
  const whole = bytes.toString("base64").replace(/=+$/, "");
  const forms = [whole, ...cores.filter(({ length }) => length >= MIN_BASE64_CORE)];
  return forms.flatMap((form) => [form, form.replaceAll("+", "-").replaceAll("/", "_")]);
}

export function spellings(value: string): string[] {
  const whole = value.toWellFormed();
  const inJson = JSON.stringify(value).slice(1, -1);
  const html = whole.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const inUrl = encodeURIComponent(whole);
  const hex = Buffer.from(whole).toString("hex");
  // `btoa` takes each character for a byte.
  const asBytes = /^[ -\xff]*$/.test(whole) ? [Buffer.from(whole, "latin1")] : [];
  return [
    whole,
    whole.replace(/\s+/g, " ").trim(),
    whole.replaceAll(" ", "+"),
    // As the browser names a download.
    whole.replace(/["*/:<>?\\|~]/g, "_"),
    proseLine(whole),
    inJson,
    quote(value).slice(1, -1),
    quote(inJson).slice(1, -1),
    html,
    html.replaceAll('"', "&quot;"),
    inUrl,
    encodeURI(whole),
    new URLSearchParams({ v: whole }).toString().slice(2),
    new URL(`http://h/?${whole.replaceAll("#", "%23")}`).search.slice(1),
    hex,
    hex.toUpperCase(),
    ...[...[whole, inJson, inUrl].map((text) => Buffer.from(text)), ...asBytes].flatMap(inBase64),
  ];
}

/** One layer of escaping. Each encoder escapes a different set of characters, so text is also searched with it undone. */
export interface Escaping {
  pattern: RegExp;
  undo(escaped: string): string;
}

const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };

function fromCode(code: number): string {
  return code <= 0x10ffff ? String.fromCodePoint(code) : "\ufffd";
}

export const ESCAPINGS: readonly Escaping[] = [
  {
    pattern: /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi,
    undo: (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString(),
  },
  {
    pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[nrtbf!-/:-@[-`{-~])/g,
    undo: (escaped) =>
      escaped.length > 2
        ? fromCode(Number.parseInt(escaped.slice(2), 16))
        : (CONTROLS[escaped.slice(1)] ?? escaped.slice(1)),
  },
  {
    pattern: /&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|amp|lt|gt|quot|apos|nbsp);/g,
    undo: (escaped) => ENTITIES[escaped.slice(1, -1)] ?? fromCode(Number(`0${escaped.slice(2, -1)}`)),
  },
];
