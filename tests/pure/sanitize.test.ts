import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isPrivateUrl, sanitizeUrl } from "../../src/policy/sanitize.ts";
import { holds, pageText } from "../support/property.ts";

test.each([
  "https://a.example/",
  "https://a.example/docs/getting-started",
  "https://a.example/page-12",
  "https://a.example/orders/1234",
  "https://a.example/docs/oauth/scopes",
  "https://a.example/2024/01/15/how-to-log-in-to-a-vm.html",
  "https://a.example/wiki/List_of_HTTP_status_codes",
  "https://a.example/api/XMLHttpRequest/getElementsByClassName",
  "https://a.example/files/python-3.11.2-amd64.exe",
  "https://a.example/package/@scope/name@1.2.3",
  "https://a.example/internationalization/%E6%BC%A2%E5%AD%97",
  "http://127.0.0.1:3000/a",
  "http://[::1]:3000/a",
  "http://localhost:3000/a",
  "http://app.localhost/a",
  "about:blank",
])("%s is kept as it is, and is not private", (url) => {
  expect(sanitizeUrl(url)).toBe(url);
  expect(isPrivateUrl(url)).toBe(false);
});

test.each([
  ["https://me:pw@a.example/path?q=1#top", "https://a.example/path"],
  ["https://a.example/d/550e8400-e29b-41d4-a716-446655440000/edit", "https://a.example/d/•••/edit"],
  ["https://a.example/f/eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2ln", "https://a.example/f/•••"],
  ["https://a.example/invite/blue-fox", "https://a.example/invite/•••"],
  ["https://a.example/api/token/abc/def", "https://a.example/api/token/•••/•••"],
  ["https://a.example/cart;jsessionid=12AB", "https://a.example/cart;•••"],
  ["https://a.example/users/ada%40b.example/posts", "https://a.example/users/•••/posts"],
  ["https://a.example/account/reset/abc", "https://a.example/•••"],
  ["https://a.example/users/Sign_In?next=/", "https://a.example/•••"],
  ["https://a.example/wp-login.php", "https://a.example/•••"],
  ["https://a.example/oauth2/callback?code=1", "https://a.example/•••"],
  ["https://login.a.example/tenant", "https://login.a.example/•••"],
  ["http://10.0.0.5:8080/status", "http://•••/status"],
  ["http://0xc0.0xa8.0.1/", "http://•••/"],
  ["http://[::ffff:192.168.0.1]/", "http://•••/"],
  ["http://[fd00::1]/", "http://•••/"],
  ["http://wiki/", "http://•••/"],
  ["https://git.corp.a.example/x", "https://•••/x"],
  ["https://db.internal./x", "https://•••/x"],
  ["data:text/plain,hello", "data:•••"],
  ["no address", "•••"],
])("%s is private, and is kept as %s", (url, kept) => {
  expect(sanitizeUrl(url)).toBe(kept);
  expect(isPrivateUrl(url)).toBe(true);
});

test.each([
  ["?page=2", false],
  ["?q=red+shoes&sort=price&code=US#reviews", false],
  ["?author=ada&keyword=tea", false],
  ["?next=https://b.example/a", false],
  ["?access_token=1", true],
  ["?X-Amz-Signature=ab", true],
  ["?code=481516", true],
  ["?id=9f86d081884c7d659a2feaa0c55ad015", true],
  ["?to=ada@b.example", true],
  ["?next=http%3A%2F%2F10.0.0.5%2F", true],
  ["#id_token=1", true],
  ["#/reset/abc", true],
])("whether %s makes an address private: %s", (rest, isPrivate) => {
  expect(isPrivateUrl(`https://a.example/list${rest}`)).toBe(isPrivate);
});

test("a random token is masked wherever it is in the path, and makes a query private", () => {
  const encoding = fc.constantFrom("hex", "base64url", "base64");
  holds(fc.nat(), fc.integer({ min: 16, max: 48 }), encoding, fc.webPath(), (seed, bytes, spelling, path) => {
    const random = createHash("sha512").update(String(seed)).digest().subarray(0, bytes);
    const token = encodeURIComponent(random.toString(spelling));
    expect(sanitizeUrl(`https://a.example${path}/${token}/view`)).not.toContain(token);
    expect(isPrivateUrl(`https://a.example/?x=${token}`)).toBe(true);
  });
});

test("whatever is given, what is kept has no credentials, query or fragment, and stays the same if sanitized again", () => {
  const web = fc.webUrl({
    withQueryParameters: true,
    withFragments: true,
    authoritySettings: { withUserInfo: true, withIPv4: true, withIPv6: true, withPort: true },
  });
  const odd = pageText.map((text) => `http://10.0.0.1/${text}`);
  holds(fc.oneof(web, odd, pageText), (url) => {
    const kept = sanitizeUrl(url);
    expect(kept).not.toMatch(/[?#\s]|^https?:\/\/[^/]*@/);
    expect(sanitizeUrl(kept)).toBe(kept);
    if (kept.includes("•••")) expect(isPrivateUrl(url)).toBe(true);
  });
});
