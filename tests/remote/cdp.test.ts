import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { startChromium, startService } from "../support/remote-browsers.ts";
import { createWorld, tabOf } from "../support/world.ts";

const TOKEN = "tok-3f9a1c77e2";

const world = await createWorld();
afterAll(() => world.destroy());
const { site } = world;
const owner = ownerOf(world);
/** Somebody else's tab in the remote browser. */
const theirs = site.page(`<script>
    document.cookie = "who=them";
    setInterval(() => fetch("${site.crossUrl("/theirs-goes-on")}", { mode: "no-cors" }), 200);
  </script>`);
let chromium = await startChromium(world, theirs);
const service = await startService(world, chromium, TOKEN);
const agent = {};

/** Subagents of one connection, each with a task of its own. */
const as = (name) => ({
  call: (tool, input) => agent.call(tool, { ...input, agent: name }),
  fails: (code, tool, input) => agent.fails(code, tool, { ...input, agent: name }),
});
const inventory = () => owner.json("tabs");

beforeAll(async () => {
  const at = `127.0.0.1:${service.port}`;
  const { webSocketDebuggerUrl } = await (await fetch(`http://${at}/json/version?token=${TOKEN}`)).json();
  world.configure(`profiles:
  cloud: { cdp: "http://${at}?token=${TOKEN}" }
  quick: { cdp: "http://${at}?token=${TOKEN}", timeout: 3s }
  desk: { cdp: "${webSocketDebuggerUrl}?token=${TOKEN}", context: shared }
  wrong: { cdp: "ws://${at}/?token=not-${TOKEN}" }
`);
  owner.setPolicy("deny: [localhost]");
  await owner.run(["start", "--profile", "cloud"]);
  Object.assign(agent, await world.connect(["--profile", "cloud"]));
});

test("an agent works in a remote browser, under its lease and in the audit log", async () => {
  const tab = tabOf(await agent.open(`<button onclick="this.textContent = 'Saved'">Save</button>`));
  expect(await agent.call("click", { target: "Save" })).toContain('button "Saved"');
  expect(await agent.value("[innerWidth, document.cookie]")).toEqual([1280, ""]);
  expect(await agent.call("take_screenshot")).toMatch(/screenshot: .*\(1280×/);
  await as("other").fails("tab_leased", "snapshot", { tab });
  expect(await chromium.urls()).toHaveLength(2);
  expect(await owner.run(["status"])).toMatch(/browser {2}remote, \w*Chrome\/[\d.]+, profile cloud/);
  expect(await owner.run(["log"])).toContain("browser_click");
});

test("the gate holds for redirects, popups, frames and workers, and for nobody else's tab", async () => {
  const denied = site.crossUrl("/denied");
  const script = (path, source) =>
    site.route(path, (_, response) => response.writeHead(200, { "content-type": "text/javascript" }).end(source));
  const probe = `fetch("${denied}", { mode: "no-cors" }).catch(() => {}).then(() => fetch("/worker-tried"))`;
  script("/worker.js", probe);
  const hop = site.route("/hop", (_, response) => response.writeHead(302, { location: denied }).end());
  await agent.fails("policy", "navigate", { url: hop });
  await agent.open(`<iframe src="${denied}"></iframe><img src="${denied}">
    <a href="${denied}" target="_blank">Link</a> <a href="${denied}">Plain</a>
    <button onclick="window.open('${denied}')">Window</button>
    <script>
      new Worker("/worker.js"); new SharedWorker("/worker.js"); navigator.serviceWorker.register("/worker.js");
    </script>`);
  for (const input of [{ target: "Link" }, { target: "Window" }, { target: "Plain", button: "middle" }])
    await agent.result("click", input);
  await expect.poll(() => site.received("/worker-tried")).toHaveLength(3);
  expect(site.received("/denied")).toEqual([]);
  const before = site.received("/theirs-goes-on").length;
  await expect.poll(() => site.received("/theirs-goes-on").length).toBeGreaterThan(before + 1);
  await agent.call("close");
});

test("files cross to the other machine and back, within a bound", async () => {
  const bytes = randomBytes(1_300_000);
  writeFileSync(join(world.project, "photo.png"), bytes);
  writeFileSync(join(world.project, "huge.bin"), "");
  truncateSync(join(world.project, "huge.bin"), 50_000_001);
  await agent.open(`<script>
      function offer([file]) {
        Object.assign(document.querySelector("a"), { href: URL.createObjectURL(file), text: file.name + " " + file.type });
      }
    </script>
    <input type="file" aria-label="Photo" onchange="offer(this.files)"> <a download="back.png"></a>
    <p id="zone" ondragover="return false" ondrop="this.append(' got ' + event.dataTransfer.files[0].size)">Zone</p>`);
  expect(await agent.fails("unsupported", "file_upload", { paths: ["huge.bin"] })).toContain("at most 50 MB");
  expect(await agent.call("file_upload", { paths: ["photo.png"] })).toContain("photo.png image/png");
  expect(await agent.call("drop", { target: "#zone", paths: ["photo.png"] })).toContain("got 1300000");

  let told = await agent.call("click", { target: "a" });
  await expect.poll(async () => (told += await agent.call("snapshot"))).toMatch(/back\.png \(1,?300,?000 bytes\)/);
  expect(readFileSync(join(world.project, ".tabwarden", "downloads", "back.png")).equals(bytes)).toBe(true);
  // The other machine is this one.
  const [{ context }] = JSON.parse(readFileSync(join(world.home, "remote.json"), "utf8")).profiles;
  const there = `/tmp/tabwarden-downloads-${context}`;
  world.cleanups.push(() => rm(there, { recursive: true }));
  await expect
    .poll(() => readdirSync(there).map((name) => statSync(join(there, name), { throwIfNoEntry: false })?.size))
    .toEqual([0]);
});

test("a wrong token, and login, are refused with the next step", async () => {
  const refusal = await agent.fails("network", "tabs", { action: "new", profile: "wrong" });
  expect(refusal).toMatch(/HTTP 401, so its token or password is missing or wrong.*tabwarden doctor/);
  expect(refusal).not.toContain(TOKEN);
  const login = await owner.cli(["login", "--profile", "cloud"]);
  expect(login.stderr).toContain("open a tab of it in tabwarden dashboard");
  await agent.call("close");
});

test("after a cut the inventory is unknown, no tab runs on, and pages come back once the browser does", async () => {
  const [ada, bob] = [as("ada"), as("bob")];
  const [own, shared] = [site.page("<h1>Own</h1>"), site.page("<h1>Shared</h1>")];
  await ada.call("navigate", { url: own });
  await ada.call("tabs", { action: "checkpoint", note: "row 12 is next" });
  await bob.call("tabs", { action: "new", profile: "desk", url: shared });
  expect(await bob.call("evaluate", { function: "() => document.cookie" })).toContain("who=");

  service.isDown = true;
  service.cut();
  await expect.poll(inventory).toMatchObject({ inventory: "unknown", unreachable: ["cloud", "desk"], tabs: [] });
  const waiting = await ada.fails("inventory_unknown", "snapshot");
  expect(waiting).toMatch(/call again shortly[\s\S]*\nlost: t\d+ .* connection to its remote browser broke/);
  await expect.poll(chromium.urls).toEqual([theirs, shared].sort());
  await as("local").call("tabs", { action: "new", profile: "default", url: site.page("<h1>Here</h1>") });

  service.isDown = false;
  await expect.poll(inventory).toMatchObject({ inventory: "known" });
  await expect.poll(chromium.urls).toEqual([theirs]);
  expect(await ada.fails("crash", "snapshot")).toContain("The page was loaded again");
  expect(await ada.call("snapshot")).toContain('heading "Own"');
  expect(await ada.call("task", { action: "status" })).toMatch(/\(recovery\); findings "row 12 is next"/);
  await ada.call("tabs", { action: "close" });
});

test("a browser that is killed midway fails its call, and its successor takes the work up", async () => {
  const eve = as("eve");
  const url = site.page(`<button onclick="fetch('/never-answered')">Go</button>`);
  site.route("/never-answered", () => {});
  await eve.call("navigate", { url });
  const clicking = eve.fails("crash", "click", { target: "Go" });
  await expect.poll(() => site.received("/never-answered"), { interval: 10 }).toHaveLength(1);
  await chromium.kill();
  expect(await clicking).toContain("may or may not have taken effect");
  await eve.fails("inventory_unknown", "navigate", { url });

  chromium = await startChromium(world, theirs);
  service.browser = chromium;
  expect(await eve.fails("crash", "snapshot")).toContain("The page was loaded again");
  expect(site.received("/never-answered")).toHaveLength(1);
  expect(await inventory()).toMatchObject({ inventory: "known" });
});

test("a silent connection is given up, and the tabs that it still holds are closed", async () => {
  await owner.run(["stop"]);
  expect(await chromium.urls()).toEqual([theirs]);
  const sam = as("sam");
  await sam.call("tabs", { action: "new", profile: "quick", url: site.page("<h1>Quiet</h1>") });
  service.silence();
  expect(await sam.fails("crash", "snapshot")).toContain("connection to its remote browser broke");
  await expect.poll(chromium.urls).toEqual([theirs]);
  service.cut();
});

test("the token is in no file of the home but the config", async () => {
  await owner.run(["stop"]);
  const files = readdirSync(world.home, { recursive: true }).filter(
    (name) => !name.startsWith("profiles") && statSync(join(world.home, name)).isFile(),
  );
  expect(files).toContain("remote.json");
  expect(files.filter((name) => readFileSync(join(world.home, name), "latin1").includes(TOKEN))).toEqual([
    "config.yaml",
  ]);
});
