import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { requestOf } from "../support/scenes.ts";
import { ownProject } from "../support/tabs.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { world, site } = useWorld();
beforeAll(() => ownerOf(world).start());

function configure(tabs) {
  world.configure(`browser: {tabs: {${tabs}}}\n`);
  onTestFinished(() => world.configure(""));
}

test("an agent that waits only on its own tabs hears so at once, and can withdraw or go on", async () => {
  const project = await ownProject(world, { limit: 1 });
  const ann = project.as("ann");
  const tab = await ann.newTab();
  const first = await ann.tabs("new");
  expect(first).toContain(`Only your own tabs can make room: release ${tab}`);
  await ann.call("wait_for", { id: requestOf(first), cancel: true });
  await project.queue(0);

  const id = requestOf(await ann.tabs("new", { url: site.page("<h1>Second</h1>") }));
  expect(await project.queue(1)).toMatchObject([{ id }]);
  await ann.tabs("release");
  expect(await ann.call("wait_for", { id })).toContain("Second");
});

test("agents that wait on each other both hear so at once", async () => {
  const project = await ownProject(world, { limit: 2 });
  const agents = ["ann", "bob"].map(project.as);
  const tabs = await Promise.all(agents.map((agent) => agent.newTab()));
  const answers = await Promise.all(agents.map((agent) => agent.tabs("new")));
  for (const [index, answer] of answers.entries())
    expect(answer).toMatch(
      new RegExp(`^pending r\\d+: .*The other holders wait for tabs too: release ${tabs[index]} `),
    );
});

test("the queue is served by after, priority and age, and is bounded", async () => {
  configure("max_queue: 3");
  const project = await ownProject(world, { limit: 1 });
  await project.as("holder").newTab();
  const order = [];
  const job = async (name, input) => {
    await project.as(name).tabs("new", input);
    order.push(name);
    await project.as(name).tabs("release");
  };
  const jobs = [job("old")];
  const [{ id }] = await project.queue(1);
  jobs.push(job("after", { priority: 9, after: id }), job("urgent", { priority: 1 }));
  await project.queue(3);
  await project.as("late").fails("queue_full", "tabs", { action: "new" });
  await project.as("late").fails("bad_input", "tabs", { action: "new", after: "r99999" });
  await project.as("holder").tabs("release");
  await Promise.all(jobs);
  expect(order).toEqual(["urgent", "old", "after"]);
});

test("an idle lease lapses while another waits, unless it holds input, and its holder is told how to go on", async () => {
  const project = await ownProject(world, { limit: 2 });
  const [writer, idler, bob] = ["writer", "idler", "bob"].map(project.as);
  const drafting = await writer.newTab("<label>Draft <textarea></textarea></label>");
  await writer.call("type", { target: "Draft", text: "Dear all" });
  const url = site.page("<h1>Left open</h1>");
  const idle = tabOf(await idler.call("navigate", { url }));
  configure("lease_idle: 50ms");
  expect(await bob.newTab()).toBe(idle);
  world.configure("");

  const told = await idler.fails("not_found", "snapshot");
  expect(told).toContain(`${idle} (${url}) is no longer yours: its lease lapsed`);
  expect(await idler.call("task", { action: "status" })).toContain(`checkpoint: ${idle} ${url}`);
  expect(tabOf(await writer.call("snapshot"))).toBe(drafting);
  await bob.tabs("release");
  expect(await idler.call("navigate", { url })).toContain("Left open");
  expect(await idler.call("snapshot")).toContain("Left open");
});

test("a popup at the limit waits with its document held, and its opener is told", async () => {
  const project = await ownProject(world, { limit: 2 });
  const [ann, bob] = ["ann", "bob"].map(project.as);
  await bob.newTab();
  await ann.newTab(`<a target=_blank href="${site.page("<h1>Popped</h1>", "/held-popup")}">Open</a>`);
  const clicked = await ann.call("click", { target: "Open" });
  const [, popup, id] = /popup: (t\d+) is held, and waits as (r\d+) for a free tab/.exec(clicked) ?? [clicked];
  expect(await project.tabs()).toMatchObject({ tabs: [{}, {}], queue: [{ id, popup }] });
  expect(site.received("/held-popup")).toEqual([]);
  expect(requestOf(await ann.call("snapshot", { tab: popup }))).toBe(id);

  await bob.tabs("release");
  expect(await ann.call("wait_for", { id })).toContain("Popped");
  expect((await project.tabs()).tabs.map(({ agent }) => agent)).toEqual(["team/ann", "team/ann"]);
});

test("a popup that its opener closes while it waits leaves the queue, and takes no slot", async () => {
  const project = await ownProject(world, { limit: 2 });
  const [ann, bob] = ["ann", "bob"].map(project.as);
  await bob.newTab();
  await ann.newTab(`<button onclick="popup = window.open('${site.page("")}')">Open</button>
    <button onclick="popup.close()">Shut</button>`);
  await ann.call("click", { target: "Open" });
  await project.queue(1);
  await ann.call("click", { target: "Shut" });
  await project.queue(0);
  await bob.tabs("release");
  await bob.newTab();
});

test("when every holder waits on a popup the oldest opens over the limit, on record", async () => {
  const project = await ownProject(world, { limit: 1 });
  const ann = project.as("ann");
  await ann.newTab(`<a target=_blank href="${site.page("<h1>Popped</h1>")}">Open</a>`);
  const [, popup] = /popup: (t\d+)/.exec(await ann.call("click", { target: "Open" }));
  expect(await ann.call("snapshot", { tab: popup })).toContain("Popped");
  expect((await project.tabs()).overages).toMatchObject([
    { reason: "every holder waits on a popup", tab: popup, count: 2, limit: 1 },
  ]);
});

test("max_total caps the home, and another project's pooled tab makes room", async () => {
  await ownerOf(world).run(["tab-cleanup", "--all", "--max-tabs", "0"]);
  configure("max_total: 1");
  const [one, two] = await Promise.all([ownProject(world), ownProject(world)]);
  const tab = await one.as("ann").newTab();
  const waiting = two.as("bob").newTab();
  await two.queue(1);
  await one.as("ann").tabs("release");
  expect(await waiting).not.toBe(tab);
  expect((await two.json("tabs", "--all")).tabs).toHaveLength(1);
});
