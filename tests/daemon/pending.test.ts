import { beforeEach, expect, test } from "vitest";
import { heldPage, outcome, requestOf } from "../support/scenes.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();

let tab = "";
const done = (tool, input) => outcome(agent, tool, input);
const budget = (duration) => world.configure(`wait_budget: ${duration}\n`);

beforeEach(async () => {
  budget("40s");
  await agent.call("close");
  tab = tabOf(await agent.open("<h1>Start</h1>"));
  budget("300ms");
});

async function pendingLoad() {
  const held = heldPage(site);
  const id = requestOf(await agent.call("navigate", { url: held.url }));
  await held.reached();
  return { ...held, id };
}

test("a silent server gives pending, which says what it waits for, until its result is collected once", async () => {
  const { id, url, release } = await pendingLoad();
  expect(await agent.call("wait_for", { id })).toContain(`pending ${id}: waiting for ${url}`);
  release();
  expect(await done("wait_for", { id })).toContain("Released");
  await agent.fails("not_found", "wait_for", { id });
});

test("a withdrawn call leaves its tab usable", async () => {
  const { id } = await pendingLoad();
  expect(await agent.call("wait_for", { id, cancel: true })).toContain(`withdrew ${id}`);
  expect(await done("snapshot")).toContain("Start");
});

test("the same call joins the pending one, with or without its tab's id, and runs once", async () => {
  const { id, url, release, requests } = await pendingLoad();
  expect(requestOf(await agent.call("navigate", { url }))).toBe(id);
  expect(requestOf(await agent.call("navigate", { url, tab, element: "again" }))).toBe(id);
  release();
  expect(await done("navigate", { url })).toContain("Released");
  expect(requests()).toBe(1);
  await done("navigate", { url });
  expect(requests()).toBe(2);
});

test("a result that was passed over is marked as the earlier call's", async () => {
  const { id, url, release, requests } = await pendingLoad();
  release();
  await done("wait_for", { text: "Released" });
  expect(await agent.call("navigate", { url })).toContain(`note: this is the result of ${id}, your earlier call`);
  expect(requests()).toBe(1);
});

test("a form sent again while its answer is pending is posted once", async () => {
  const held = heldPage(site);
  await done("navigate", { url: site.page(`<form method=post action="${held.url}"><button>Order</button></form>`) });
  const id = requestOf(await agent.call("click", { target: "Order" }));
  await held.reached();
  expect(requestOf(await agent.call("click", { target: "Order" }))).toBe(id);
  held.release();
  expect(await done("click", { target: "Order" })).toContain("Released");
  expect(held.requests()).toBe(1);
});

test("the same words meant for another tab do not join, and neither does opening a tab", async () => {
  const { id, url } = await pendingLoad();
  await done("tabs", { action: "new" });
  const ids = [id, requestOf(await agent.call("navigate", { url }))];
  for (const _ of [1, 2]) ids.push(requestOf(await agent.call("tabs", { action: "new", url })));
  expect(new Set(ids).size).toBe(4);
});

test("a new navigation withdraws the pending one", async () => {
  const { id } = await pendingLoad();
  expect(await done("navigate", { url: site.page("<h1>Elsewhere</h1>") })).toContain("Elsewhere");
  expect(await agent.fails("timeout", "wait_for", { id })).toContain("withdrawn by a new navigation");
});

test("a new navigation also withdraws one that turns pending while it waits", async () => {
  const held = heldPage(site);
  budget("3s");
  const first = agent.fails("timeout", "navigate", { url: held.url });
  await held.reached();
  expect(await done("navigate", { url: site.page("<h1>Elsewhere</h1>") })).toContain("Elsewhere");
  expect(await first).toContain("withdrawn by a new navigation");
});

test("a call that waits behind a pending one is pending too, and runs after it", async () => {
  const { release } = await pendingLoad();
  const queued = await agent.call("snapshot");
  expect(queued).toContain(`earlier calls on ${tab}`);
  release();
  expect(await done("wait_for", { id: requestOf(queued) })).toContain("Released");
});

test("closing a tab does not wait for its calls, and ends them", async () => {
  const { id } = await pendingLoad();
  const queued = requestOf(await agent.call("snapshot"));
  expect(await done("tabs", { action: "close" })).toContain(`closed ${tab}`);
  for (const one of [id, queued]) expect(await done("wait_for", { id: one })).toMatch(/^not_found: .*closed/);
  expect(await done("navigate", { url: site.page("<h1>Next</h1>") })).toContain("Next");
});

test("a result is kept for the agent though it gave up one wait for it", async () => {
  const { id, release } = await pendingLoad();
  budget("40s");
  const impatience = new AbortController();
  const wait = agent.client.callTool({ name: "browser_wait_for", arguments: { id } }, { signal: impatience.signal });
  await agent.call("tabs", { action: "list" });
  impatience.abort();
  await expect(wait).rejects.toThrow();
  await agent.call("tabs", { action: "list" });
  release();
  await agent.call("snapshot");
  expect(await agent.call("wait_for", { id })).toContain("Released");
});

test("a pending call is its task's alone, and ends with it", async () => {
  const { id } = await pendingLoad();
  await agent.fails("not_found", "wait_for", { id, cancel: true, agent: "other" });
  budget("1ms");
  expect(await agent.call("close")).toMatch(/^task ended/);
  budget("40s");
  await agent.fails("not_found", "wait_for", { id });
});

test("the command exits 3 while pending, and a later command collects the result", async () => {
  const held = heldPage(site);
  const { status, stdout } = await world.cli(["navigate", held.url]);
  expect(status).toBe(3);
  held.release();
  budget("40s");
  expect(await world.cli(["wait", requestOf(stdout)])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Released"),
  });
  expect(held.requests()).toBe(1);
});
