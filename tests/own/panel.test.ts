import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, test } from "vitest";
import { HOST_NAME } from "../../src/core/extension.ts";
import { dashboardAddress } from "../support/dashboard.ts";
import { startOwnBrowser } from "../support/own-browser.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { openPanelTab, openSidePanel, PANEL_URL } from "../support/panel.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { useWorld } from "../support/world.ts";

// The tests share one home, which gets its key part of the way through.
const { world, site } = useWorld({ homeName: "the owner's home" });
const owner = ownerOf(world);
let own = {};
let agent = {};
let windowId = 0;
beforeAll(async () => {
  world.env.HOME = world.env.XDG_CONFIG_HOME = world.folder;
  own = await startOwnBrowser(world);
  [{ windowId }] = await own.tabs();
  agent = await world.connect(["--profile", "own", "--agent", "clerk"]);
  owner.setPolicy("mode: block-list");
});
afterEach(() => agent.result("close"));

const start = () => owner.run(["start", "--profile", "own"]);
const badge = () => own.chrome("action.getBadgeText", {});
const openTicket = (title) => own.open(site.page(`<title>${title}</title><h1>${title}</h1>`), { windowId });

async function askToBorrow({ title }) {
  const list = () => agent.call("tabs", { action: "list" });
  await expect.poll(list).toContain(title);
  const [tab] = (await list())
    .split("\n")
    .find((line) => line.includes(title))
    .split(" ");
  return { tab, id: requestOf(await agent.call("tabs", { action: "borrow", tab })) };
}

/** Runs in one of the extension's pages: a connection of its own to the daemon, which signs with a fresh key. */
async function askAsStranger(action, input, claimedKey) {
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const keys = await crypto.subtle.generateKey(algorithm, false, ["sign"]);
  const base64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));
  const publicKey = claimedKey ?? base64(await crypto.subtle.exportKey("spki", keys.publicKey));
  const port = chrome.runtime.connect();
  const send = (message) => port.postMessage(JSON.stringify(message));
  const events = [];
  return new Promise((resolve) => {
    port.onDisconnect.addListener(() => resolve({ events, hungUp: true }));
    port.onMessage.addListener(async ({ text }) => {
      const { challenge, event, error } = JSON.parse(text);
      if (event) return events.push(event);
      if (!challenge) return port.disconnect() ?? resolve({ events: [...new Set(events)], error });
      const signed = await crypto.subtle.sign(
        algorithm,
        keys.privateKey,
        new TextEncoder().encode(`panel ${challenge}`),
      );
      send({ publicKey, signature: base64(signed) });
      send({ id: 1, action, input });
    });
  });
}

test("the panel says what is missing, and connects by itself once it is there", async () => {
  const manifest = join(world.folder, "everyday", "NativeMessagingHosts", `${HOST_NAME}.json`);
  await agent.call("tabs", { action: "list" });
  const panel = await openPanelTab(own);
  await panel.shows("Nothing waits for you");
  renameSync(manifest, `${manifest}.away`);
  await world.cli(["stop"]);
  await panel.shows("tabwarden setup extension");
  await panel.expectAccessible();
  renameSync(`${manifest}.away`, manifest);
  await own.inWorker("chrome.alarms.onAlarm.dispatch({})");
  await panel.shows("tabwarden is not running");
  await outcome(agent, "tabs", { action: "list" });
  await panel.shows("clerk");
  expect((await world.status()).dashboard).toBeNull();
});

test("the icon counts requests, and the side panel answers one, takes the tab back, lends it and pauses", async () => {
  expect(await own.chrome("sidePanel.getPanelBehavior")).toEqual({ openPanelOnActionClick: true });
  const ticket = await openTicket("Ticket 4711");
  const panel = await openSidePanel(own, windowId);
  const { tab, id } = await askToBorrow(ticket);
  await expect.poll(badge).toBe("1");
  expect(await own.chrome("action.getTitle", {})).toBe("tabwarden: 1 request for you to answer");
  await panel.placeOf("Approve once");
  await panel.expectAccessible();

  // A press that began before its window came up, or before a bar pushed the panel down, is no answer.
  for (const surprise of [
    `chrome.windows.onFocusChanged.dispatch(${windowId})`,
    "dispatchEvent(new Event('resize'))",
  ]) {
    const place = await panel.placeOf("Approve once");
    await panel.mouse("mousePressed", place);
    await panel.value(surprise);
    await panel.mouse("mouseReleased", place);
  }
  await panel.shows("That came too soon");
  await panel.placeOf("Approve once");
  expect(await badge()).toBe("1");
  // One that comes over from the page is.
  await panel.clickUntil("Approve once", "Approved once", "dispatchEvent(new Event('focus'))");
  expect(await outcome(agent, "wait_for", { id })).toContain("Ticket 4711");
  await expect.poll(badge).toBe("");
  await panel.shows("clerk has borrowed it");
  await panel.expectAccessible();
  await panel.click(`Take back ${tab}`);
  await panel.shows("It is yours again");
  expect(await own.isDebugged(ticket.id)).toBe(false);
  expect((await own.chrome("tabs.get", ticket.id)).windowId).toBe(windowId);

  // Nor does a press lend a tab that came to the front under it.
  const invoice = await openTicket("Invoice 12");
  await panel.shows("Invoice 12");
  await expect.poll(panel.text).not.toContain("Borrowed tabs");
  await panel.click("Leave it in this window");
  const lend = await panel.placeOf("Lend this tab");
  await panel.mouse("mousePressed", lend);
  await own.chrome("tabs.update", ticket.id, { active: true });
  await expect.poll(() => panel.value("document.querySelector('.lend .name')?.textContent")).toBe("Ticket 4711");
  await panel.mouse("mouseReleased", lend);
  await panel.shows("Look at the tab, and press again");
  await panel.clickUntil("Lend this tab", "Lent to clerk");
  expect(await agent.call("snapshot")).toMatch(/heading "Ticket 4711"/);
  expect([await own.isDebugged(ticket.id), await own.isDebugged(invoice.id)]).toEqual([true, false]);
  expect((await own.chrome("tabs.get", ticket.id)).windowId).toBe(windowId);

  await panel.shows("Borrowed tabs");
  await panel.click("Pause all");
  await panel.shows("All agents are paused");
  await agent.fails("paused", "snapshot");
  await panel.click("Resume all");
  await expect.poll(panel.text).not.toContain("All agents are paused");
  await agent.call("snapshot");
  expect(await agent.call("team", { action: "send", to: "owner", text: "done" })).toContain("once they open");
});

test("a card's link shows its tab live, over the relay", async () => {
  const panel = await openPanelTab(own);
  await agent.open("<title>Sign in</title><h1>Sign in</h1>");
  const id = requestOf(await agent.call("ask_owner", { reason: "Please sign in" }));
  await panel.placeOf("Hand back");
  await panel.click("Open live view");
  await panel.shows("This tab is yours until you hand it back");
  await panel.expectAccessible();
  await panel.click("Hand back");
  expect(await outcome(agent, "wait_for", { id })).toContain("Sign in");
  await panel.click("Back");
  await panel.shows("Nothing waits for you");
});

test("no web page and no agent's tab gets at the panel", async () => {
  const page = await own.open(site.page(`<iframe src="${PANEL_URL}"></iframe>`));
  expect(await own.value(page.id, "typeof chrome.runtime")).toBe("undefined");
  expect(await own.value(page.id, `fetch("${PANEL_URL}").then(() => "loaded", () => "refused")`)).toBe("refused");
  expect(await own.chrome("runtime.getContexts", { tabIds: [page.id] })).toEqual([]);
  expect((await agent.result("navigate", { url: PANEL_URL })).isError).toBe(true);

  // The owner types its address into an agent's tab.
  await agent.open("<title>Errand</title>");
  const [{ id }] = await own.tabs({ title: "Errand" });
  await own.chrome("tabs.update", id, { url: PANEL_URL });
  await expect.poll(() => own.value(id, "document.body.innerText")).toContain("An agent controls this tab");
  for (const [tool, input] of [["snapshot"], ["evaluate", { function: "() => chrome.runtime.id" }]])
    await agent.fails("policy", tool, input);
});

test("in a home with a key, the relay proves nothing: the panel asks for the key once", async () => {
  const panel = await openPanelTab(own);
  await panel.shows("Nothing waits for you");
  await start();
  const { id } = await askToBorrow(await openTicket("Ticket 99"));
  await own.chrome("tabs.update", (await own.tabs({ url: `${PANEL_URL}*` }))[0].id, { active: true });
  await panel.shows("Enter your key");
  await panel.shows("Ticket 99");
  expect(await panel.text()).not.toMatch(/Approve|Pause|Lend/);
  await panel.expectAccessible();
  await panel.unlock("a guess");
  await panel.shows("not the owner's key");
  expect(existsSync(join(world.home, "panel.json"))).toBe(false);
  await panel.unlock(OWNER_KEY);
  await panel.shows("Approve once");

  const asStranger = (...args) => panel.value(`(${askAsStranger})(...${JSON.stringify(args)})`);
  const approval = ["card.approve", { id, scope: "once" }];
  expect(await asStranger(...approval)).toEqual({
    events: ["welcome", "cards"],
    error: expect.stringContaining('needs the right "approve"'),
  });
  const [{ publicKey }] = JSON.parse(readFileSync(join(world.home, "panel.json"), "utf8")).sessions;
  expect(await asStranger(...approval, publicKey)).toEqual({ events: [], hungUp: true });
  expect(await badge()).toBe("1");

  // Neither the dashboard's first port nor a restart ends its session; a new key does.
  await dashboardAddress(owner);
  await world.cli(["stop"]);
  await panel.shows("tabwarden is not running");
  expect(await badge()).toBe("");
  await start();
  await panel.shows("Pause all");
  await owner.run(["key", "set"], { input: "another key\n" });
  await panel.shows("Enter your key");
});

test("doctor finds every link of the chain sound", async () => {
  await own.connected();
  // It then starts no managed browser.
  const env = { ...world.env, TABWARDEN_BROWSER: "none" };
  const { checks } = JSON.parse((await world.cli(["doctor", "--json"], { env })).stdout);
  expect(checks.slice(-4).map(({ name, status }) => `${name} ${status}`)).toEqual(
    ["extension", "manifest", "host", "relay"].map((name) => `${name} ok`),
  );
  expect(checks.at(-1).detail).toMatch(/^connected to Chrome\/.*, extension version \d/);
});
