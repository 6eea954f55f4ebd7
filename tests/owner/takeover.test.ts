import { beforeAll, expect, onTestFinished, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { heldPage, outcome, requestOf } from "../support/scenes.ts";
import { NAMED_HOSTS, onHost, SIGN_IN_FORM } from "../support/troubles.ts";
import { IN_OWN_BROWSER, useWorld } from "../support/world.ts";

// A script has no gesture to open a popup with.
const CONFIG = NAMED_HOSTS.replace("args: [", "args: [--disable-popup-blocking, ");
const { agent, site, world } = useWorld({ config: CONFIG });
const owner = ownerOf(world);
beforeAll(() => owner.start());

/** A page whose script stands in for the owner's hands once the returned function is called. `type` makes real input events. */
async function pageWithOwner(html, script) {
  const cue = heldPage(site);
  const url = site.page(`${html}<script>
    const type = (name, text) => { document.getElementsByName(name)[0].focus(); document.execCommand("insertText", false, text); };
    const cue = new EventSource("${cue.url}");
    cue.onerror = () => { cue.close(); ${script} };
  </script>`);
  await agent.call("navigate", { url });
  return cue.release;
}

const ask = async (input) => requestOf(await agent.call("ask_owner", { reason: "Please sign in", ...input }));
const resultOf = (id) => outcome(agent, "wait_for", { id });
const reached = (path, times = 1) => expect.poll(() => site.received(path).length).toBe(times);

/** The request for a tab that its agent no longer waits for comes a moment after the agent's answer. */
async function handBack() {
  let left = [];
  await expect.poll(async () => (left = await owner.requests())).toHaveLength(1);
  await owner.approve(left[0].id);
}

test("no agent sees or touches the tab or its popup, and policy does not stop the owner", async () => {
  owner.setPolicy("deny: [bank.test]\n");
  onTestFinished(() => owner.setPolicy(""));
  const done = site.page("<title>Private title</title><img src=/arrived>", "/private-place");
  const popup = site.page("<title>Private title</title><img src=/popped>", "/private-popup");
  const act = await pageWithOwner(
    `<button onclick="window.open('about:blank', 'aside')">Aside</button>`,
    `for (const name of ["aside", "new"]) open("${onHost("bank.test", popup)}", name); location = "${onHost("bank.test", done)}"`,
  );
  await agent.call("click", { target: "Aside" });
  const pending = await agent.call("ask_owner", { reason: "Please sign in" });
  expect(pending).toMatch(IN_OWN_BROWSER ? /is in front/ : /no window.*tabwarden approve r\d+/);
  expect(await owner.requests()).toMatchObject([{ id: requestOf(pending), kind: "takeover" }]);
  act();
  await Promise.all([reached("/arrived"), reached("/popped", 2)]);

  const inventory = await owner.json("tabs");
  const seen = [JSON.stringify(inventory), await agent.call("tabs", { action: "list" })];
  expect(inventory.tabs).toHaveLength(3);
  for (const { id, protected: reasons } of inventory.tabs) {
    expect(reasons).toContain("takeover");
    for (const [tool, input] of [
      ["snapshot"],
      ["take_screenshot"],
      ["console_messages"],
      ["network_requests"],
      ["navigate", { url: done }],
      ["handle_dialog", { accept: false }],
      ["tabs", { action: "close" }],
    ])
      seen.push(await agent.fails("tab_leased", tool, { ...input, tab: id }));
  }
  seen.push(await agent.call("task", { action: "status" }), JSON.stringify(await world.status()));
  expect(seen.join("\n")).not.toMatch(/private|bank/i);

  await owner.approve(requestOf(pending));
  expect(await resultOf(requestOf(pending))).toMatch(/^policy: /);
  await agent.call("close");
});

test("the tab comes back when its condition holds, without what the owner typed or the requests they made", async () => {
  site.route("/session", ({ body }, response) =>
    response.writeHead(303, { location: `/account?${body.replace("password", "echo")}` }).end(),
  );
  site.page(
    "<h1>Account</h1><a href=/out>Sign out</a><script>document.body.append(location.search)</script>",
    "/account",
  );
  const act = await pageWithOwner(
    `<script>history.replaceState(0, "", "/login?next=/account")</script>${SIGN_IN_FORM.replace("<form", "<form action=/session")}`,
    `type("user", "ada-lovelace"); type("password", "correct-horse"); console.log("owner was here"); document.forms[0].requestSubmit()`,
  );
  const id = await ask({ until_url: "/account" });
  act();
  const back = await resultOf(id);
  expect(back).toMatch(/sign-in: signed_in \(.*Sign out.*heading "Account"/s);
  const records = [
    await agent.call("network_requests", { static: true }),
    await agent.call("console_messages", { all: true }),
  ];
  expect([back, ...records].join("\n")).not.toMatch(/ada-lovelace|correct-horse|owner was here|\/session/);
  await agent.fails("not_found", "navigate_back");
  expect(await owner.requests()).toEqual([]);
});

test("a yes reports the page as it is, signed in or not, and a no is denied", async () => {
  await agent.open(SIGN_IN_FORM);
  // This condition holds of the sign-in page itself, so it ends nothing.
  const approved = await ask({ until_text: "Sign in" });
  await owner.approve(approved);
  expect(await resultOf(approved)).toContain("the owner handed the tab back\nsign-in: signed_out");
  const denied = await ask();
  await owner.deny(denied);
  expect(await resultOf(denied)).toMatch(/^denied: /);
  expect(await agent.call("snapshot")).toContain("Password");
});

test("an agent that stops waiting does not get back a tab that the owner is typing in", async () => {
  const act = await pageWithOwner(SIGN_IN_FORM, `type("user", "ada-lovelace"); fetch("/typed")`);
  const id = await ask();
  act();
  await reached("/typed");
  await agent.call("wait_for", { id, cancel: true });
  await agent.fails("tab_leased", "snapshot");
  await handBack();
  await expect.poll(async () => (await agent.result("snapshot")).text).toMatch(/textbox "User".*: •••/);
});

test("a call that waited behind the takeover does not get the tab that the owner keeps", async () => {
  const act = await pageWithOwner(SIGN_IN_FORM, `type("user", "grace-hopper"); fetch("/typed-too")`);
  const [id, behind] = [ask(), outcome(agent, "snapshot")];
  await id;
  act();
  await reached("/typed-too");
  await agent.call("wait_for", { id: await id, cancel: true });
  expect(await behind).toMatch(/^tab_leased: /);
  await handBack();
  await expect.poll(async () => (await agent.result("snapshot")).isError).toBe(false);
});

test("a sign-in popup opens over the limit, on record, though agents are paused and its task has ended", async () => {
  await agent.call("close");
  await owner.run(["project", "limit", "1"]);
  const popup = site.page("<img src=/signing-in>");
  const cue = heldPage(site);
  const act = await pageWithOwner(
    SIGN_IN_FORM,
    `type("user", "ada"); fetch("/began"); fetch("${cue.url}").then(() => open("${popup}"))`,
  );
  await ask();
  act();
  await reached("/began");
  await agent.call("close");
  await owner.run(["pause"]);
  cue.release();
  await reached("/signing-in");
  const { tabs, overages } = await owner.json("tabs");
  expect(tabs.map(({ lease }) => lease)).toEqual(["free", "free"]);
  expect(overages.at(-1)).toMatchObject({ reason: "sign-in popup during a takeover", tab: tabs[1].id, count: 2 });

  await owner.run(["resume"]);
  await owner.run(["project", "limit", "default"]);
  await handBack();
  await agent.open(SIGN_IN_FORM);
});

test("a request that the agent withdraws has given the tab back by the time that it is told so", async () => {
  // A busy page makes the way back slow.
  await agent.open(
    `<h1>Busy</h1><script>setInterval(() => { for (const end = Date.now() + 60; Date.now() < end; ); })</script>`,
  );
  const id = requestOf(await agent.call("ask_owner", { reason: "Choose" }));
  await agent.call("wait_for", { id, cancel: true });
  expect(await agent.call("navigate", { url: site.page("<h1>Mine again</h1>") })).toContain("Mine again");
});

test("an unattended home never waits", async () => {
  await agent.open(SIGN_IN_FORM);
  world.configure(`${CONFIG}unattended: true\n`);
  expect(await agent.fails("denied", "ask_owner", { reason: "Please sign in" })).toContain("unattended");
  expect(await agent.call("snapshot")).toContain("Password");
});
