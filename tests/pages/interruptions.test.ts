import { createServer } from "node:https";
import { describe, expect, test } from "vitest";
import { selfSignedCertificate } from "../support/certificate.ts";
import { startSite } from "../support/site.ts";
import { refOf, tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();

describe("a dialog", () => {
  test.for([
    ["alert('Hi')", { accept: true }, "undefined"],
    ["confirm('Hi')", { accept: true }, "true"],
    ["confirm('Hi')", { accept: false }, "false"],
    ["prompt('Hi', 'preset')", { accept: true, promptText: "Ada" }, "Ada"],
    ["prompt('Hi', 'preset')", { accept: true }, "preset"],
  ])("from %s on a click ends the call, and %j gives the page %s", async ([script, answer, got]) => {
    await agent.open(
      `<button onclick="const got = ${script}; setTimeout(() => this.after('Got ' + got), 100)">Ask</button>`,
    );
    expect(await agent.call("click", { target: "Ask" })).toMatch(/effect: dialog\ndialog: \w+ "Hi"/);
    expect(await agent.call("handle_dialog", answer)).toContain(`+ - text: Got ${got}`);
  });

  test("at load ends the call; other tabs work on, and the page follows its answer", async () => {
    const other = await world.connect();
    expect(await agent.open("<script>alert('One'); alert('Two')</script><h1>Loaded</h1>")).toContain(
      'effect: dialog\ndialog: alert "One"',
    );
    expect(await other.open("<h1>Unaffected</h1>")).toContain("Unaffected");
    expect(await agent.fails("not_actionable", "click", { target: "Loaded" })).toContain('alert "One"');
    expect(await agent.fails("not_actionable", "snapshot")).toContain('dialog: alert "One"');
    expect(await agent.call("handle_dialog", { accept: true })).toContain('dialog: alert "Two"');
    expect(await agent.call("handle_dialog", { accept: true })).toContain('heading "Loaded"');
    await agent.fails("not_found", "handle_dialog", { accept: true });
    await other.call("close");
  });

  test("in a cross-site frame is the tab's", async () => {
    await agent.open(
      `<iframe src="${site.crossPage(`<button onclick="this.after('Got ' + confirm('Sure?'))">Ask</button>`)}"></iframe>`,
    );
    expect(await agent.call("click", { target: "Ask" })).toContain("effect: dialog");
    expect(await agent.call("handle_dialog", { accept: true })).toContain("Got true");
  });

  test("does not keep its tab from being navigated", async () => {
    await agent.open("<script>for (;;) alert('Again')</script>");
    expect(await agent.open("<h1>Free</h1>")).toContain('heading "Free"');
  });

  test.for(["click", "navigate"])("before unload, on a %s, can keep the page or let it go", async (tool) => {
    const next = site.page("<h1>Next page</h1>");
    await agent.open(
      `<input aria-label=Draft><a href="${next}">Leave</a><script>onbeforeunload = e => e.preventDefault()</script>`,
    );
    await agent.call("click", { target: "Draft" });
    const leave = () => agent.call(tool, tool === "click" ? { target: "Leave" } : { url: next });
    expect(await leave()).toContain("effect: dialog\ndialog: beforeunload");
    expect(await agent.call("handle_dialog", { accept: false })).toContain("effect: none");
    expect(await leave()).toContain("effect: dialog");
    expect(await agent.call("handle_dialog", { accept: true })).toContain('effect: navigated\n- heading "Next page"');
  });
});

describe("a prompt of the browser's own is named, and never waited on", () => {
  test("an HTTP sign-in, for a page or a request", async () => {
    const url = site.route("/private", (_, response) =>
      response.writeHead(401, { "www-authenticate": 'Basic realm="Staff"' }).end("denied"),
    );
    expect(await agent.call("navigate", { url })).toMatch(
      /failure: authentication \(HTTP 401; an HTTP sign-in prompt.*Staff/,
    );
    await agent.open(`<button onclick="fetch('/private')">Load</button>`);
    expect(await agent.call("click", { target: "Load" })).toMatch(
      /request: GET \/private 401 \(an HTTP sign-in prompt/,
    );
  });

  test("a certificate error", async () => {
    const server = createServer(selfSignedCertificate(), (_, response) => response.end("secret"));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    const url = `https://127.0.0.1:${server.address().port}/`;
    expect(await agent.fails("network", "navigate", { url })).toMatch(/ERR_CERT_\w+, a certificate error/);
    await agent.fails("network", "click", { target: "Advanced" });
    await agent.open(`<a href="${url}">Visit</a>`);
    expect(await agent.call("click", { target: "Visit" })).toMatch(/failure: network \(.*certificate error/);
    server.close();
  });

  test.for([
    ["camera", "navigator.mediaDevices.getUserMedia({video: true}).catch(refused)"],
    ["location", "navigator.geolocation.getCurrentPosition(() => {}, refused)"],
    ["notifications", "Notification.requestPermission().then(refused)"],
    ["printing", "print(); refused()"],
  ])("a request for %s", async ([name, script]) => {
    await agent.open(`<button onclick="const refused = () => this.after('Refused'); ${script}">Allow</button>`);
    expect(await agent.call("click", { target: "Allow" })).toContain(
      `prompt: the page asked for permission (${name}); it was denied`,
    );
    await agent.call("wait_for", { text: "Refused" });
  });
});

describe("a page that does not load", () => {
  test("for want of a server is a network error, and going back works", async () => {
    const closed = await startSite();
    closed.close();
    await agent.open("<h1>Before</h1>");
    expect(await agent.fails("network", "navigate", { url: closed.url("/") })).toContain("ERR_CONNECTION_REFUSED");
    expect(await agent.call("navigate_back")).toContain('heading "Before"');
  });

  test("with an error status is shown, with its failure", async () => {
    expect(await agent.call("navigate", { url: site.url("/missing") })).toMatch(
      /failure: error \(HTTP 404\)\n.*no such page/,
    );
  });

  test("because its answer is empty leaves the page as it is", async () => {
    const url = site.route("/empty", (_, response) => response.writeHead(204).end());
    await agent.open(`<a href="${url}">Nothing</a>`);
    expect(await agent.call("click", { target: "Nothing" })).toContain("effect: none");
    expect(await agent.call("navigate", { url })).toContain("effect: none");
  });
});

test("redirects by header, meta refresh and script are followed to the last page", async () => {
  const last = site.crossPage("<h1>Arrived</h1>");
  const script = site.page(`<script>setTimeout(() => location = '${last}', 100)</script>`);
  const meta = site.page(`<meta http-equiv=refresh content="0; url=${script}">`);
  const url = site.route("/start", (_, response) => response.writeHead(302, { location: meta }).end());
  expect(await agent.call("navigate", { url })).toContain('heading "Arrived"');
});

test("a page that reloads itself without end still gives a result", async () => {
  const { text } = await agent.result("navigate", {
    url: site.page("<h1>Loop</h1><script>setTimeout(() => location.reload(), 100)</script>"),
  });
  expect(text).toMatch(/effect: navigated|^stale_ref/);
  // On a busy machine, one last reload can overtake the navigation.
  await expect.poll(() => agent.open("<h1>Calm</h1>"), { timeout: 40_000 }).toContain("Calm");
});

test("a page's own back button is followed", async () => {
  await agent.open("<h1>First</h1>");
  await agent.open("<button onclick='history.back()'>Back</button>");
  expect(await agent.call("click", { target: "Back" })).toContain('effect: navigated\n- heading "First"');
});

describe("an endless loop", () => {
  test("in a handler is unresponsive; other tabs work on, and the tab can be navigated", async () => {
    const other = await world.connect();
    await other.open("<button onclick=\"this.after('Fine')\">Go</button>");
    const tab = tabOf(
      await agent.open("<button onclick=\"navigator.sendBeacon('/hanging'); for (;;);\">Hang</button>"),
    );
    const hanging = agent.fails("unresponsive", "click", { target: "Hang" });
    await expect.poll(() => site.received("/hanging")).toHaveLength(1);
    expect(await other.call("click", { target: "Go" })).toContain("Fine");
    await hanging;
    await agent.fails("unresponsive", "snapshot");
    expect(await agent.open("<h1>Recovered</h1>")).toMatch(new RegExp(`^${tab} [^]*Recovered`));
    await other.call("close");
  });

  test("at load is unresponsive, and the tab can be closed", async () => {
    await agent.fails("unresponsive", "navigate", { url: site.page("<script>for (;;);</script>") });
    await agent.call("tabs", { action: "close" });
    expect(await agent.open("<h1>Fresh</h1>")).toContain("Fresh");
  });

  test("in a cross-site frame costs only that frame", async () => {
    const frame = site.crossPage("<button onclick='for (;;);'>Hang</button>");
    const page = await agent.open(`<button onclick="this.after('Fine')">Go</button><iframe src="${frame}"></iframe>`);
    await agent.fails("unresponsive", "click", { target: "Hang" });
    expect(await agent.call("snapshot")).toContain("this frame does not answer");
    expect(await agent.call("click", { target: refOf(page, '"Go"') })).toContain("Fine");
    await agent.call("close");
  });
});
