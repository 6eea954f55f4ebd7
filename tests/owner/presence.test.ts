import { beforeAll, expect, test } from "vitest";
import { openViewer } from "../support/dashboard.ts";
import { at, click, until } from "../support/live.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld({ config: "wait_budget: 1s\n" });
const owner = ownerOf(world);
let viewer = {};
beforeAll(async () => {
  await owner.start();
  viewer = await openViewer(owner);
});

const call = (tool, input) => outcome(agent, tool, input);
const open = async (html) => tabOf(await call("navigate", { url: site.page(html) }));
const give = (tab, ...events) => viewer.ask("tab.input", { tab, events: events.flat() });
const isHeld = (tab) => viewer.last("overview").tabs.find(({ id }) => id === tab)?.held;
const values = () =>
  call("evaluate", { function: `() => [...document.querySelectorAll("input")].map((one) => one.value)` });

test("input in the live view holds that tab's agent alone, which then finds its target anew and is told", async () => {
  const tab = await open(`<button ${at(0)} onclick="fetch('/clicked')">Go</button>
    <script>onmouseup = () => { document.querySelector("button").style.top = "100px" }</script>`);
  await give(tab, { kind: "pointer", type: "move", x: 400, y: 300, button: "none" });
  expect(await call("snapshot")).not.toContain("touched");

  const [down, up] = click(400, 300);
  await give(tab, down);
  await until(() => isHeld(tab)).toBe(true);
  expect(await agent.fails("not_actionable", "tabs", { action: "close" })).toContain("still using it");
  const id = requestOf(await agent.call("click", { target: "Go" }));
  expect(await call("tabs", { action: "list" })).toContain(tab);
  let other = await agent.call("navigate", { url: site.page("Other"), agent: "other" });
  while (other.startsWith("pending")) other = await agent.call("wait_for", { id: requestOf(other), agent: "other" });
  expect(other).not.toContain("touched");
  expect(site.received("/clicked")).toEqual([]);

  const releasedAt = performance.now();
  await give(tab, up);
  expect(await call("wait_for", { id })).toMatch(/note: the owner touched this page[\s\S]*clicked button "Go"/);
  expect(performance.now() - releasedAt).toBeGreaterThan(1900);
  await until(() => site.received("/clicked")).toHaveLength(1);
  await until(() => isHeld(tab)).toBe(false);
});

test("keys that name no field are not sent to the one that a person has focused", async () => {
  const tab = await open(`<input aria-label="Mine" ${at(0)}><input aria-label="Theirs" ${at(100)}>`);
  await call("click", { target: "Mine" });
  await give(tab, click(100, 120));
  expect(await call("type", { text: "hello" })).toMatch(/^not_actionable: the owner touched the page and the focus/);
  expect(await values()).toMatch(/\[\s*"",\s*""\s*\]/);
});

test("a point is not clicked on a page that a person has changed", async () => {
  const tab = await open(`<button ${at(0)} onclick="this.textContent = 'Second'; fetch('/point')">First</button>`);
  await give(tab, click(100, 20));
  expect(await call("click", { target: "@100,20" })).toMatch(/^not_actionable: the owner touched the page/);
  await until(() => site.received("/point")).toHaveLength(1);
});

test("typing under way stops for a person, and then goes on in its own field", async () => {
  // Each key takes long until the person has come, so that the text cannot end before.
  const tab = await open(`<input aria-label="Mine" ${at(0)} oninput="
    if (this.value.length === 1) fetch('/typing');
    if (window.visited) window.resumedAt ??= Date.now();
    else for (const end = Date.now() + 200; Date.now() < end; );">
    <input aria-label="Theirs" ${at(100)}><script>onpointerup = () => { window.visited = true }</script>`);
  const text = "abcdefghij".repeat(10);
  const typing = call("type", { target: "Mine", text, slowly: true });
  await until(() => site.received("/typing")).toHaveLength(1);
  const touchedAt = Date.now();
  // A key that is already on its way would meet a moved focus, so the person first turns the wheel.
  await give(tab, { kind: "wheel", x: 400, y: 300, deltaX: 0, deltaY: 10 }, click(100, 120));
  expect(await typing).toMatch(/owner touched[\s\S]*filled textbox "Mine"/);
  expect(await values()).toMatch(new RegExp(`"${text}",\\s*""`));
  const [, resumedAt] = /result: (\d+)/.exec(await call("evaluate", { function: "() => resumedAt" }));
  expect(Number(resumedAt) - touchedAt).toBeGreaterThan(1900);
});

test("a click that the owner approves after a look around in the page waits for them, and is then made", async () => {
  owner.setPolicy("dev_hosts: []");
  const tab = await open(
    `<form method="post" action="${site.page("Sent", "/sent")}"><button ${at(0)}>Pay now</button></form>`,
  );
  let asked = await agent.call("click", { target: "Pay now" });
  while (!asked.includes("permission")) asked = await agent.call("wait_for", { id: requestOf(asked) });
  const id = requestOf(asked);
  const [down, up] = click(400, 300);
  await give(tab, down);
  await owner.approve(id);
  let held = await agent.call("wait_for", { id });
  while (!held.includes("touched")) held = await agent.call("wait_for", { id: requestOf(held) });
  expect(site.received("/sent")).toEqual([]);
  await give(tab, up);
  expect(await call("wait_for", { id: requestOf(held) })).toContain('clicked button "Pay now"');
  await until(() => site.received("/sent")).toHaveLength(1);
});
