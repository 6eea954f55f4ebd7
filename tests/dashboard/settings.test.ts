import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { openViewer } from "../support/dashboard.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld({ config: "browser: { tabs: { default_max_open: 1, max_total: 1 } }" });
const owner = ownerOf(world);
let viewer = {};
beforeAll(async () => {
  await owner.start();
  viewer = await openViewer(owner);
});

const settings = () => viewer.ask("settings.read");

test("rules are saved only if they are valid and nobody has changed them, and apply at once", async () => {
  const text = "deny: [a.example]\ndev_hosts: []\n";
  await viewer.ask("policy.save", { text, was: "" });
  expect(await viewer.ask("policy.check", { url: "a.example" })).toEqual({ verdict: "deny", rule: "deny: a.example" });
  await expect(viewer.ask("policy.save", { text: "\nalow: [b]", was: text })).rejects.toThrow(/line 2: alow.*allow/);
  await expect(viewer.ask("policy.save", { text: "deny: []", was: "" })).rejects.toThrow(/has changed/);
  expect((await settings()).policy).toMatchObject({ text, problem: null });
  expect(readFileSync(join(world.home, "policy.yaml"), "utf8")).toBe(text);
});

test("grants, facts, playbooks, saved runs and secrets are listed and removed, and no secret's value is sent", async () => {
  owner.setPolicy("dev_hosts: []");
  const url = site.page("<button>Pay now</button>");
  await agent.call("run", { steps: [{ do: "goto", value: url }], save_as: "visit" });
  await agent.call("task", { action: "save", name: "job", goal: "Pay the bill" });
  const id = requestOf(await agent.call("click", { target: "Pay now" }));
  await viewer.ask("card.approve", { id, scope: "always" });
  await outcome(agent, "wait_for", { id });
  await viewer.ask("fact.set", { name: "city", value: "Leeds" });
  await owner.run(["secret", "set", "pin", "--domain", "a.example"], { input: "walnut-4471" });

  const shown = await settings();
  expect(shown).toMatchObject({
    grants: [{ id, kind: "pay" }],
    facts: [{ name: "city", value: "Leeds" }],
    playbooks: [{ name: "visit" }],
    runs: [{ name: "job", goal: "Pay the bill", project: world.project }],
    secrets: [{ name: "pin", domains: ["a.example"] }],
  });
  expect(JSON.stringify(shown)).not.toContain("walnut");
  expect((await viewer.ask("playbook.read", { name: "visit" })).text).toContain(url);
  await expect(viewer.ask("playbook.read", { name: "../policy" })).rejects.toThrow();

  await viewer.ask("grant.revoke", { id });
  await viewer.ask("fact.remove", { name: "city" });
  await viewer.ask("playbook.remove", { name: "visit" });
  await viewer.ask("run.remove", { project: world.project, name: "job" });
  await viewer.ask("secret.remove", { name: "pin" });
  expect(await settings()).toMatchObject({ grants: [], facts: [], playbooks: [], runs: [], secrets: [] });
});

test("the owner's own tab and its popup are not gated, not counted, and out of every agent's reach", async () => {
  owner.setPolicy("deny: [localhost]");
  await agent.open("<p>The one tab that the limit allows");
  const popup = site.page("<title>Popup</title>");
  const url = site.crossPage(
    `<title>Mine</title><a href="${popup}" target=_blank style="position:fixed;inset:0">Open</a>`,
  );
  const { tab } = await viewer.ask("profile.open", { name: "default", url });
  const mine = () => viewer.last("overview").tabs.filter(({ isOwners }) => isOwners);
  await expect.poll(mine).toMatchObject([{ id: tab, url, agent: null, takenOver: true, loading: false }]);
  await agent.fails("tab_leased", "snapshot", { tab });
  expect(await agent.call("tabs", { action: "list" })).not.toContain(tab);
  expect((await owner.json("tabs", "--all")).tabs).toHaveLength(1);

  const press = { kind: "pointer", x: 20, y: 20, button: "left", clickCount: 1 };
  await viewer.ask("frame.watch", { tabs: [{ tab, size: "full" }] });
  await expect.poll(() => viewer.last("frame")?.tab).toBe(tab);
  await viewer.ask("tab.input", { tab, events: ["down", "up"].map((type) => ({ ...press, type })) });
  await expect.poll(() => mine().map((one) => one.url)).toEqual([url, popup]);
  await expect(viewer.ask("tab.handBack", { tab })).rejects.toThrow(/your own/);
  for (const { id } of mine()) await viewer.ask("tab.close", { tab: id });
  await expect.poll(mine).toEqual([]);
});

test("a picked profile serves agents that name none, and its last tabs reopen after a restart", async () => {
  owner.setPolicy("");
  await agent.call("close");
  for (const name of ["../up", "own", "DEFAULT"])
    await expect(viewer.ask("profile.create", { name })).rejects.toThrow();
  await expect(viewer.ask("profile.pick", { name: "work" })).rejects.toThrow(/^not_found: /);
  await viewer.ask("profile.create", { name: "work" });
  await viewer.ask("profile.pick", { name: "work" });
  const url = site.page("<title>Tickets</title>", "/tickets");
  await owner.run(["navigate", `${url}?page=2&token=kQ3v9xTz81LmPw27`]);
  expect((await world.status()).tabs).toMatchObject([{ profile: "work" }]);

  await owner.run(["stop"]);
  viewer = await openViewer(owner);
  const lastTabs = [`${url}?page=2`];
  expect((await settings()).profiles).toMatchObject([{ name: "default" }, { name: "work", picked: true, lastTabs }]);
  const { tabs } = await viewer.ask("profile.reopen", { name: "work" });
  await expect
    .poll(() => viewer.last("overview").tabs)
    .toMatchObject([{ id: tabs[0], profile: "work", url: lastTabs[0] }]);
  expect(await viewer.ask("profile.reopen", { name: "work" })).toEqual({ tabs });
});
