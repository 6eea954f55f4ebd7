// What only the owner's browser has to get right. vitest.config.ts runs the other behaviour tests in it too.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { startXvfb } from "../../src/browser/display.ts";
import { EXTENSION_ID, HOST_NAME } from "../../src/core/extension.ts";
import { hostsOf } from "../support/hosts.ts";
import { startOwnBrowser } from "../support/own-browser.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { createWorld, tabOf } from "../support/world.ts";

const POLICY = "allow: [ok.test, cross.test]\ndeny: [no.test]\nconfirm: []\ntools: {script: allow}";
const LABEL = `getComputedStyle(document.head, "::before").content`;

let [world, owner, own, agent, hosts, first, display] = [];

/** Another extension, with every permission that might help it. Like a password manager, it adds a frame to some pages. */
function writeNeighbour() {
  const folder = join(world.folder, "neighbour");
  const background = { service_worker: "neighbour.js" };
  const manifest = { manifest_version: 3, name: "n", version: "1", permissions: ["nativeMessaging"], background };
  const matches = ["http://*/*"];
  manifest.content_scripts = [{ matches, js: ["menu.js"], run_at: "document_end" }];
  manifest.web_accessible_resources = [{ matches, resources: ["menu.html"] }];
  mkdirSync(folder);
  writeFileSync(join(folder, "menu.html"), "<p>Menu");
  writeFileSync(
    join(folder, "menu.js"),
    `document.querySelector("#login")?.addEventListener("focus", () =>
      document.body.append(Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") })))`,
  );
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "neighbour.js"), "setInterval(() => chrome.runtime.getPlatformInfo(), 5000)");
  return folder;
}

beforeAll(async () => {
  world = await createWorld();
  owner = ownerOf(world);
  hosts = hostsOf(world.site);
  owner.setPolicy(POLICY);
  await owner.start();
  const args = ["--host-resolver-rules=MAP *.test 127.0.0.1"];
  // Headless windows do not hand the focus to one another.
  display = await startXvfb(world.folder);
  own = await startOwnBrowser(world, { args, env: display.env, extensions: [writeNeighbour()] });
  [first] = await own.tabs();
  await own.chrome("windows.update", first.windowId, { focused: true });
  agent = await world.connect(["--profile", "own"]);
});
afterAll(() => world.destroy().finally(display.close));
afterEach(async () => {
  owner.setPolicy(POLICY);
  await agent.result("close");
  await own.closeAllBut(first);
});

const open = (html, by = agent) => by.call("navigate", { url: hosts.page("ok.test", html).url });
const openOwners = (url) => own.open(url, { windowId: first.windowId });
const rules = () => own.chrome("declarativeNetRequest.getSessionRules");
const tabIds = async () => (await own.tabs()).map(({ id }) => id);

async function attention() {
  const { id, tabs } = await own.chrome("windows.getLastFocused", { populate: true });
  return [id, tabs.find(({ active }) => active).id];
}

test("each task has a window of its own, which leaves the owner the focus and their tabs undebugged", async () => {
  const before = await attention();
  const other = await world.connect(["--profile", "own", "--agent", "other"]);
  await open("<h1>Other</h1>", other);
  await open(`<a href="${hosts.page("ok.test").url}" target=_blank>Open</a>`);
  await agent.call("click", { target: "Open" });
  await expect.poll(async () => (await world.status()).tabs).toHaveLength(3);
  await expect.poll(attention).toEqual(before);
  const windows = await own.chrome("windows.getAll", { populate: true });
  const debugged = windows.map(({ tabs }) => Promise.all(tabs.map(({ id }) => own.isDebugged(id))));
  expect(await Promise.all(debugged)).toEqual([[false], [true], [true, true]]);
  await Promise.all([agent.call("close"), other.call("close")]);
  await expect.poll(tabIds).toEqual([first.id]);
  await expect.poll(rules).toEqual([]);
});

test("with no policy every site asks, and a development host is no exception", async () => {
  for (const policy of ["", "dev_hosts: [127.0.0.1]"]) {
    owner.setPolicy(policy);
    const { url, hits } = hosts.page("127.0.0.1");
    await owner.deny(requestOf(await agent.call("navigate", { url })));
    expect(hits()).toEqual([]);
  }
});

test("a form that an agent sends into a popup arrives once, whole, and only after the owner's yes", async () => {
  const target = hosts.page("off.test");
  await open(`<form method=post target=_blank action="${target.url}"><input name=q value=kept><button>Go</button>`);
  await agent.call("click", { target: "Go" });
  await expect.poll(owner.requests).toHaveLength(1);
  expect(target.hits()).toEqual([]);
  await owner.approve((await owner.requests())[0].id);
  await expect.poll(target.hits).toMatchObject([{ body: "q=kept", headers: { referer: /ok\.test/ } }]);
});

test("the owner's tabs, popups and downloads pass no gate, on the site that an agent is on too", async () => {
  const [linked, framed] = [1, 2].map(() => hosts.page("no.test"));
  const file = hosts.route("ok.test", (_, response) =>
    response.writeHead(200, { "content-disposition": "attachment; filename=mine.txt" }).end("mine"),
  );
  const html = `<a id=link href="${linked.url}" target=_blank></a><a id=file href="${file.url}"></a><iframe id=inner></iframe>`;
  const { id } = await openOwners(hosts.page("ok.test", html).url);
  await open("<h1>At work</h1>");
  await own.value(id, `inner.src = "${framed.url}"; link.click()`);
  for (const { hits } of [linked, framed]) await expect.poll(hits).toHaveLength(1);
  await own.value(id, "file.click()");
  await expect.poll(() => existsSync(join(own.downloads, "mine.txt"))).toBe(true);
  expect(await owner.requests()).toEqual([]);
  for (const tab of await own.tabs({ windowId: first.windowId })) expect(await own.isDebugged(tab.id)).toBe(false);
});

test("a PDF in a frame becomes a link, and its download leaves nothing in the owner's folder", async () => {
  const { url } = hosts.route("ok.test", (_, response) =>
    response
      .writeHead(200, { "content-type": "application/pdf", "content-disposition": "inline; filename=a.pdf" })
      .end("%PDF"),
  );
  await open(`<iframe src="${url}"></iframe><embed type="application/pdf" src="${url}">`);
  await expect.poll(() => agent.call("snapshot")).toContain("Open the PDF");
  let said = await agent.call("navigate", { url });
  await expect.poll(async () => (said += await agent.call("snapshot"))).toMatch(/download: .*a\.pdf \(4 bytes\)/);
  expect(readdirSync(own.downloads)).not.toContain("a.pdf");
});

test("a message of over a megabyte crosses whole, in both directions", async () => {
  const text = `${"word ".repeat(250_000)}😀"é\\`;
  await open("<h1>Echo</h1>");
  await agent.call("evaluate", { function: `() => ${JSON.stringify(text)}`, filename: "echo.json" });
  expect(JSON.parse(readFileSync(join(world.project, "echo.json"), "utf8")) === text).toBe(true);
});

async function borrow(url) {
  const list = await agent.call("tabs", { action: "list" });
  const [tab] = list
    .split("\n")
    .find((line) => line.includes(`${url} `))
    .split(" ");
  const id = requestOf(await agent.call("tabs", { action: "borrow", tab }));
  await owner.approve(id);
  await outcome(agent, "wait_for", { id });
}

test("going back works in a lent tab, to pages that the browser kept from before the loan and during it", async () => {
  const html = (name, next) =>
    `<a id=next href="${next}">Next</a><button onclick="this.after('Used')">${name}</button>`;
  const second = hosts.page("ok.test", html("Second", hosts.page("ok.test").url));
  const { id } = await openOwners(hosts.page("ok.test", html("First", second.url)).url);
  await own.value(id, "next.click()");
  await expect.poll(() => own.chrome("tabs.get", id)).toMatchObject({ url: second.url, status: "complete" });
  await borrow(second.url);
  await agent.call("click", { target: "Next" });
  for (const target of ["Second", "First"]) {
    expect(await agent.call("navigate_back")).toContain(`button "${target}"`);
    expect(await agent.call("click", { target })).toContain("Used");
  }
});

test("the bar leaves a page when its agent does, even if the debugger is thrown out", async () => {
  const { id, url } = await openOwners(hosts.page("ok.test").url);
  for (const leave of [() => agent.call("tabs", { action: "return" }), own.dismissBar]) {
    await borrow(url);
    await expect.poll(() => own.value(id, LABEL)).toContain("is at work");
    await leave();
    await expect.poll(() => own.value(id, `${LABEL} + document.querySelectorAll("link").length`)).toBe("none0");
  }
});

test("neither a web page nor another extension finds anything to connect to", async () => {
  const file = `fetch("chrome-extension://${EXTENSION_ID}/worker.js").then(() => "read", () => "refused")`;
  const { id } = await openOwners(hosts.page("ok.test").url);
  expect(await own.value(id, `typeof chrome.runtime`)).toBe("undefined");
  expect(await own.value(id, file)).toBe("refused");
  const refusal = (port) =>
    own.inWorker(
      `new Promise((end) => chrome.runtime.${port}.onDisconnect.addListener(() => end(chrome.runtime.lastError.message)))`,
      "/neighbour.js",
    );
  expect(await refusal(`connect("${EXTENSION_ID}")`)).toContain("Receiving end does not exist");
  expect(await refusal(`connectNative("${HOST_NAME}")`)).toContain("forbidden");
});

test("another extension's frame ends control of a tab, which stays open, and the agent is told what to do", async () => {
  const { url } = hosts.page("ok.test", "<input id=login aria-label=Login>");
  await agent.call("navigate", { url });
  const clicked = await agent.result("click", { target: "Login" });
  // The frame may come just after the click has settled.
  const told = async () => (clicked.isError ? clicked : await agent.result("snapshot")).text;
  await expect.poll(told).toMatch(/^unsupported: .*password manager.*ask the owner/);
  await agent.call("close");
  const [tab] = (await agent.call("tabs", { action: "list" })).match(/^t\d+(?= .*\[owner's])/m);
  expect(await agent.fails("unsupported", "snapshot", { tab })).toContain("turn that extension off");
});

const BREAKS = {
  "the worker is stopped": () => own.stopWorker(),
  "the daemon is killed": async () => process.kill((await world.status()).daemon.pid, "SIGKILL"),
};

test.each(Object.keys(BREAKS))("when %s, no agent's tab stays ungated, and the next call works", async (what) => {
  const lost = tabOf(await open("<script>onbeforeunload = () => true</script><button>Touch</button>"));
  await agent.call("click", { target: "Touch" });
  await BREAKS[what]();
  await expect.poll(tabIds).toEqual([first.id]);
  await expect.poll(rules).toEqual([]);
  expect(await open("<h1>Again</h1>")).toMatch(new RegExp(`lost: ${lost} .*Again`, "s"));
});
