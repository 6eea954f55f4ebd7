import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { ANY_TEST_HOST, hostsOf } from "../support/hosts.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { createWorld, IN_OWN_BROWSER, managedTest, refOf } from "../support/world.ts";

const POLICY = `allow: [ok.test, "*.ok.test"]\ndeny: [no.test]\n`;

let world = {};
let owner = {};
let agent = {};
let hosts = {};

beforeAll(async () => {
  world = await createWorld({ config: ANY_TEST_HOST });
  owner = ownerOf(world);
  hosts = hostsOf(world.site);
  await owner.start();
  agent = await world.connect();
});
afterAll(() => world.destroy());
beforeEach(async () => {
  owner.setPolicy(POLICY);
  await agent.call("close");
});

const open = (html, host = "ok.test") => agent.call("navigate", { url: hosts.page(host, html).url });
const collect = (id) => outcome(agent, "wait_for", { id });

/** The request that holds up a call, or else the tab's next one: the page may move only after the call's end. */
async function heldBy(tool, input) {
  let text = await agent.call(tool, input);
  if (!text.startsWith("pending ")) text = await agent.call("wait_for", { text: "Arrived" });
  expect(text).toContain("the owner's permission");
  return requestOf(text);
}

const WAYS = {
  "an address": (url) => ["navigate", { url }],
  "a redirect": (url) => ["navigate", { url: hosts.redirect("ok.test", hosts.redirect("a.ok.test", url).url).url }],
  "a meta refresh": (url) => [
    "navigate",
    { url: hosts.page("ok.test", `<meta http-equiv=refresh content="0;url=${url}">`).url },
  ],
  "a script": (url) => ["navigate", { url: hosts.page("ok.test", `<script>location = "${url}"</script>`).url }],
  async "a form"(url) {
    await open(`<form method=post action="${url}"><input name=q value=kept><button>Search</button></form>`);
    return ["click", { target: "Search" }];
  },
};

test.each(Object.keys(WAYS))("an unlisted host reached by %s gets no request until the owner agrees", async (way) => {
  const target = hosts.page("off.test");
  const id = await heldBy(...(await WAYS[way](target.url)));
  expect(target.hits()).toEqual([]);
  await owner.approve(id);
  expect(await collect(id)).toContain("Arrived");
  expect(target.hits().map(({ body }) => body)).toEqual([way === "a form" ? "q=kept" : ""]);
});

test.each(["an address", "a redirect", "a form"])("a denied host reached by %s gives policy", async (way) => {
  const target = hosts.page("no.test");
  await open("<h1>Before</h1>");
  expect(await agent.fails("policy", ...(await WAYS[way](target.url)))).toContain("deny: no.test");
  expect(await agent.call("snapshot")).toMatch(/^t\d+ http:\/\/ok\.test/);
  expect(target.hits()).toEqual([]);
});

test("the owner's no gives denied, and leaves the page as it was", async () => {
  const target = hosts.page("off.test");
  await open(`<input aria-label=Note><a href="${target.url}">Away</a>`);
  await agent.call("type", { target: "Note", text: "unsaved" });
  const id = await heldBy("click", { target: "Away" });
  expect(await owner.requests()).toMatchObject([{ id, kind: "open", origin: new URL(target.url).origin }]);
  await owner.deny(id);
  expect(await collect(id)).toMatch(/^denied: /);
  expect(await agent.call("snapshot")).toContain("unsaved");
  expect(target.hits()).toEqual([]);
});

test("a plain yes covers one page load with its redirects, its frames and reading it, and no more", async () => {
  const next = hosts.page("off.test");
  const frame = hosts.page("off.test", "<p>Framed</p>");
  const first = hosts.page("off.test", `<iframe src="${frame.url}"></iframe><a href="${next.url}">Next</a>`);
  const input = { url: hosts.redirect("off.test", first.url).url };
  const id = await heldBy("navigate", input);
  await owner.approve(id);
  expect(await outcome(agent, "navigate", input)).toContain("Next");
  expect(await agent.call("wait_for", { text: "Framed" })).not.toMatch(/^pending/);
  const again = await heldBy("click", { target: "Next" });
  await owner.approve(again, "task");
  await collect(again);
  expect(await open("<h1>Free</h1>", "off.test")).toContain("Free");
});

test("going back to a page that was allowed once asks again", async () => {
  const once = hosts.page("off.test");
  const id = await heldBy("navigate", { url: once.url });
  await owner.approve(id);
  await collect(id);
  await open("<h1>Listed</h1>");
  expect(await heldBy("navigate_back")).not.toBe(id);
  expect(once.hits()).toHaveLength(1);
});

test("a page that moves between calls holds the next call, and a new navigation withdraws the request", async () => {
  const target = hosts.page("off.test");
  const go = await leavesOnCue(target.url);
  go();
  await expect.poll(owner.requests).toHaveLength(1);
  const [{ id }] = await owner.requests();
  expect(requestOf(await agent.call("snapshot"))).toBe(id);
  expect(await open("<h1>Elsewhere</h1>")).toContain("Elsewhere");
  expect(await owner.requests()).toEqual([]);
  expect(target.hits()).toEqual([]);
});

/** Opens a page that leaves for an address when the returned function is called. */
async function leavesOnCue(url) {
  let go = () => {};
  const cue = new Promise((resolve) => {
    go = resolve;
  });
  const events = hosts.route("ok.test", async (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n");
    await cue;
    response.write("data: go\n\n");
  });
  await open(`<h1>Waiting</h1><script>new EventSource("${events.url}").onmessage = () => location = "${url}"</script>`);
  return go;
}

managedTest("a tab whose task has ended goes nowhere off the list, and asks nobody", async () => {
  const target = hosts.page("off.test");
  const hop = hosts.redirect("ok.test", target.url);
  const go = await leavesOnCue(hop.url);
  await agent.call("close");
  go();
  await expect.poll(hop.hits).toHaveLength(1);
  expect(await owner.requests()).toEqual([]);
  expect(target.hits()).toEqual([]);
});

test("a new navigation withdraws one that waits for the owner", async () => {
  const id = await heldBy("navigate", { url: hosts.page("off.test").url });
  await open("<h1>Elsewhere</h1>");
  expect(await collect(id)).toContain("withdrawn");
});

test("an edit settles a waiting request either way", async () => {
  const allowed = await heldBy(...WAYS["a redirect"](hosts.page("off.test").url));
  owner.setPolicy("allow: [ok.test, off.test]");
  expect(await collect(allowed)).toContain("Arrived");
  const denied = await heldBy("navigate", { url: hosts.page("other.test").url });
  owner.setPolicy("deny: [other.test, off.test]");
  expect(await collect(denied)).toMatch(/^policy: /);
  expect(await owner.requests()).toEqual([]);
  expect(await agent.fails("policy", "snapshot")).not.toContain("Arrived");
  await agent.fails("policy", "network_requests");
});

test.each([
  ["a link", (url) => `<a href="${url}" target=_blank>Open</a>`, {}],
  ["window.open", (url) => `<button onclick="open('${url}', '', 'noopener')">Open</button>`, {}],
  ["the middle button", (url) => `<a href="${url}">Open</a>`, { button: "middle" }],
])("a popup from %s waits for the owner", async (_, html, how) => {
  const target = hosts.page("off.test");
  await open(html(target.url));
  await agent.call("click", { target: "Open", ...how });
  await expect.poll(owner.requests).toHaveLength(1);
  expect(target.hits()).toEqual([]);
  await owner.approve((await owner.requests())[0].id);
  await expect.poll(target.hits).toHaveLength(1);
});

test("a popup to a denied host is closed", async () => {
  const target = hosts.page("no.test");
  await open(`<a href="${target.url}" target=_blank>Open</a>`);
  let said = (await agent.result("click", { target: "Open" })).text;
  await expect.poll(async () => (said += (await agent.result("snapshot")).text)).toContain("deny: no.test");
  await expect.poll(async () => (await agent.call("tabs", { action: "list" })).match(/^t\d+/gm)).toHaveLength(1);
  expect(target.hits()).toEqual([]);
});

test("an unlisted frame is blocked and shown as such, however deep", async () => {
  const [off, nested, denied] = ["off.test", "deep.test", "no.test"].map((host) => hosts.page(host));
  const frame = (url) => `<iframe src="${url}"></iframe>`;
  const middle = hosts.page("cross.test", `<p>Middle</p>${frame(hosts.redirect("ok.test", nested.url).url)}`);
  owner.setPolicy("allow: [ok.test, cross.test]\ndeny: no.test");
  await open(`${frame(off.url)}${frame(middle.url)}<iframe sandbox srcdoc='${frame(denied.url)}'></iframe>`);
  await expect.poll(async () => (await agent.call("snapshot")).match(/this frame is blocked/g)).toHaveLength(3);
  expect([off, nested, denied].flatMap(({ hits }) => hits())).toEqual([]);
  expect(await owner.requests()).toEqual([]);
});

test("a page's scripts may come from an unlisted host, and nothing from a denied one", async () => {
  const denied = hosts.page("no.test");
  const fetches = `fetch("${denied.url}?worker", {mode: "no-cors"}).catch(() => {})`;
  const worker = hosts.script("ok.test", `${fetches}.then(() => postMessage(1))`);
  // In the owner's browser a shared worker is theirs too, and is not gated.
  const sharedWork = IN_OWN_BROWSER ? "Promise.resolve()" : fetches;
  const shared = hosts.script("ok.test", `onconnect = ({ports}) => ${sharedWork}.then(() => ports[0].postMessage(1))`);
  const library = hosts.script(
    "cdn.test",
    `const ended = (thing, event) => new Promise((end) => { thing.onload = thing.onerror = thing[event] = end });
     navigator.sendBeacon("${denied.url}?beacon");
     Promise.all([
       fetch("${denied.url}?fetch").catch(() => {}),
       ended(Object.assign(new Image(), {src: "${denied.url}?image"})),
       new FontFace("f", "url(${denied.url}?font)").load().catch(() => {}),
       ended(new EventSource("${denied.url}?events")),
       ended(new Worker("${worker.url}"), "onmessage"),
       ended(new SharedWorker("${shared.url}").port, "onmessage"),
     ]).then(() => document.body.append("All tried"))`,
  );
  await open(`<body><script src="${library.url}"></script>`);
  await agent.call("wait_for", { text: "All tried" });
  expect(denied.hits().map(({ search }) => search)).toEqual([]);
});

test("an unlisted page is neither prefetched nor prerendered", async () => {
  const target = hosts.page("off.test");
  const rules = JSON.stringify({ prefetch: [{ urls: [target.url] }], prerender: [{ urls: [target.url] }] });
  const ends = "document.body.append('Tried')";
  await open(
    `<body><script type=speculationrules>${rules}</script>
     <link rel=prefetch href="${target.url}" onload="${ends}" onerror="${ends}">`,
  );
  await agent.call("wait_for", { text: "Tried" });
  expect(target.hits()).toEqual([]);
});

test("what a service worker fetches or makes up is judged too", async () => {
  const [made, fetched, denied] = ["localhost", "localhost", "no.test"].map((host) => hosts.page(host));
  const worker = hosts.script(
    "localhost",
    `onactivate = (event) => event.waitUntil(clients.claim());
     onfetch = (event) => event.respondWith(event.request.url.endsWith("${made.path}")
       ? new Response("<h1>Made up</h1>", {headers: {"content-type": "text/html"}}) : fetch(event.request))`,
  );
  owner.setPolicy("allow: [ok.test, localhost]\ndeny: no.test");
  await open(
    `<body><script>navigator.serviceWorker.register("${worker.path}");
     navigator.serviceWorker.oncontrollerchange = () =>
       fetch("${denied.url}", {mode: "no-cors"}).catch(() => {}).then(() => document.body.append("Controlled"))</script>`,
    "localhost",
  );
  await agent.call("wait_for", { text: "Controlled" });
  expect(denied.hits()).toEqual([]);

  owner.setPolicy(POLICY);
  const links = `<a href="${made.url}">Made</a> <a href="${fetched.url}">Fetched</a>`;
  await open(links);
  const id = await heldBy("click", { target: "Made" });
  await owner.deny(id);
  expect(await collect(id)).not.toContain("Made up");
  await open(links);
  const second = await heldBy("click", { target: "Fetched" });
  expect(fetched.hits()).toEqual([]);
  await owner.approve(second);
  expect(await collect(second)).toContain("Arrived");
});

test("a sensitive site needs the owner once for a task and a pattern, even where it is listed", async () => {
  owner.setPolicy(`allow: ["*.test"]`);
  const id = await heldBy("navigate", { url: hosts.page("www.bank.test").url });
  expect(await owner.requests()).toMatchObject([{ kind: "sensitive" }]);
  expect((await owner.cli(["approve", id, "--scope", "always"])).status).toBe(1);
  await owner.approve(id);
  await collect(id);
  expect(await open("<h1>Loans</h1>", "loans.banking.test")).toContain("Loans");
  await heldBy("navigate", { url: hosts.page("admin.shop.test").url });
  await agent.call("close");
  await heldBy("navigate", { url: hosts.page("www.bank.test").url });
});

test("a plain yes to a sensitive site covers reading, and one with actions covers clicks too", async () => {
  const { url } = hosts.page("www.bank.test", `<button onclick="this.after('Shown')">Statement</button>`);
  const reading = await heldBy("navigate", { url });
  await owner.approve(reading);
  await collect(reading);
  await heldBy("click", { target: "Statement" });
  await agent.call("close");
  const both = await heldBy("navigate", { url });
  await owner.run(["approve", both, "--with-actions"]);
  await collect(both);
  expect(await agent.call("click", { target: "Statement" })).toContain("Shown");
});

test("a yes to a pattern such as admin.* opens no other host that is off the list", async () => {
  const id = await heldBy("navigate", { url: hosts.page("admin.shop.test").url });
  await owner.approve(id);
  expect(await collect(id)).toContain("Arrived");
  await heldBy("navigate", { url: hosts.page("admin.evil.test").url });
});

test("a page that moves to a sensitive path without a request is not read until the owner agrees", async () => {
  owner.setPolicy("sensitive_patterns: [ok.test/settings/*]");
  const page = await open(
    `<button onclick="history.pushState(0, '', '/settings/keys'); this.after('Keys')">Go</button>`,
  );
  const id = await heldBy("click", { target: refOf(page, "Go") });
  await owner.approve(id);
  expect(await collect(id)).toContain("Keys");
});

test("a public tool is named, and is refused a private address", async () => {
  owner.setPolicy("public_tools: [{host: convert.test, operator: Acme, purpose: pages to text, side_effects: none}]");
  const tool = hosts.page("convert.test", "<input aria-label=Address>");
  const signed = "https://files.example.com/report?token=abc123";
  await agent.fails("policy", "navigate", { url: `${tool.url}?url=${encodeURIComponent(signed)}` });
  expect(tool.hits()).toEqual([]);
  expect(await agent.call("navigate", { url: `${tool.url}?url=https://example.com/a` })).toContain('operator "Acme"');
  await agent.fails("policy", "type", { target: "Address", text: signed });
  await agent.fails("policy", "fill_form", { fields: [{ target: "Address", value: "see http://wiki.internal/plan" }] });
  await agent.fails("policy", "drop", { target: "Address", data: { "text/plain": signed } });
  await agent.call("type", { target: "Address", text: "https://example.com/a" });
});
