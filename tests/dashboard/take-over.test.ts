import { beforeAll, expect, onTestFinished, test } from "vitest";
import { openViewer } from "../support/dashboard.ts";
import { at, click, press, typed, until } from "../support/live.ts";
import { ownerOf } from "../support/owner.ts";
import { heldPage, outcome, requestOf } from "../support/scenes.ts";
import { answering, NAMED_HOSTS, onHost } from "../support/troubles.ts";
import { IN_OWN_BROWSER, managedTest, tabOf, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld({ config: NAMED_HOSTS });
const owner = ownerOf(world);
let viewer = {};
beforeAll(async () => {
  await owner.start();
  viewer = await openViewer(owner);
});

const viewOf = (tab) => viewer.last("overview").tabs.find(({ id }) => id === tab);

function usePolicy(yaml) {
  owner.setPolicy(yaml);
  onTestFinished(() => owner.setPolicy(""));
}

test("taking over ends the call under way, and the agent is told when the tab is back", async () => {
  const tab = tabOf(await agent.open(`<input aria-label=Code ${at(0)}>`));
  const held = heldPage(site);
  const running = agent.fails("tab_leased", "navigate", { url: held.url });
  await held.reached();
  await viewer.ask("tab.takeOver", { tab });
  expect(await running).toMatch(/This call was stopped.* Call again once they have handed it back/);
  expect(await agent.fails("tab_leased", "snapshot")).not.toContain("browser_ask_owner");
  await viewer.ask("tab.input", { tab, events: [...click(100, 20), ...typed("opensesame")] });
  await viewer.ask("tab.handBack", { tab });
  const back = await agent.call("snapshot");
  expect(back).toContain(`the owner took over ${tab}`);
  expect(back).toContain('textbox "Code"');
  expect(back).not.toContain("sesame");
  await expect(viewer.ask("tab.handBack", { tab })).rejects.toThrow(/not taken over/);
  expect(await owner.run(["log"])).toMatch(/take over[\s\S]*hand back/);
});

test("a call that waits for approval is withdrawn, and approve hands the tab back", async () => {
  usePolicy("allow: [127.0.0.1]\n");
  const tab = tabOf(await agent.open("<h1>Start</h1>"));
  const id = requestOf(await agent.call("navigate", { url: onHost("other.test", site.page("", "/unlisted")) }));
  await viewer.ask("tab.takeOver", { tab });
  expect(await outcome(agent, "wait_for", { id })).toMatch(/^tab_leased: /);
  const requests = await owner.requests();
  expect(requests).toMatchObject([{ kind: "takeover", tab }]);
  await owner.approve(requests[0].id);
  expect(await agent.call("snapshot")).toContain("Start");
  expect(site.received("/unlisted")).toEqual([]);
});

managedTest("a tab in the pool can be taken over, and goes to no agent meanwhile", async () => {
  const other = await world.connect(["--agent", "other"]);
  const tab = tabOf(await other.open("<h1>Left</h1>"));
  await other.call("tabs", { action: "release" });
  await viewer.ask("tab.takeOver", { tab });
  expect(tabOf(await other.open("<h1>Next</h1>"))).not.toBe(tab);
  await other.call("tabs", { action: "close" });
  await viewer.ask("tab.handBack", { tab });
  await until(() => viewOf(tab).protected).toEqual([]);
  await viewer.ask("tab.close", { tab });
});

test("a sign-in that an agent asks for is finished in the live view, and a call in a popup ends with the asking", async () => {
  const done = site.page("<h1>Welcome</h1>", "/welcome");
  const popup = site.page("<h1>Aside</h1>");
  const tab = tabOf(
    await agent.open(`<form method=post action="${done}"><input type=password name=k ${at(0)}></form>
      <button ${at(100)} onclick="window.open('${popup}')">Aside</button>`),
  );
  const aside = /popup: (t\d+)/.exec(await agent.call("click", { target: "Aside" }))[1];
  const held = heldPage(site);
  const running = agent.fails("tab_leased", "navigate", { url: held.url, tab: aside });
  await held.reached();
  const pending = await agent.call("ask_owner", { reason: "Please sign in", tab });
  expect(pending).toContain(IN_OWN_BROWSER ? "is in front" : "tabwarden dashboard");
  expect(await running).toMatch(/This call was stopped.* Wait for your browser_ask_owner call/);

  await viewer.ask("tab.input", { tab, events: [...click(100, 20), ...typed("swordfish"), ...press("Enter")] });
  await until(() => site.received("/welcome")[0]?.body).toBe("k=swordfish");
  await viewer.ask("tab.handBack", { tab: aside });
  expect(await outcome(agent, "wait_for", { id: requestOf(pending) })).toMatch(/handed the tab back[\s\S]*Welcome/);
  await agent.call("tabs", { action: "close", tab: aside });
});

test.each([
  ["directly", (url) => url],
  ["by a redirect", (url) => answering(site, [302, "", { location: url }]).url],
])("the owner reaches a site that the agent may not %s, unasked and unseen", async (how, wayTo) => {
  usePolicy("deny: [bank.test]\n");
  const tab = tabOf(await agent.open("<h1>Start</h1>"));
  const bank = onHost("bank.test", site.page("<title>Balance</title>", `/private-${how.length}`));
  await viewer.ask("tab.navigate", { tab, url: wayTo(bank) });
  await until(() => viewOf(tab)).toMatchObject({ url: bank, takenOver: true });
  await until(() => viewer.last("cards")).toMatchObject([{ kind: "takeover" }]);
  const seen = (await agent.fails("tab_leased", "snapshot")) + (await agent.call("tabs", { action: "list" }));
  expect(seen).not.toMatch(/bank|Balance/);
  await viewer.ask("tab.handBack", { tab });
  expect(await agent.fails("policy", "snapshot")).not.toContain("Balance");
  expect(await owner.run(["log"])).not.toContain("/private");
});
