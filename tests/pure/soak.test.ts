import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { planKills, stretchStart } from "../../soak/chaos.ts";
import { judge } from "../../soak/checks.ts";
import { Random } from "../../soak/random.ts";
import { Site } from "../../soak/site.ts";

const action = (id, trace, outcome = "ok", text = "") => ({ id, tool: "click", trace, outcome, text });
const actions = [action("w", "write"), action("c", "checkpoint"), action("f", "fact"), action("d", "write", "crash")];
const audit = actions.map(({ id, outcome }) => ({ element: id, outcome }));
const arrivals = (counts) => ({ writes: new Map(Object.entries(counts)) });
const stretch = (...resident) => ({ stretch: { actions: 6000, resident } });
const SOUND = {
  actions,
  audit,
  chain: { ok: true, lines: 4 },
  checkpoints: new Set(["c"]),
  facts: new Set(["f"]),
  tabs: { limit: 4, most: 4 },
  strays: [],
  complaints: [],
  ...arrivals({ w: 1, d: 1 }),
  ...stretch(70, 100, 104),
};
const failed = (change) =>
  judge({ ...SOUND, ...change }).flatMap(({ name, verdict }) => (verdict === "ok" ? [] : name));

test("a sound run passes, though a write that was cut short arrived", () => {
  expect(failed({})).toEqual([]);
});

test.each([
  ["the work goes on", { halted: "no action ended for 90 s" }],
  ["the work goes on", { complaints: ["TypeError"] }],
  ["no action runs twice", arrivals({ w: 1, d: 2 })],
  ["what is reported is so", arrivals({ d: 1 })],
  ["what is reported is so", { actions: actions.with(3, action("d", "write", "crash", "Nothing was done.")) }],
  ["no audit line is lost", { audit: audit.slice(1) }],
  ["no audit line is lost", { chain: { ok: false } }],
  ["no checkpoint or fact is lost", { checkpoints: new Set() }],
  ["no checkpoint or fact is lost", { facts: new Set() }],
  ["the limit holds", { tabs: { limit: 4, most: 5 } }],
  ["the limit holds", { tabs: { limit: 4, most: 0 } }],
  ["no process is left", { strays: ["12 chromium"] }],
  ["the daemon's memory is flat", stretch(70, 100, 106)],
  ["the daemon's memory is flat", stretch(70, 100, Number.NaN)],
])("only '%s' fails on its fault (%#)", (name, change) => {
  expect(failed(change)).toEqual([name]);
});

test("the kills follow from the seed, and spare the daemon in the long stretch", () => {
  const plan = (seed) => planKills(10_000, new Random(seed, "kills"));
  expect(plan(1)).toEqual(plan(1));
  expect(plan(1)).not.toEqual(plan(2));
  const victims = (kills) => [...new Set(kills.map(({ victim }) => victim))].sort();
  expect(victims(plan(1))).toEqual(["browser", "client", "daemon", "renderer"]);
  expect(victims(plan(1).filter(({ at }) => at > stretchStart(10_000)))).toEqual(["browser", "client", "renderer"]);
});

test("the site counts the pages that answer, and each arrival of a write", async () => {
  const site = new Site();
  const origin = await site.listen();
  onTestFinished(() => site.close());
  for (const answers of [false, true, true]) {
    const page = new WebSocket(origin).on("message", (call) => answers && page.send(call));
    await once(page, "message");
  }
  await expect.poll(() => site.mostPages).toBe(2);
  for (const _ of [1, 2]) await fetch(`${origin}/write`, { method: "POST", body: "id=w" });
  expect([...site.writes]).toEqual([["w", 2]]);
});
