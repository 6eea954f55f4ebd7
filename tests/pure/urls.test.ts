import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeUrl, normalizeUrl } from "../../src/policy/urls.ts";
import { holds, pageText } from "../support/property.ts";

test.each([
  ["example.com/a", "https://example.com/a"],
  ["  https://example.com/a b \n", "https://example.com/a%20b"],
  ["//example.com", "https://example.com/"],
  ["example.com:80/a", "http://example.com/a"],
  ["example.com:443", "https://example.com/"],
  ["example.com:8080", "http://example.com:8080/"],
  ["example.com?next=http://a.example:81", "https://example.com/?next=http://a.example:81"],
  ["localhost:3000", "http://localhost:3000/"],
  ["app.localhost", "http://app.localhost/"],
  ["192.0.2.1/a", "http://192.0.2.1/a"],
  ["[::1]:3000", "http://[::1]:3000/"],
  ["about:blank", "about:blank"],
])("%j means %s", (typed, meant) => expect(normalizeUrl(typed)).toBe(meant));

test.each(["two words", "/a/path", "./page.html", "http://", "?q"])("%j is no address", (typed) => {
  expect(() => normalizeUrl(typed)).toThrow("is not a web address");
});

test("whatever is typed is refused, or becomes a settled address that is allowed only if it is the web's", () => {
  const start = fc.constantFrom(
    "",
    "http://",
    "HTTPS:",
    "a.example",
    "file:",
    "javascript:",
    "data:",
    "blob:",
    "view-source:",
  );
  holds(start, pageText, (scheme, rest) => {
    let url = "";
    try {
      url = normalizeUrl(scheme + rest);
    } catch (error) {
      return error.code === "bad_input";
    }
    expect(judgeUrl(url).allow).toBe(/^https?:\/\//.test(url));
    if (judgeUrl(url).allow) expect(normalizeUrl(url)).toBe(url);
    if (/^(file|javascript|data|blob|view-source):/.test(scheme)) expect(judgeUrl(url).allow).toBe(false);
  });
});
