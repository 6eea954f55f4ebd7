import { expect, test } from "vitest";
import { diagnose, retryAfterMs } from "../../src/page/diagnosis.ts";
import { matchesUrl } from "../../src/policy/urls.ts";

const headers = (given) => (name) => given[name];

test.for([
  [{ status: 200 }, undefined, false],
  [{ status: 401 }, "authentication", false],
  [{ status: 402 }, "paywall", false],
  [{ status: 403, given: { "x-robots-tag": "noindex" } }, "permission", false],
  [{ status: 403, given: { "x-ratelimit-remaining": "0" } }, "rate_limit", false],
  [{ status: 503, given: { "cf-mitigated": "challenge" } }, "captcha", false],
  [{ status: 415 }, "unsupported", false],
  [{ status: 200, mimeType: "video/mp4" }, "unsupported", false],
  [{ status: 429 }, "rate_limit", true],
  [{ status: 500 }, "error", false],
  [{ status: 504 }, "error", true],
  [{ netError: "net::ERR_CONNECTION_RESET" }, "network", true],
  [{ netError: "net::ERR_NAME_NOT_RESOLVED" }, "network", false],
  [{ netError: "net::ERR_BLOCKED_BY_CLIENT" }, "policy", false],
])("the answer %j is of the class %s; transient: %s", ([{ given = {}, ...observed }, kind, transient]) => {
  const found = diagnose({ url: "https://example.com/", header: headers(given), ...observed });
  expect([found?.kind, found?.transient ?? false]).toEqual([kind, transient]);
});

test.for([
  [{ "retry-after": " 120 " }, 120_000],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:30 GMT" }, 20_000],
  [{ "retry-after": "Thu Jan  1 00:00:30 1970" }, 20_000],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:05 GMT" }, 0],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:03 GMT", date: "Wed, 21 Oct 2015 07:28:00 GMT" }, 3000],
  [{ "retry-after": "-1" }, undefined],
  [{ "retry-after": "soon" }, undefined],
])("%j asks for a wait of %s ms", ([given, ms]) => {
  expect(retryAfterMs(headers(given), 10_000)).toBe(ms);
});

test.for([
  ["/account", "https://a.example/account/home?x=1", true],
  ["/account", "https://a.example/login?next=/account", false],
  ["**/orders/*/done", "https://a.example/orders/7/done", true],
  ["step=2", "https://a.example/?step=2", true],
  ["#/inbox", "https://a.example/?a=1#/inbox", true],
])("until_url %s, at %s: %s", ([pattern, url, matches]) => {
  expect(matchesUrl(pattern, url)).toBe(matches);
});
