import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useLoans } from "../support/loans.ts";
import { connectRemote } from "../support/remote.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { refOf } from "../support/world.ts";

const { world, site, agent, owner, own, viewer, open, borrow, placeOf } = useLoans();
const allow = (more = "") => owner.setPolicy(`allow: ["127.0.0.1:${site.port}"]\n${more}`);
const list = () => agent.call("tabs", { action: "list" });

test("the list shows the owner's web pages under lasting ids, and hides what agents may not see", async () => {
  owner.setPolicy(`deny: ["127.0.0.1/denied*"]\nsensitive_patterns: ["localhost"]`);
  const ticket = await open("<title>Ticket 42</title>");
  await own.open(`${site.page("untitled", "/reset")}?token=Zk3mQ9vT7xW2pL8r`, { active: false });
  await own.open(site.page("<title>Forbidden</title>", "/denied"), { active: false });
  await own.open(site.crossPage("<title>Bank</title>"), { active: false });
  await own.open(new URL(viewer.address).origin, { active: false });
  await own.open("chrome://version", { active: false });
  const { browserContextId } = await own.browser.send("Target.createBrowserContext");
  const unseen = await own.browser.send("Target.createTarget", { url: site.page("<p>Private"), browserContextId });
  await expect
    .poll(async () => (await own.browser.send("Target.getTargetInfo", unseen)).targetInfo.url)
    .toMatch(/^http/);
  const text = await list();
  await own.browser.send("Target.disposeBrowserContext", { browserContextId });
  expect(text).toContain(`${ticket.name} ${ticket.url} "Ticket 42" [owner's] [last active]`);
  expect(text.match(/^t\d+ /gm)).toHaveLength(2);
  expect(text).not.toMatch(/Zk3mQ9|Forbidden|Bank/);
  expect(await own.isDebugged(ticket.id)).toBe(false);

  const worker = await world.connect(["--profile", "own"]);
  allow();
  await worker.open("<title>An agent's</title>");
  expect(await list()).not.toContain("An agent's");
  await worker.call("close");
});

test("a tab on an allowed site is read in passing, and the owner notices nothing", async () => {
  allow();
  await owner.run(["secret", "set", "token", "--domain", "example.com"], { input: "sesame-4711-open" });
  const rows = Array.from({ length: 900 }, (_, row) => `<p><a href="/${row}">Row ${row}</a></p>`).join("");
  const tab = await open(
    `<h1>Status: open</h1><input type=password aria-label=Password value=hunter2-secret><p>sesame-4711-open</p>${rows}<button>Last</button>
     <script>const noticed = [], timer = setTimeout;
     for (const type of ["focus", "scroll", "resize", "visibilitychange"]) addEventListener(type, () => noticed.push(type), true)</script>`,
    { active: false },
  );
  const place = await placeOf(tab);
  await own.value(tab.id, "noticed.length = 0");
  const snapshot = (await agent.pages("snapshot", { tab: tab.name })).join("\n");
  expect(snapshot).toMatch(/Status: open[\s\S]*Row 899/);
  expect(snapshot).not.toMatch(/hunter2|sesame/);
  expect((await agent.pages("read", { tab: tab.name })).join("\n")).toContain("Row 899");
  const last = refOf(await agent.call("find", { tab: tab.name, text: "Last" }), "Last");
  expect(last).toBe(refOf(snapshot, '"Last"'));
  expect(await agent.call("snapshot", { target: last })).toContain("Last");
  expect((await agent.result("take_screenshot", { tab: tab.name, inline: true })).content[1].type).toBe("image");
  await agent.fails("not_borrowed", "take_screenshot", { target: last });

  expect(await own.value(tab.id, "[noticed, scrollY, timer === setTimeout]")).toEqual([[], 0, true]);
  expect([await own.isDebugged(tab.id), await placeOf(tab)]).toEqual([false, place]);
  expect((await owner.json("tabs")).tabs).toEqual([]);
});

test("a frame that loaded from a site off the list is neither read nor pictured", async () => {
  allow();
  const tab = await open(`<p>Outer</p><iframe id=inner src="${site.crossPage("<h1>Balance: 12</h1>")}"></iframe>`);
  // An element's picture has one size, whether or not the debugging bar has slid in.
  const shot = { tab: tab.name, target: "#inner", inline: true };
  const picture = async () => (await agent.result("take_screenshot", shot)).content[1].data;
  expect(await agent.call("snapshot", { tab: tab.name })).not.toContain("Balance");
  const first = await picture();
  const other = site.crossPage("<h1>Another balance</h1>");
  await own.value(tab.id, `new Promise((done) => { inner.onload = () => done(); inner.src = "${other}" })`);
  expect(await picture()).toBe(first);
  owner.setPolicy(`allow: ["127.0.0.1", "localhost"]`);
  await expect.poll(() => agent.call("snapshot", { tab: tab.name })).toContain("Another balance");
  expect(await picture()).not.toBe(first);
  expect(await own.value(tab.id, "getComputedStyle(inner).opacity")).toBe("1");
});

test("a read ends when the owner goes to a hidden site in the middle of it, and saves nothing", async () => {
  allow(`sensitive_patterns: ["localhost"]`);
  const tab = await open("<p>Ticket");
  const bank = site.crossPage("<h1>Balance: 12</h1>");
  await own.inWorker(`{
    const send = chrome.debugger.sendCommand;
    chrome.debugger.sendCommand = async (session, method, params) => {
      if (method === "Page.captureScreenshot") {
        chrome.debugger.sendCommand = send;
        await chrome.tabs.update(${tab.id}, { url: "${bank}" });
        while ((await chrome.tabs.get(${tab.id})).status !== "complete");
      }
      return send(session, method, params);
    };
  } 0`);
  const refusal = await agent.fails("not_found", "take_screenshot", { tab: tab.name, filename: "seen.png" });
  expect(refusal).not.toContain("localhost");
  expect([existsSync(join(world.project, "seen.png")), await own.isDebugged(tab.id)]).toEqual([false, false]);
});

test("anything but a read gets not_borrowed, and a ref from a read works once the tab is borrowed", async () => {
  allow();
  const tab = await open(`<button onclick="this.textContent='Done'">Go</button>`);
  const go = refOf(await agent.call("snapshot", { tab: tab.name }), "Go");
  await agent.fails("not_borrowed", "click", { target: go });
  for (const [tool, input] of [
    ["click", { target: "Go" }],
    ["press_key", { key: "Enter" }],
    ["evaluate", { function: "() => 1" }],
    ["navigate", { url: site.page("other") }],
    ["console_messages", {}],
    ["run", { steps: [{ do: "click", target: "Go" }] }],
    ["ask_owner", { reason: "look" }],
    ...["close", "release", "select", "pin", "return"].map((action) => ["tabs", { action }]),
  ])
    await agent.fails("not_borrowed", tool, { tab: tab.name, ...input });
  expect(await own.value(tab.id, "document.body.innerText")).toBe("Go");
  await borrow(tab);
  expect(await agent.call("click", { target: go })).toContain('button "Done"');
});

test("a read is refused off the allow-list, with passive_read: false, and once the tab shows a sensitive site", async () => {
  const tab = await open("<h1>Private words</h1>");
  expect(await agent.fails("policy", "snapshot", { tab: tab.name })).toContain('"action":"borrow"');
  allow();
  world.configure("passive_read: false");
  await agent.fails("not_borrowed", "read", { tab: tab.name });
  world.configure("passive_read: true");
  allow(`sensitive_patterns: ["127.0.0.1"]`);
  await agent.fails("not_found", "read", { tab: tab.name });
  await agent.fails("not_found", "tabs", { action: "borrow", tab: tab.name });
  expect(await owner.requests()).toEqual([]);
});

test("a remote agent is shown none of the owner's tabs until it has borrowed one", async () => {
  allow();
  const tab = await open("<title>Payroll</title><h1>Salaries</h1>");
  const { token } = await owner.json("token", "create", "far", "--profile", "own");
  const remote = await connectRemote(world, (await owner.json("serve")).url, token);
  const told = [
    await remote.call("tabs", { action: "list" }),
    await remote.fails("not_borrowed", "snapshot", { tab: tab.name }),
    await remote.call("tabs", { action: "borrow", tab: tab.name }),
  ];
  expect(told.join()).not.toMatch(/Payroll|127\.0\.0\.1/);
  await owner.approve(requestOf(told[2]));
  expect(await outcome(remote, "wait_for", { id: requestOf(told[2]) })).toContain("Salaries");
  await owner.run(["token", "revoke", "far"]);
  expect(await own.isDebugged(tab.id)).toBe(false);
});
