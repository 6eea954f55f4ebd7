import { beforeAll, beforeEach, expect, test } from "vitest";
import { usePlaywright } from "../oracle/playwright.ts";
import { cardThatOpensByItself, dashboardAddress } from "../support/dashboard.ts";
import { centreOf, expectAccessible, openDashboard } from "../support/dashboard-page.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
const oracle = usePlaywright();
beforeAll(async () => {
  owner.setPolicy("dev_hosts: []\nsensitive_patterns: [localhost]\n");
  await owner.start();
});
beforeEach(() => agent.call("close"));

const open = async (options) =>
  openDashboard(oracle.browser, await dashboardAddress(owner), { viewport: { width: 1280, height: 1600 }, ...options });
const collect = (id) => outcome(agent, "wait_for", { id });

async function tryToPay(label, { title = "Shop", value = "Ada Greenwood" } = {}) {
  const url = site.page(`<title>${title}</title><form onsubmit="document.body.append('Paid'); return false">
    <label>Name <input value="${value}"></label><button>${label}</button></form>`);
  const tab = tabOf(await agent.call("tabs", { action: "new", url }));
  return requestOf(await agent.call("click", { target: "button", tab }));
}

/** The page's time stands still, except when the test lets it pass. */
async function openFrozen() {
  const page = await open({ clock: true });
  await page.shows("Waiting for you");
  await page.clock.pauseAt(Date.now() + 600_000);
  return Object.assign(page, { settle: () => page.clock.runFor(1000) });
}

test("a card shows the target and the values, and its answer reaches the agent", async () => {
  const page = await open();
  await page.shows("Nothing waits for you");
  await page.link("Settings").click();
  const first = await tryToPay("Pay for tea");
  await page.link("1 waiting").click();
  await page.locator("article:focus", { hasText: "Pay for tea" }).waitFor();
  await expect.poll(() => page.title()).toBe("(1) tabwarden");
  await page.getByRole("row", { name: "Name Ada Greenwood" }).waitFor();
  await page.shows("every payment on this site, of any amount");
  await page.getByRole("img", { name: /target/ }).click();
  await page.getByRole("dialog").getByRole("img").waitFor();
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await page.answer(page.button("Approve once"));
  expect(await collect(first)).toContain("Paid");
  await agent.call("team", { action: "send", to: "owner", text: "Tea is paid" });
  await page.shows("writes: Tea is paid");

  const second = await tryToPay("Pay for cake");
  const card = page.getByRole("article", { name: "Pay for cake" });
  await card.getByLabel("Note for the agent").pressSequentially("at a discount");
  await page.answer(card.getByRole("button", { name: "Deny" }));
  expect(await collect(second)).toMatch(/^denied: .*at a discount/);

  const url = site.crossPage(`<button onclick="this.after('Shown')">Statement</button>`);
  const third = requestOf(await agent.call("tabs", { action: "new", url }));
  await page.getByRole("checkbox", { name: "also allow clicks" }).check();
  await page.answer(page.button("Approve for this task"));
  await collect(third);
  expect(await outcome(agent, "click", { target: "Statement" })).toContain("Shown");
});

test("a card that has just appeared or moved takes no click, key or earlier press", async () => {
  const page = await openFrozen();
  const { mouse, keyboard } = page;
  const approve = page.getByRole("article", { name: "Pay for cake" }).getByRole("button", { name: "Approve once" });
  const first = await tryToPay("Pay for tea");
  const second = await tryToPay("Pay for cake");
  await mouse.click(...(await centreOf(approve)));
  await page.shows("too soon");
  await keyboard.press("a");

  await mouse.down();
  await page.settle();
  await mouse.up();

  await page.settle();
  await owner.deny(first);
  await page.getByRole("article", { name: "Pay for tea" }).waitFor({ state: "detached" });
  await mouse.click(...(await centreOf(approve)));

  await page.settle();
  await owner.run(["pause"]);
  await page.shows("All agents are paused");
  await mouse.click(...(await centreOf(approve)));
  await owner.run(["resume"]);
  await page.button("Pause all").waitFor();

  await page.settle();
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await mouse.click(...(await centreOf(approve)));

  await page.settle();
  await approve.click();
  expect(await collect(second)).toContain("Paid");
  await expect.poll(() => page.inputsOf("card.approve")).toEqual([{ id: second, scope: "once" }]);
  expect(page.inputsOf("card.deny")).toEqual([]);
});

test("shortcuts answer the outlined card, but not from a held key or running text", async () => {
  const ids = [await tryToPay("Pay for tea"), await tryToPay("Pay for cake"), await tryToPay("Pay for jam")];
  const page = await openFrozen();
  const { keyboard } = page;
  const left = async (amount) => {
    await expect.poll(() => page.getByRole("article").count()).toBe(amount);
    await page.settle();
  };
  await left(3);
  // No spaces, which would scroll the cards away.
  await keyboard.type("what,a,day");
  await keyboard.down("a");
  await page.settle();
  await keyboard.down("a");
  await keyboard.up("a");

  await page.settle();
  await keyboard.type("jd");
  await left(2);
  await keyboard.press("n");
  await keyboard.type("a dear tea\n");
  await left(1);
  await keyboard.press("t");
  expect(await collect(ids[0])).toMatch(/^denied: .*a dear tea/);
  expect(await collect(ids[1])).toMatch(/^denied: /);
  expect(await collect(ids[2])).toContain("Paid");
  await expect.poll(() => page.inputsOf("card.approve")).toEqual([{ id: ids[2], scope: "task" }]);
});

test("every view shows a page's markup as text, and passes axe in light, and in dark on a phone", async () => {
  const markup = `<img src=x onerror=alert(1)><b>${"wide".repeat(20)}</b>`;
  const escaped = markup.replaceAll("<", "&lt;");
  await agent.call("task", { action: "start", title: markup });
  await agent.call("team", { action: "send", to: "owner", text: markup });
  await agent.fails("not_found", "wait_for", { id: "r999" });
  await tryToPay(`Pay now ${escaped}`, { title: escaped, value: escaped });
  await owner.run(["fact", "set", "motto", markup]);
  const page = await open();
  const inspect = async (landmark) => {
    await landmark.first().waitFor();
    await page.shows("<img src=x");
    expect(await page.locator("b, img[src=x]").count()).toBe(0);
    await expectAccessible(page);
  };
  await page.button("Approve once").click({ trial: true });
  await inspect(page.getByRole("img", { name: /Live view/ }));
  await page.link(/^Tab t/).click();
  await inspect(page.field("Address"));
  await page.link("All steps").click();
  await page.getByRole("list", { name: "Steps" }).waitFor();
  await expectAccessible(page);
  await page.link("Settings").click();
  await inspect(page.button("Sign out"));
  await page.keyboard.press("?");
  await inspect(page.getByRole("dialog", { name: "Keyboard shortcuts" }));
}, 180_000);

test("a card that opened by itself is answered after the key, and the page outlasts the daemon", async () => {
  const { own, its, shopper, id, address } = await cardThatOpensByItself();
  const page = await openDashboard(oracle.browser, address);
  await page.getByRole("article", { name: "Pay now" }).waitFor();
  expect(await page.button("Approve once").or(page.link("Settings")).count()).toBe(0);
  await page.field("Owner's key").fill("a guess");
  await page.button("Unlock").click();
  await page.shows("not the owner's key");
  await expectAccessible(page);
  await page.field("Owner's key").fill(OWNER_KEY);
  await page.button("Unlock").click();
  await page.link("Settings").waitFor();
  await page.answer(page.button("Approve once"));
  expect(await outcome(shopper, "wait_for", { id })).toContain("Paid");

  await shopper.close();
  await its.run(["stop"]);
  await page.shows("Reconnecting");
  await page.locator("main[inert]").waitFor();
  await its.run(["navigate", own.site.page("<title>Afterwards</title>")]);
  await page.link("Afterwards").getByRole("img").waitFor();

  await page.link("Settings").click();
  await page.button("Sign out").click();
  await page.shows("signed out");
  await page.goto(address);
  await page.shows("This address has been used");
  await expectAccessible(page);
}, 180_000);
