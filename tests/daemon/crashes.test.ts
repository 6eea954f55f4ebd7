import { describe, expect, test } from "vitest";
import { expectGone, processesOf } from "../support/processes.ts";
import { heldPage } from "../support/scenes.ts";
import { IN_OWN_BROWSER, managedTest, refOf, tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();

const VICTIMS = {
  renderer: (all) =>
    all.filter(({ command }) => command.includes("--type=renderer") && !command.includes("--extension-process")),
  browser: (all, { browser }) => all.filter(({ pid }) => pid === browser.pid),
  daemon: (all, { daemon }) => all.filter(({ pid }) => pid === daemon.pid),
};

/** Returns the processes that must end as a result. */
async function kill(part) {
  const [status, all] = [await world.status(), processesOf(world)];
  const victims = VICTIMS[part](all, status);
  expect(victims).not.toEqual([]);
  for (const { pid } of victims) process.kill(pid, "SIGKILL");
  return part === "renderer" ? victims : all.filter(({ pid }) => pid !== status.daemon.pid);
}

const number = (id) => Number(id.slice(1));

// Nothing starts the owner's browser again, and own/relay kills the daemon under it.
describe.each(IN_OWN_BROWSER ? ["renderer"] : Object.keys(VICTIMS))("when the %s is killed", (part) => {
  test("the very next navigation works, says what was lost, and reuses no id", async () => {
    const url = site.page("<button>Go</button>");
    const before = await agent.call("navigate", { url });
    const doomed = await kill(part);
    const after = await agent.call("navigate", { url });
    expect(after).toMatch(new RegExp(`\nlost: ${tabOf(before)} \\(${url}\\) .*${part}`));
    expect(number(tabOf(after))).toBeGreaterThan(number(tabOf(before)));
    expect(number(refOf(after, "Go"))).toBeGreaterThan(number(refOf(before, "Go")));
    expect((await agent.result("click", { target: refOf(before, "Go") })).text).toMatch(/^(crash|stale_ref): /);
    expect(await agent.call("snapshot")).not.toContain("lost:");
    await expectGone(doomed);
  });

  test("a call under way ends as a crash, is not sent again, and nothing is left behind", async () => {
    await agent.open("<h1>Before</h1>");
    const held = heldPage(site);
    const call = agent.fails("crash", "evaluate", { function: `() => fetch("${held.url}", {method: "POST"})` });
    await held.reached();
    const doomed = await kill(part);
    expect(await call).toMatch(/may (or may not )?have/);
    await expectGone(doomed);
    expect(await agent.fails("crash", "snapshot")).toContain("browser_navigate");
    expect(await agent.open("<h1>After</h1>")).toContain("After");
    expect(held.requests()).toBe(1);
  });
});

test("after a renderer crash the next call loads that page again, once, and is not itself carried out", async () => {
  const html = `<button onclick="fetch('/pressed')">Go</button>`;
  await agent.call("navigate", { url: site.page(html, "/bystander"), agent: "other" });
  const lost = tabOf(await agent.call("navigate", { url: site.page(html, "/reloaded") }));
  const crash = async () => {
    await expectGone(await kill("renderer"));
    await expect.poll(async () => (await world.status()).tabs).toEqual([]);
  };
  await crash();
  const told = await agent.fails("crash", "click", { target: "Go" });
  const [, tab] = /loaded again, in (t\d+)/.exec(told) ?? [told];
  expect(await agent.call("snapshot")).toMatch(new RegExp(`^${tab} .*/reloaded.*button "Go"`, "s"));
  expect(await agent.fails("crash", "snapshot", { tab: lost })).toContain(`Go on in ${tab}`);

  await crash();
  expect(await agent.fails("crash", "snapshot")).not.toContain("loaded again");
  expect(["/reloaded", "/bystander", "/pressed"].map((path) => site.received(path).length)).toEqual([2, 1, 0]);
});

managedTest("a new tab opens straight after the browser is killed", async () => {
  await agent.open("<h1>Before</h1>");
  await kill("browser");
  expect(await agent.call("tabs", { action: "new" })).toContain("lost: ");
});

managedTest("a tab lost with the daemon is opened again in its own profile", async () => {
  const url = site.page("<h1>Work</h1>");
  const tab = tabOf(await agent.call("tabs", { action: "new", profile: "work", url }));
  await kill("daemon");
  const again = tabOf(await agent.call("navigate", { tab, url }));
  expect((await world.status()).tabs).toMatchObject([{ id: again, profile: "work" }]);
});

test("an agent hears of its loss though the daemon restarted twice meanwhile", async () => {
  const tab = tabOf(await agent.open("<h1>Mine</h1>"));
  await kill("daemon");
  await world.cli(["tabs", "list"]);
  await world.cli(["stop"]);
  expect(await agent.call("tabs", { action: "list" })).toMatch(new RegExp(`lost: ${tab} .*daemon crashed`));
  await world.cli(["stop"]);
  expect(await agent.call("tabs", { action: "list" })).not.toContain("lost:");
});
