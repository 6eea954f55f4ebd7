import { beforeAll, expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { insist, outcome, requestOf } from "../support/scenes.ts";
import { useWindow } from "../support/window.ts";
import { IN_OWN_BROWSER, tabOf } from "../support/world.ts";

const config = (bar) => `wait_budget: 1s\nbrowser: {headless: false, bar: ${bar}}\n`;
const { world, site, agent, person, show, value } = useWindow(config(true));
const owner = ownerOf(world);
beforeAll(() => owner.start());

const TOUCHED = /owner touched/;
const LABEL = `getComputedStyle(document.head, "::before").content`;
const call = (tool, input) => outcome(agent, tool, input);
const box = (left, top, width = 200, height = 60) =>
  `style="position:fixed;left:${left}px;top:${top}px;width:${width}px;height:${height}px;border:0"`;
/** The daemon hears of an event before the page does, so what the page reports has been heard. */
const tells = (type, path) => `<script>addEventListener("${type}", () => fetch("${path}"))</script>`;
const heard = (path) => expect.poll(() => site.received(path).length).toBeGreaterThan(0);
const pausedAgents = async () => (await world.status()).pausedAgents;

/** The browser drops real input until the page has been drawn. */
const press = (path, ...input) =>
  insist(
    () => person.at(...input),
    () => site.received(path).length > 0,
  );

/** A frame takes real input only once it has been drawn. */
function pointInto(x, y, path) {
  let step = 0;
  const moved = () => person.at(x + (step++ % 2), y).then(() => site.received(path).length);
  return expect.poll(moved).toBeGreaterThan(0);
}

test("a held button holds the agent until two seconds after its release", async () => {
  await show(site.page(`<button onclick="window.clickedAt = Date.now()">Go</button>${tells("mousedown", "/down")}`));
  await press("/down", 300, 300, "mouseup", 1, "mousedown", 1);
  const { text } = await agent.result("click", { target: "Go" });
  expect(text).toMatch(/^pending r\d+: waiting for the owner, who has touched t\d+/);
  for (let seconds = 0; seconds < 2; seconds++)
    requestOf((await agent.result("wait_for", { id: requestOf(text) })).text);
  const releasedAt = Date.now();
  await person.does("mouseup", 1);
  const result = await call("wait_for", { id: requestOf(text) });
  expect(result).toMatch(TOUCHED);
  expect(result).toContain("clicked button");
  expect((await value("clickedAt")) - releasedAt).toBeGreaterThan(1900);
  expect(await call("snapshot")).not.toMatch(TOUCHED);
});

test("the agent's own input on a slow page, a page's events and a bare move are not a person's", async () => {
  const slow = `<script>for (const type of ["keydown", "pointerdown", "wheel"])
    addEventListener(type, () => { for (const end = Date.now() + 150; Date.now() < end; ); })</script>`;
  await show(
    site.page(`<input aria-label="Note"><iframe src="${site.crossPage(`<input aria-label="Inner">${slow}`)}"></iframe>
      <button onclick="for (const type of ['pointerdown', 'keydown', 'wheel']) dispatchEvent(new Event(type))">Fake</button>
      <div style="height:3000px"></div>${slow}${tells("mousemove", "/moved")}`),
  );
  await pointInto(600, 400, "/moved");
  const results = [
    await call("type", { target: "Note", text: "aB é", slowly: true }),
    await call("click", { target: "Inner", doubleClick: true, modifiers: ["Shift"] }),
    await call("press_key", { key: "Control+a" }),
    await call("click", { target: "Fake" }),
    await call("scroll", { by: 300 }),
    await call("snapshot"),
  ];
  for (const result of results) expect(result).toMatch(/^t\d+ /);
  expect(results.join("\n")).not.toMatch(TOUCHED);
});

test("a password that a person types in a cross-site frame counts as their input, and stays masked once sent", async () => {
  const echo = site.route("/echo", ({ body }, response) => response.writeHead(200).end(`got ${body}`));
  const form = site.crossPage(`<form method="post" action="${new URL(echo).pathname}">
    <input type="password" name="p" ${box(0, 0)}></form>${tells("mousemove", "/over-form")}${tells("keyup", "/keyed")}
    ${tells("click", "/in-form")}`);
  await show(site.page(`<iframe src="${form}" ${box(100, 200, 400, 200)}></iframe>`));
  await pointInto(150, 230, "/over-form");
  await press("/in-form", 150, 230, "click", 1);
  // Keys can overtake the click that gives the frame the focus.
  await expect.poll(() => person.does("key", "End").then(() => site.received("/keyed").length)).toBeGreaterThan(0);
  await person.does("type", "plumtree77\n");
  await heard("/echo");
  expect(site.received("/echo")[0].body).toBe("p=plumtree77");
  const result = await call("snapshot");
  expect(result).toMatch(TOUCHED);
  await expect.poll(() => call("snapshot")).toContain("got p=");
  expect(result + (await call("snapshot"))).not.toContain("plumtree");
});

test("the bar names the agent under a strict policy, and is in nothing that the agent gets", async () => {
  const policy = "default-src 'none'; require-trusted-types-for 'script'";
  const url = site.route("/strict", (_, response) =>
    response
      .writeHead(200, { "content-type": "text/html", "content-security-policy": policy })
      .end("<!doctype html><title>Strict</title><h1>Plain</h1>"),
  );
  const picture = async () => {
    let result = await agent.result("take_screenshot", { inline: true });
    while (result.text.startsWith("pending ")) result = await agent.result("wait_for", { id: requestOf(result.text) });
    return result.content.find(({ type }) => type === "image").data;
  };
  await call("task", { action: "start", title: '"}<b>Errand' });
  const results = [await show(url), await call("hover", { target: "Plain" }), await call("read")];
  expect(await value(LABEL)).toMatch(/mcp-\w+. is at work: \\"}<b>Errand/);
  expect(results[1]).toContain("effect: none");
  expect(results.join("\n") + (await value("document.documentElement.outerHTML"))).not.toMatch(/at work|Pause/);
  expect(await call("console_messages")).not.toContain("data:");
  const withBar = await picture();

  world.configure(config(false));
  expect(await value(LABEL)).toBe("none");
  expect(await picture()).toBe(withBar);
  world.configure(config(true));
});

test("the agent's click under the pause button reaches the page, and a person's pauses the agent", async () => {
  await show(site.page(`<button ${box(0, 0, 2000, 34)} onclick="fetch('/under')">Under</button>`));
  const x = Math.round((await value("innerWidth")) / 2 + 80);
  expect(await call("click", { target: `@${x},16` })).toContain('clicked button "Under"');
  expect(await call("hover", { target: "@20,300" })).toContain("effect: none");
  expect(await pausedAgents()).toEqual([]);
  await heard("/under");
  expect(await value(`document.querySelectorAll("link[rel=icon]").length`)).toBe(1);

  await person.at(x, 16, "click", 1);
  await expect.poll(pausedAgents).toHaveLength(1);
  expect(await call("snapshot")).toMatch(/^paused: you are paused/);
  await owner.run(["resume"]);
  await value("0");
  expect(site.received("/under")).toHaveLength(1);
});

test("the pause button works over a frame, and the bar goes when the tab is released", async () => {
  const frame = site.crossPage(tells("mousemove", "/over-frame"));
  const watch = (path, when) => `setInterval(() => ${when} && fetch("${path}"), 50);`;
  const opened = await show(
    site.page(`<iframe src="${frame}" ${box(0, 0, 2000, 400)}></iframe><script>
      ${watch("/solid", `getComputedStyle(document.head, "::after").pointerEvents === "auto" && !window.solid && (solid = true)`)}
      ${watch("/bare", `window.solid && ${LABEL} === "none" && !document.querySelector("link")`)}</script>`),
  );
  const x = (await value("innerWidth")) / 2 + 80;
  await person.at(x, 600);
  await pointInto(x, 100, "/over-frame");
  await heard("/solid");
  await expect.poll(() => person.at(x, 16, "click", 1).then(pausedAgents)).toHaveLength(1);
  // The owner's browser has no pool, and closes the tab.
  const released = IN_OWN_BROWSER ? "closed" : "released";
  await expect.poll(() => call("tabs", { action: "release", tab: tabOf(opened) })).toContain(released);
  if (!IN_OWN_BROWSER) await heard("/bare");
  await owner.run(["resume"]);
});
