import { expect, test } from "vitest";
import { heldPage } from "../support/scenes.ts";
import { refOf, tabOf, useWorld } from "../support/world.ts";

const ROOMY = "browser: {tabs: {default_max_open: 40, max_total: 40}}\n";
const { world, site } = useWorld({ config: `${ROOMY}task_grace: 300ms\n` });

const form = (name) =>
  site.page(`<title>${name}</title><button onclick="fetch('/sent/${name}', {method: 'POST'})">Send</button>`);
const sent = (name) => site.received(`/sent/${name}`).length;
const openTabs = async () => (await world.status()).tabs.map(({ id }) => id);

test("another agent's tab is refused by id and by ref, and left untouched", async () => {
  const [ann, bob] = await Promise.all([world.connect(["--agent", "ann"]), world.connect()]);
  const page = await ann.call("navigate", { url: form("ann") });
  const [tab, target] = [tabOf(page), refOf(page, "Send")];
  expect(await bob.fails("tab_leased", "click", { target })).toContain('"ann"');
  await bob.fails("tab_leased", "snapshot", { tab });
  await bob.fails("tab_leased", "navigate", { tab, url: form("bob") });
  await bob.fails("tab_leased", "handle_dialog", { tab, accept: true });
  for (const action of ["select", "close"]) await bob.fails("tab_leased", "tabs", { action, tab });
  expect(await bob.call("tabs", { action: "list" })).toContain(`${tab} ${site.url("")} [leased to "ann"]`);
  expect(sent("ann")).toBe(0);
  await ann.call("click", { target });
  expect(sent("ann")).toBe(1);
});

test("unnamed connections each have their own current tab, and load pages at the same time", async () => {
  const agents = await Promise.all([world.connect(), world.connect()]);
  const pages = [heldPage(site, "<h1>Page 0</h1>"), heldPage(site, "<h1>Page 1</h1>")];
  const loading = agents.map((agent, index) => agent.call("navigate", { url: pages[index].url }));
  for (const page of pages) await page.reached();
  for (const page of pages) page.release();
  await Promise.all(loading);
  for (const [index, agent] of agents.entries()) expect(await agent.call("snapshot")).toContain(`Page ${index}`);
});

test("subagents that pass their names have tasks of their own", async () => {
  const shared = await world.connect();
  const [one, two] = await Promise.all(
    ["one", "two"].map((agent) => shared.call("navigate", { agent, url: form(agent) })),
  );
  await shared.fails("tab_leased", "click", { agent: "two", target: refOf(one, "Send") });
  expect(await shared.fails("tab_leased", "snapshot", { tab: tabOf(one) })).toContain('pass agent: "one"');
  await shared.call("click", { agent: "one", target: "Send" });
  expect([sent("one"), sent("two")]).toEqual([1, 0]);
  await shared.call("close", { agent: "one" });
  expect(tabOf(await shared.call("snapshot", { agent: "two" }))).toBe(tabOf(two));
});

test("subagents that pass only tabs and refs work in parallel, each in its tab", async () => {
  const shared = await world.connect();
  const [left, right] = await Promise.all(
    ["left", "right"].map((name) => shared.call("tabs", { action: "new", url: form(name) })),
  );
  const held = heldPage(site);
  const loading = shared.call("navigate", { tab: tabOf(right), url: held.url });
  await held.reached();
  expect(tabOf(await shared.call("click", { target: refOf(left, "Send") }))).toBe(tabOf(left));
  held.release();
  await loading;
  await shared.fails("bad_input", "click", { tab: tabOf(right), target: refOf(left, "Send") });
  expect([sent("left"), sent("right")]).toEqual([1, 0]);
});

test("calls on one tab run in the order in which they were sent", async () => {
  const agent = await world.connect();
  const held = heldPage(site, "<input aria-label=Word>");
  const calls = [
    agent.call("navigate", { url: held.url }),
    agent.call("click", { target: "Word" }),
    ..."letter".split("").map((key) => agent.call("press_key", { key })),
  ];
  await held.reached();
  held.release();
  await Promise.all(calls);
  expect(await agent.value("document.querySelector('input').value")).toBe("letter");
});

test("tabs are listed, opened, selected and closed", async () => {
  const agent = await world.connect();
  const first = tabOf(await agent.call("navigate", { url: form("first") }));
  const page = await agent.call("tabs", { action: "new", url: form("second") });
  const second = tabOf(page);
  const list = (await agent.call("tabs", { action: "list" })).split("\n");
  expect(list[0]).toMatch(new RegExp(`^${first} \\S+ "first"$`));
  expect(list[1]).toMatch(new RegExp(`^${second} \\S+ "second" \\[current\\]$`));
  await agent.call("tabs", { action: "select", index: 0 });
  expect(tabOf(await agent.call("snapshot"))).toBe(first);
  await agent.call("tabs", { action: "select", tab: second });
  expect(await agent.call("tabs", { action: "close" })).toContain(`closed ${second}`);
  expect(tabOf(await agent.call("snapshot"))).toBe(first);
  await agent.fails("not_found", "snapshot", { tab: second });
  await agent.fails("stale_ref", "click", { target: refOf(page, "Send") });
  await agent.fails("not_found", "tabs", { action: "select", index: 5 });
});

test("selecting with no tab to select opens none", async () => {
  const agent = await world.connect();
  await agent.fails("not_found", "tabs", { action: "select" });
  await agent.fails("not_found", "click", { target: "Send" });
  expect(await agent.call("tabs", { action: "list" })).toMatch(/^you have no tabs/);
});

test("browser_close ends the task and not the browser, and the next task has new refs", async () => {
  const agent = await world.connect();
  const url = form("again");
  const before = await agent.call("navigate", { url });
  const { browser } = await world.status();
  expect(await agent.call("close")).toBe(`task ended; released ${tabOf(before)}`);
  const after = await agent.call("navigate", { url });
  expect(refOf(after, "Send")).not.toBe(refOf(before, "Send"));
  await agent.fails("stale_ref", "click", { target: refOf(before, "Send") });
  expect((await world.status()).browser.pid).toBe(browser.pid);
});

test("a killed client's tab is released after the grace, even in mid-call, while a CLI agent's stays", async () => {
  const kept = tabOf((await world.cli(["navigate", form("kept")])).stdout);
  const agent = await world.connect();
  const tab = tabOf(await agent.open("<h1>Doomed</h1>"));
  const held = heldPage(site);
  const call = agent.result("navigate", { url: held.url }).catch(() => undefined);
  await held.reached();
  process.kill(agent.pid, "SIGKILL");
  await call;
  await expect.poll(openTabs).not.toContain(tab);
  expect(tabOf((await world.cli(["snapshot"])).stdout)).toBe(kept);
});

test("a named agent that comes back within the grace has its tab and refs", async () => {
  world.configure(`${ROOMY}task_grace: 1h\n`);
  const before = await world.connect(["--agent", "returning"]);
  const page = await before.call("navigate", { url: form("returning") });
  await before.close();
  const after = await world.connect(["--agent", "returning"]);
  await after.call("click", { target: refOf(page, "Send") });
  expect(sent("returning")).toBe(1);
});

test("a call that its client withdraws frees the tab", async () => {
  const agent = await world.connect();
  await agent.open("<h1>Before</h1>");
  const held = heldPage(site);
  const withdrawal = new AbortController();
  const call = agent.client.callTool(
    { name: "browser_navigate", arguments: { url: held.url } },
    { signal: withdrawal.signal },
  );
  await held.reached();
  withdrawal.abort();
  await expect(call).rejects.toThrow();
  expect(await agent.call("snapshot")).toContain("Before");
});

test("the tool list is small and of a shape that every client accepts", async () => {
  const { client } = await world.connect();
  expect(client.getInstructions()).toMatch(/Subagents.*agent:/);
  expect(client.getInstructions().length).toBeLessThan(2048);
  const { tools } = await client.listTools();
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(20_000);
  for (const { inputSchema } of tools) {
    expect(inputSchema).toMatchObject({ type: "object", properties: { agent: { type: "string" } } });
    for (const key of ["oneOf", "anyOf", "allOf"]) expect(inputSchema).not.toHaveProperty(key);
    JSON.stringify(inputSchema, (_, part) => {
      if (part?.type === "array") expect(part.items).toBeDefined();
      return part;
    });
  }
});
