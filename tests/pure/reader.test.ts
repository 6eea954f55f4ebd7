import fc from "fast-check";
import { expect, test } from "vitest";
import { PureUrl } from "../../src/injected/reader/url.ts";
import { lower } from "../../src/page/lowering.ts";
import { maskCredentials } from "../../src/policy/credentials.ts";
import { holds } from "../support/property.ts";

const joined = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((parts) => parts.join(""));
const address = fc
  .tuple(
    fc.constantFrom("", "", "//", "/", "http://", "HTTPS://", "https:", "mailto:"),
    fc.oneof(
      fc.constantFrom("", "A.test", "127.0.0.1", "a.test:443", "h:80"),
      joined("a", ".", "1", "0x", ":", "@", "-"),
    ),
    joined("/", "/", "a", ".", "..", "%2E", "?", "#", "=", "&", "+", "%41", "%", " ", "\\", "é", "'", "[", ":"),
  )
  .map((parts) => parts.join(""));

test("the stand-in for URL gives what URL gives, or halts", () => {
  const FIELDS = ["href", "origin", "host", "hostname", "port", "protocol", "pathname", "search", "hash"];
  const facts = (url) => [FIELDS.map((field) => url[field]), [...url.searchParams], String(url.searchParams)];
  let answered = 0;
  holds(address, fc.constantFrom(undefined, "https://b.test/c/d?e=f#g", "http://b.test:81"), (text, base) => {
    let ours = [];
    try {
      ours = facts(new PureUrl(text, base));
    } catch {
      return;
    }
    answered++;
    expect(ours).toEqual(facts(new URL(text, base)));
  });
  expect(answered).toBeGreaterThan(50);
});

test.for([
  "() => { let n = (1, 2), m; [1, 2].forEach(x => { n += x; m = { n, x } }); return [n, m] }",
  "() => { let n = 1; const f = (n) => n + 1; return [f(5), n] }",
  "() => { let n = 1; const f = () => { let n = 7; return n++ }; return [f(), n, { n: 3 }.n] }",
  "() => { let a = 1, b = 2; (() => { [a, b] = [b, a] })(); return [a, b] }",
  "function () { var s = ''; [1].map(function (x) { s += x }); return { ...{ s, t: 1 }, t: 2, ...null, [s]: { ...[3] } } }",
  "async () => ({ ...(await { a: 1 }), b: await 1 + 1 })",
])("lowering keeps the meaning of %s", async (source) => {
  const run = (text) => new Function("$await", "$assign", `return (${text})()`)((value) => value, Object.assign);
  expect(run(lower(source))).toEqual(await run(source));
});

test("a cookie that could be an ordinary word is masked only after its name", () => {
  const credentials = [
    { name: "lang", value: "en" },
    { name: "sid", value: "a%2Fb-0123456" },
  ];
  expect(maskCredentials('"lang=en; en a/b-0123456 a%2Fb-0123456 slang=en"', credentials)).toBe(
    '"lang=•••; en ••• ••• slang=en"',
  );
});
