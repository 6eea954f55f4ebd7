import { beforeAll, describe, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { ARTICLE, answering, NAMED_HOSTS, onHost, recaptcha, SIGN_IN_FORM } from "../support/troubles.ts";
import { managedTest, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld({ config: NAMED_HOSTS });
const owner = ownerOf(world);
beforeAll(() => owner.start());

const go = (url) => agent.call("navigate", { url });
const classOf = (text) => /^failure: (\w+) \(.+\)$/m.exec(text)?.[1];

describe("a page gets the class that its evidence shows", () => {
  test.for([
    ["error", 500, "<h1>Oops</h1><p>Perhaps you need to sign in, or to subscribe.</p>"],
    ["error", 404, `<h1>Not found</h1>${SIGN_IN_FORM}`],
    ["unknown", 200, "<h1>Something went wrong</h1>"],
    ["permission", 403, "<h1>Forbidden</h1>"],
    ["authentication", 403, SIGN_IN_FORM],
    ["authentication", 200, "<p>You must be logged in to view this page.</p>"],
    ["paywall", 200, `${ARTICLE}<div class=paywall-box><p>Subscribe for €1 a week</p></div>`],
    ["paywall", 200, `<h1>News</h1>${ARTICLE}<p>Subscribe to continue reading</p>`],
    ["robots", 403, "<h1>Forbidden</h1><p>This path is disallowed by our robots.txt.</p>"],
    ["unsupported", 200, "<h1>Your browser is not supported</h1>"],
    ["captcha", 200, "<div class=h-captcha data-sitekey=k></div>"],
    ["captcha", 200, "<div class=cf-turnstile data-sitekey=k></div>"],
    ["captcha", 503, "<title>Just a moment...</title><h1>Checking your browser before you go on</h1>"],
    [undefined, 200, SIGN_IN_FORM],
    [
      undefined,
      200,
      `<article class=tag-paywall><h1 id=paywalls>Paywalls</h1><p>They say "Subscribe to continue reading".</p></article>`,
    ],
    [
      undefined,
      200,
      `<h1>On CAPTCHAs</h1><p>reCAPTCHA has you verify you are human.</p><code>&lt;div class="g-recaptcha"&gt;</code>`,
    ],
    [undefined, 200, "<h1>About robots.txt</h1><p>Some paths are disallowed by robots.txt.</p>"],
    [undefined, 200, `${ARTICLE}<div class=paywall hidden>Subscribe to continue reading</div>`],
    [undefined, 200, `${ARTICLE}<form><div class=g-recaptcha data-sitekey=k></div></form>`],
  ])("%s: %i %s", async ([expected, status, html]) => {
    const { url, times } = answering(site, [status, html]);
    expect(classOf(await go(url))).toBe(expected);
    expect(times).toHaveLength(1);
  });

  test("a sign-in page is a wall when a header or a script led there from elsewhere", async () => {
    const login = site.page(SIGN_IN_FORM);
    for (const answer of [
      [302, "", { location: login }],
      [200, `<script>location.replace("${login}")</script>`],
    ])
      expect(await go(answering(site, answer).url)).toContain(
        "failure: authentication (redirected to a password form)",
      );
  });

  test("an invisible badge is no CAPTCHA, and one that a click brings up is", async () => {
    const page = `<div class=grecaptcha-badge>${recaptcha(site, "size=invisible")}</div>
      <button class=g-recaptcha data-sitekey=k onclick="box.hidden = false">Next</button><div id=box hidden class=h-captcha></div>`;
    expect(classOf(await agent.open(page))).toBeUndefined();
    expect(classOf(await agent.call("click", { target: "Next" }))).toBe("captcha");
  });

  test("a download that breaks off", async () => {
    const url = site.route("/broken.zip", (_, response) => {
      response.writeHead(200, { "content-type": "application/zip", "content-length": 100_000 });
      response.write("x".repeat(5000), () => response.socket.end());
    });
    await agent.open(`<a href="${url}">Get</a>`);
    let told = await agent.call("click", { target: "Get" });
    const allTold = async () => {
      told += await agent.call("snapshot");
      return told;
    };
    await expect.poll(allTold).toMatch(/failure: download \(.+\)/);
  });
});

test("a CAPTCHA takes no input from an agent, and the form around it does", async () => {
  await agent.open(`<input aria-label=Name><input name=captcha aria-label=Letters>
    <div class=g-recaptcha><button>Check</button></div><label><input type=checkbox>I'm not a robot</label>`);
  await agent.call("type", { target: "Name", text: "Ada" });
  await agent.fails("captcha", "type", { target: "Letters", text: "abc" });
  for (const target of ["Check", "I'm not a robot"]) await agent.fails("captcha", "click", { target });
  await agent.call("press_key", { key: "Tab" });
  await agent.fails("captcha", "type", { text: "abc" });
});

describe("a retry", () => {
  test("follows a transient failure of a GET, and is told", async () => {
    const { url, times } = answering(site, [503], [502], [200]);
    const text = await go(url);
    expect(text).toContain("note: retried 2 times, after HTTP 503, HTTP 502");
    expect([classOf(text), times.length]).toEqual([undefined, 3]);
    expect(text).not.toContain("request:");
  });

  test("follows a dropped connection", async () => {
    // The browser itself tries once more when a connection that it kept is dropped.
    const { url } = answering(site, "drop", "drop", [200]);
    expect(await go(onHost("dropping.test", url))).toMatch(/opened .*heading "Hello"/s);
  });

  test("is made no more than `retries` times", async () => {
    const { url, times } = answering(site, [503]);
    expect(classOf(await go(url))).toBe("error");
    expect(times).toHaveLength(3);
  });

  test("waits out a short Retry-After, and reports a long one", async () => {
    const brief = answering(site, [429, "", { "retry-after": "1" }], [200]);
    expect(await go(brief.url)).toContain('heading "Hello"');
    expect(brief.times[1] - brief.times[0]).toBeGreaterThanOrEqual(990);

    const long = answering(site, [429, "Slow down", { "retry-after": new Date(Date.now() + 3_600_000).toUTCString() }]);
    const url = onHost("busy.test", long.url);
    expect(await go(url)).toMatch(/failure: rate_limit \(HTTP 429; Retry-After: 3\d{3} s\)/);
    await agent.fails("repeated", "navigate", { url });
    expect(long.times).toHaveLength(1);
  });

  test("never sends a POST again", async () => {
    const { url, times } = answering(site, [503]);
    await agent.open(`<form method=post action="${url}"><button>Go on</button></form>`);
    expect(classOf(await agent.call("click", { target: "Go on" }))).toBe("error");
    expect(times).toHaveLength(1);
  });
});

describe("a stable failure", () => {
  test("is answered without a request until the task changes something on that site", async () => {
    const page = answering(site, [403], [200]);
    const url = onHost("shop.test", page.url);
    const change = async (host) => {
      await go(onHost(host, site.page(`<button onclick="this.after('Joined')">Join</button>`)));
      await agent.call("click", { target: "Join" });
    };
    await go(url);
    await change("other.test");
    expect(await agent.fails("repeated", "navigate", { url: `${url}#top` })).toContain(
      "failure: permission (HTTP 403)",
    );
    expect(page.times).toHaveLength(1);
    await change("www.shop.test");
    expect(classOf(await go(url))).toBeUndefined();
  });

  test("is tried again once the owner has acted", async () => {
    const url = onHost("shop.test", answering(site, [404], [200]).url);
    await go(url);
    await agent.fails("repeated", "navigate", { url });
    await owner.run(["resume"]);
    expect(classOf(await go(url))).toBeUndefined();
  });

  managedTest("is always tried again on a development server", async () => {
    const { url } = answering(site, [404], [200]);
    await go(url);
    expect(classOf(await go(url))).toBeUndefined();
  });
});
