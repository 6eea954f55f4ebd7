import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { requestOf } from "../support/scenes.ts";
import { ownProject } from "../support/tabs.ts";
import { managedTest, tabOf, useWorld } from "../support/world.ts";

const CONFIG = "browser: {tabs: {max_total: 40}}\n";
const { world, site } = useWorld({ config: CONFIG });
beforeAll(() => ownerOf(world).start());

const ids = ({ tabs }) => tabs.map(({ id }) => id).sort();

managedTest(
  "default-four: with four open, a fifth request waits, and then reuses the tab that is released",
  async () => {
    const project = await ownProject(world);
    const agents = ["ann", "bob", "cy", "di", "ed"].map(project.as);
    const open = await Promise.all(agents.slice(0, 4).map((agent) => agent.newTab()));
    const fifth = agents[4].call("navigate", { url: site.page("<h1>Fifth</h1>", "/fifth") });
    expect(await project.queue(1)).toMatchObject([{ agent: "team/ed" }]);
    expect(site.received("/fifth")).toEqual([]);

    expect(await agents[1].tabs("release")).toBe(`released ${open[1]}`);
    expect(tabOf(await fifth)).toBe(open[1]);
    const inventory = await project.tabs();
    expect(inventory).toMatchObject({
      limit: { default: 4, override: null, effective: 4 },
      inventory: "known",
      queue: [],
    });
    expect(ids(inventory)).toEqual(open.toSorted());
    expect(inventory.tabs.find(({ id }) => id === open[1])).toMatchObject({
      agent: "team/ed",
      lease: "held",
      url: site.url("/fifth"),
      urlState: "opened",
      protected: ["leased"],
      pinned: false,
      lastResult: "browser_navigate; effect: navigated",
    });
  },
);

test("override-two: the override counts across agents, profiles and windows, and only the owner sets it", async () => {
  const project = await ownProject(world, { limit: 2 });
  expect((await world.cli(["project", "limit", "9"], { cwd: project.cwd })).status).toBe(1);
  await project.as("ann").newTab();
  const other = await project.as("bob").newTab(undefined, { profile: "work" });
  const third = project.as("cy").newTab();
  await project.queue(1);
  // A tab of another profile cannot be reused, so it makes room.
  await project.as("bob").tabs("release");
  expect(await third).not.toBe(other);
  const inventory = await project.tabs();
  expect(inventory.limit).toEqual({ default: 4, override: 2, effective: 2 });
  expect(inventory.tabs.map(({ agent }) => agent)).toEqual(["team/ann", "team/cy"]);
  expect(readFileSync(join(world.home, "config.yaml"), "utf8")).toBe(CONFIG);
  expect((await ownerOf(world).json("tabs")).limit.effective).toBe(4);
});

test("override-six: six open, a popup's window among them, and a seventh waits; a lowered limit is recorded", async () => {
  const project = await ownProject(world, { limit: 6 });
  const [ann, bob, cy] = ["ann", "bob", "cy"].map(project.as);
  await Promise.all([bob.newTab(), bob.newTab(), cy.newTab(), cy.newTab()]);
  await ann.newTab(`<button onclick="window.open('${site.page("<h1>Window</h1>")}', '', 'width=400')">Open</button>`);
  expect(await ann.call("click", { target: "Open" })).toContain("effect: popup");
  const seventh = project.as("di").result("tabs", { action: "new" });
  await project.queue(1);
  expect((await project.tabs()).tabs).toHaveLength(6);

  await project.run("project", "limit", "5");
  await bob.tabs("release");
  await expect.poll(async () => (await project.tabs()).tabs).toHaveLength(5);
  await project.queue(1);
  await cy.tabs("release");
  expect((await seventh).text).toContain("opened a new tab");
  expect((await project.tabs()).overages).toMatchObject([{ reason: "lowered limit", count: 6, limit: 5 }]);
});

test("contended-slot: two agents want the last slot; one gets it, and the other waits", async () => {
  const project = await ownProject(world, { limit: 2 });
  await project.as("first").newTab();
  const rivals = ["ann", "bob"].map((name) =>
    project
      .as(name)
      .newTab()
      .then((tab) => ({ name, tab })),
  );
  const winner = await Promise.race(rivals);
  const [waiting] = await project.queue(1);
  expect(waiting.agent).not.toBe(`team/${winner.name}`);
  expect((await project.tabs()).tabs).toHaveLength(2);
  await project.as(winner.name).tabs("close");
  expect(new Set((await Promise.all(rivals)).map(({ tab }) => tab)).size).toBe(2);
});

test("protected-tab: each kind of protected tab survives pressure and cleanup, and the owner is told", async () => {
  const project = await ownProject(world, { limit: 6 });
  const owner = ownerOf(world);
  const endless = site.route("/endless.bin", (_, response) => {
    response.writeHead(200, { "content-type": "application/octet-stream", "content-disposition": "attachment" });
    response.write(Buffer.alloc(100_000));
  });
  const kinds = {
    pinned: ["<h1>Keep</h1>", "tabs", { action: "pin" }],
    unsaved: ["<label>Draft <textarea></textarea></label>", "type", { target: "Draft", text: "Dear all" }],
    auth: ["<h1>Sign in</h1><form><input name=user><input type=password><button>Sign in</button></form>", "snapshot"],
    download: [`<a href="${endless}">Get</a>`, "click", { target: "Get" }],
    takeover: ["<h1>Choose</h1>", "ask_owner", { reason: "Pick one" }],
    leased: ["<h1>Mine</h1>", "snapshot"],
  };
  const tabs = {};
  await Promise.all(
    Object.entries(kinds).map(async ([kind, [html, tool, input]]) => {
      const agent = project.as(kind);
      tabs[kind] = await agent.newTab(html);
      await agent.call(tool, input);
      if (kind !== "leased" && kind !== "takeover") expect(await agent.tabs("release")).toContain(`(${kind})`);
    }),
  );
  const pressing = project.as("late").result("tabs", { action: "new" });
  const [{ id }] = await project.queue(1);

  const { closed, kept } = await project.json("tab-cleanup", "--idle-after", "0s", "--max-tabs", "0");
  expect(closed).toEqual([]);
  for (const [kind, tab] of Object.entries(tabs))
    expect(kept).toContainEqual({ id: tab, reason: expect.stringContaining(kind) });
  await project.as("leased").tabs("pin");
  await expect.poll(async () => (await owner.requests()).map(({ kind }) => kind)).toContain("blocked_queue");
  expect(await project.queue(1)).toMatchObject([{ id }]);

  await project.as("unsaved").tabs("select", { tab: tabs.unsaved });
  expect(await project.as("unsaved").value("document.querySelector('textarea').value")).toBe("Dear all");
  await project.run("tab-close", tabs.download);
  expect((await pressing).text).toContain("opened a new tab");
  await expect.poll(async () => (await owner.requests()).map(({ kind }) => kind)).not.toContain("blocked_queue");
});

test("unknown-inventory: while the browser does not answer nothing opens or closes, until it is reconciled", async () => {
  const project = await ownProject(world);
  const [ann, bob] = ["ann", "bob"].map(project.as);
  const first = await ann.newTab();
  const { pid } = world.own ?? (await world.status()).browser;
  process.kill(pid, "SIGSTOP");
  onTestFinished(() => void process.kill(pid, "SIGCONT"));
  const opening = bob.result("navigate", { url: site.page("<h1>Later</h1>") });
  expect(await project.tabs()).toMatchObject({
    inventory: "unknown",
    tabs: [{ id: first }],
    queue: [{ agent: "team/bob" }],
  });
  await ann.fails("inventory_unknown", "tabs", { action: "close" });

  process.kill(pid, "SIGCONT");
  const { text } = await opening;
  expect(text.startsWith("pending") ? await bob.call("wait_for", { id: requestOf(text) }) : text).toContain("Later");
  expect(await project.tabs()).toMatchObject({ inventory: "known", tabs: [{ id: first }, { agent: "team/bob" }] });
});
