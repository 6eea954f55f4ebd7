import fc from "fast-check";
import { expect, test } from "vitest";
import { addressOf } from "../../src/policy/address.ts";
import { parsePattern } from "../../src/policy/patterns.ts";
import { holdsPrivateUrl } from "../../src/policy/public-tools.ts";
import { Rules } from "../../src/policy/rules.ts";
import { overlaid } from "../../src/policy/settings.ts";
import { holds, pageText } from "../support/property.ts";

const covers = (pattern, url) => parsePattern(pattern).covers(addressOf(url));
const verdict = (settings, url, profile) => new Rules([settings], profile).judge(url).verdict;

const label = fc.stringMatching(/^[a-w][a-z0-9]{0,5}$/);
const host = fc.array(label, { minLength: 2, maxLength: 4 }).map((labels) => labels.join("."));

test.each([
  ["example.com", "http://example.com:8080/a?b#c", true],
  ["example.com", "https://EXAMPLE.com./", true],
  ["example.com", "https://www.example.com/", false],
  ["example.com", "https://example.com.evil.test/", false],
  ["example.com", "https://evilexample.com/", false],
  ["example.com", "https://example.com@evil.test/", false],
  ["example.com", "https://evil.test\\@example.com/", false],
  ["example.com", "https://evil.test/example.com", false],
  ["HTTPS://Example.COM./", "https://example.com/a", true],
  ["https://example.com", "http://example.com/", false],
  ["*://example.com:*/*", "http://example.com:1/a", true],
  ["example.com:443", "https://example.com/", true],
  ["http://localhost:3000", "http://localhost:30001/", false],
  ["*.example.org", "https://a.b.example.org/", true],
  ["*.example.org", "https://example.org/", false],
  ["*.example.org", "https://evil.test/.example.org", false],
  ["bücher.example", "https://xn--bcher-kva.example/", true],
  ["xn--bcher-kva.example", "https://BÜCHER.example/", true],
  ["*.bücher.example", "https://a.bücher.example/", true],
  ["127.0.0.1", "http://127.1/", true],
  ["127.0.0.1", "http://0x7f.0.0.1/", true],
  ["127.0.0.1", "http://[::ffff:7f00:1]/", true],
  ["127.1", "http://2130706433/", true],
  ["[::1]:3000", "http://[0:0::1]:3000/", true],
  ["::1", "http://[::1]/", true],
  ["192.168.*", "http://192.168.1.1/", true],
  ["192.168.*", "http://192.168.evil.test/", false],
  ["10.0.0.0/8", "http://10.9.8.7/a", true],
  ["10.0.0.0/8", "http://11.0.0.0/8", false],
  ["example.com/docs", "https://example.com/docs/a", true],
  ["example.com/docs", "https://example.com/docs-private", false],
  ["example.com/docs/*", "https://example.com/docs", true],
  ["example.com/docs/*", "https://example.com/docs/..%2fadmin", false],
  ["example.com/docs/*", "https://example.com/admin/..%2fdocs/a", false],
  ["example.com/*/raw", "https://example.com/a/raw?b", true],
  ["example.com/find?q=*", "https://example.com/find?q=a", true],
])("%s on %s: %s", (pattern, url, expected) => expect(covers(pattern, url)).toBe(expected));

test.each(["/admin", "/ADMIN/a", "/%61dmin", "//admin", "/a/..%2fadmin", "/admin;x/a", "/admin/%ff%61"])(
  "a denied path is denied as %s too",
  (path) => expect(verdict({ deny: ["example.com/admin/*"] }, `https://example.com${path}`)).toBe("deny"),
);

test.each(["", "a b", ".example.com", "htps://example.com", "a@b.com", "example.com:x", "a.com,b.com", "a.com/#b"])(
  "%j is no pattern",
  (text) => expect(() => parsePattern(text)).toThrow(/is not a pattern; /),
);

test("a host's pattern matches that host in any spelling, and no host that merely holds it", () => {
  holds(host, label, (name, other) => {
    for (const url of [`http://${name}`, `https://${other}@${name.toUpperCase()}.:8/${other}`])
      expect(covers(name, url)).toBe(true);
    for (const fake of [`${other}${name}`, `${other}.${name}`, `${name}.${other}`, `${name}@x.test`, `x.test/${name}`])
      expect(covers(name, `https://${fake}`)).toBe(false);
  });
});

test("a wildcard matches as the regular expression that it stands for does", () => {
  const part = (unit) => fc.string({ unit, minLength: 1, maxLength: 6 });
  holds(part(fc.constantFrom("a", "b", "*")), part(fc.constantFrom("a", "b")), (pattern, text) => {
    const expected = new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text);
    expect(covers(`${pattern}.test`, `http://${text}.test`)).toBe(expected);
    expect(covers(`x.test/${pattern}`, `http://x.test/${text}`)).toBe(expected);
  });
});

test("any text is a pattern or is refused as none, and any text gets a verdict", () => {
  const rules = new Rules([{ allow: ["example.com"] }]);
  holds(pageText, (text) => {
    try {
      expect(parsePattern(parsePattern(text).text).text).toBe(parsePattern(text).text);
    } catch (error) {
      expect(error.code).toBe("bad_input");
    }
    expect(rules.judge(`https://x.test/${text}`).verdict).toBe("ask");
    expect(rules.judge(`x${text}`).verdict).toBe("deny");
  });
});

test("a further layer never makes a verdict more open", () => {
  const hosts = fc.constantFrom("a.test", "b.test", "x.a.test", "10.0.0.1");
  const list = fc.array(fc.oneof(hosts, fc.constantFrom("*", "*.a.test")), { maxLength: 3 });
  const mode = fc.constantFrom("allow-list", "block-list");
  const settings = fc.record({ mode, allow: list, deny: list, sensitive_patterns: list }, { requiredKeys: [] });
  const rank = (layers, name) => ["allow", "ask", "deny"].indexOf(new Rules(layers).judge(`http://${name}`).verdict);
  holds(settings, settings, hosts, (home, project, name) => {
    const together = rank([home, overlaid(home, project)], name);
    expect(together).toBe(Math.max(rank([home], name), rank([overlaid(home, project)], name)));
  });
});

test("deny comes before sensitive, that before allow, and that before the mode", () => {
  const url = "https://a.test/";
  const listed = { mode: "allow-list", allow: ["a.test"] };
  expect(verdict({ mode: "allow-list" }, url)).toBe("ask");
  expect(verdict(listed, url)).toBe("allow");
  expect(verdict({ ...listed, sensitive_patterns: ["a.test"] }, url)).toBe("ask");
  expect(verdict({ ...listed, sensitive_patterns: ["a.test"], deny: ["a.test"] }, url)).toBe("deny");
  expect([verdict({}, url), verdict({ allow: ["b.test"] }, url), verdict({}, url, "own")]).toEqual([
    "allow",
    "ask",
    "ask",
  ]);
});

test.each([
  "10.0.0.1",
  "172.16.0.1",
  "192.168.1.1",
  "169.254.1.1",
  "100.64.0.1",
  "0.0.0.0",
  "0xc0.168.1",
  "[fe80::1]",
  "[fd00::1]",
  "[::ffff:10.0.0.1]",
  "printer.local",
])("the private address %s asks unless it is listed by name", (name) => {
  const url = `http://${name}/`;
  expect([{}, { allow: ["*"] }, { allow: [name] }].map((one) => verdict(one, url))).toEqual(["ask", "ask", "allow"]);
});

test.each(["localhost", "127.0.0.2", "[::1]", "8.8.8.8"])("%s follows the mode", (name) => {
  expect([{}, { mode: "allow-list" }].map((one) => verdict(one, `http://${name}/`))).toEqual(["allow", "ask"]);
});

test.each([
  ["www.bankofx.example", "*.bank*"],
  ["chase.com", "*.chase.com"],
  ["secure.chase.com", "*.chase.com"],
  ["accounts.google.com/signin", "accounts.google.com"],
  ["dashboard.stripe.com", "*.stripe.com"],
  ["admin.example.com", "admin.*"],
  ["eu-west-1.console.aws.amazon.com", "*.console.aws.amazon.com"],
  ["github.com/Settings", "github.com/settings/*"],
  ["github.com/nodejs/node", undefined],
  ["www.google.com", undefined],
  ["example.com/admin.php", undefined],
])("the sensitive pattern of %s is %s", (address, pattern) => {
  expect(new Rules([{}]).sensitivePattern(`https://${address}`)).toBe(pattern);
});

test.each([
  ["https://tool.test/?url=https://example.com/a&lang=en", false],
  ["https://tool.test/https://example.com/a", false],
  ["https://tool.test/?key=abcdef123456&back=https://tool.test/login", false],
  ["https://tool.test/http://localhost:3000/", true],
  ["https://tool.test/?url=http%253A%252F%252F10.0.0.1", true],
  ["https://tool.test/?url=https://example.com/a?b=1&token=abc", true],
  ["https://tool.test/#url=file:///etc/hosts", true],
  ["https://tool.test/?url=192.168.1.4:8080/a", true],
  ["url=https%3A%2F%2Fexample.com%2Fa&csrf_token=abc", false],
  ["url=https%3A%2F%2Fme%3Apw%40example.com&go=1", true],
  ["see https://example.com/a and wiki.internal/plan", true],
  ["version 10.2.1 costs 3.50", false],
])("for a public tool, %s holds a private address: %s", (text, expected) => {
  expect(holdsPrivateUrl(text, text.startsWith("https://tool") ? text : "https://tool.test/")).toBe(expected);
});
