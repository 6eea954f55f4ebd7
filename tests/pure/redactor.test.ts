import fc from "fast-check";
import { expect, test } from "vitest";
import { expandPlaceholders } from "../../src/core/placeholders.ts";
import { clip, proseLine, quote } from "../../src/core/text.ts";
import { KnownValues } from "../../src/policy/known-values.ts";
import { Redactor } from "../../src/policy/redact.ts";
import { parseDomain, whyNotBound } from "../../src/policy/secret-domains.ts";
import { holds, pageText } from "../support/property.ts";

const secrets = fc
  .tuple(pageText, fc.constantFrom("", "é", "ß", "İ", "<'>", "%41", "+"))
  .map(([middle, more]) => `Zq7${middle.toWellFormed()}${more}k9Xj`);

function knowing(...values) {
  const shared = new KnownValues(10, true);
  for (const value of values) shared.add(value);
  return new Redactor([shared]);
}

const hex = (number, width) => number.toString(16).padStart(width, "0");
const WRITINGS = {
  plain: String,
  upper: (text) => text.toUpperCase(),
  quoted: quote,
  prose: proseLine,
  url: encodeURIComponent,
  form: (text) => new URLSearchParams({ v: text }).toString().slice(2),
  everyByte: (text) => [...Buffer.from(text)].map((byte) => `%${hex(byte, 2)}`).join(""),
  urlTwice: (text) => encodeURIComponent(encodeURIComponent(text)),
  json: JSON.stringify,
  asciiJson: (text) => text.replace(/[^\w ]/g, (unit) => `\\u${hex(unit.charCodeAt(0), 4)}`),
  jsonInUrl: (text) => encodeURIComponent(JSON.stringify(text).slice(1, -1)),
  jsonInResult: (text) => quote(JSON.stringify(text).slice(1, -1)),
  html: (text) => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`),
  markdown: (text) => text.replace(/[\\*_[\]|`]/g, "\\$&"),
  hex: (text) => Buffer.from(text).toString("hex").toUpperCase(),
};

test.each(Object.keys(WRITINGS))("a secret written as %s is masked whole, and the text around it is kept", (name) => {
  holds(secrets, (secret) => {
    expect(knowing(secret).apply(`a%20b ${WRITINGS[name](secret)} c&amp;d`)).toMatch(/^a%20b "?•••"? c&amp;d$/);
  });
});

test("a secret is masked wherever it falls in longer base64", () => {
  const around = fc.string({ maxLength: 7 });
  holds(secrets, around, around, fc.constantFrom("base64", "base64url"), (secret, before, after, encoding) => {
    const masked = knowing(secret).apply(Buffer.from(before + secret + after).toString(encoding));
    const [head, rest] = masked.split("•••");
    expect(head.length).toBeLessThanOrEqual(Math.ceil((before.length * 4) / 3));
    expect(rest.replace(/=+$/, "").length).toBeLessThanOrEqual(Math.ceil((after.length * 4) / 3) + 1);
  });
});

test("text without a secret is left as it is", () => {
  holds(secrets, pageText, (secret, text) => knowing(secret).apply(text) === text);
});

test("secrets that overlap leave nothing of either", () => {
  expect(knowing("abcd-1234", "1234-wxyz").apply("(abcd-1234-wxyz)")).toBe("(•••)");
});

test("a secret that a limit cuts short is masked, unless the agent sent that much of it as a guess", () => {
  holds(fc.integer({ min: 4, max: 15 }), (length) => {
    const redactor = knowing("Tr0ub4dor-and-3x");
    const cut = clip("Tr0ub4dor-and-3x", length);
    expect(redactor.apply(cut)).toBe("•••…");
    redactor.hear({ fields: [{ value: cut }] });
    expect(redactor.apply(cut)).toBe(cut);
    expect(redactor.apply("Tr0ub4dor-and-3x")).toBe("•••");
  });
});

test("a redactor inherits the passwords of another", () => {
  const [first, second] = [new Redactor(), new Redactor()];
  first.add("typed-one");
  first.add("seen-one", false);
  second.inherit(first);
  expect(second.apply("typed-one seen-one")).toBe("••• •••");
});

test("a placeholder's value is not expanded again, and other braces are text", async () => {
  const sources = { fact: () => "{{secret:a}} $&", secret: (name) => name.toUpperCase() };
  expect(await expandPlaceholders("{{fact:x}} {{ secret : b }} {{toString:c}} {{name}}", sources)).toBe(
    "{{secret:a}} $& B {{toString:c}} {{name}}",
  );
});

test.each([
  ["a.example", "https://a.example", true],
  ["https://A.example./login", "https://a.example:8443", true],
  ["bücher.example", "https://xn--bcher-kva.example", true],
  ["*.a.example", "https://www.a.example", true],
  ["a.example:443", "https://a.example", true],
  ["localhost:3000", "http://localhost:3000", true],
  ["[::1]", "http://[::1]:3000", true],
  ["localhost:3000", "http://localhost:3001", false],
  ["localhost", "http://127.0.0.1", false],
  ["a.example", "http://a.example", false],
  ["127.0.0.1.a.example", "http://127.0.0.1.a.example", false],
  ["a.example", "https://www.a.example", false],
  ["a.example", "https://a.example.b.example", false],
  ["*.a.example", "https://a.example", false],
  ["*.a.example", "https://nota.example", false],
  ["a.example", "null", false],
])("whether a secret for %s may go to %s: %s", (domain, origin, may) => {
  expect(whyNotBound([parseDomain(domain)], origin) === undefined).toBe(may);
});

test.each(["*", "*.com", "", "a.example@b.example", "a.*", "a.example:99999", "two words"])(
  "%j is no domain for a secret",
  (domain) => expect(() => parseDomain(domain)).toThrow("is not a site's host"),
);
