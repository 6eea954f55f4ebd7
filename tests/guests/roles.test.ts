import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { decodeJoinCode } from "../../src/core/join-code.ts";
import { guestName } from "../../src/daemon/guests/names.ts";
import { ACTIONS, EVENTS, ROLES } from "../../src/dashboard/table.ts";
import { auditOf } from "../support/audit-lines.ts";
import { connectViewer, enrol, newCredential, openViewer } from "../support/dashboard.ts";
import { admitted, answerCard, cardOf, knock } from "../support/guests.ts";
import { at, click, until, watch } from "../support/live.ts";
import { ownerOf } from "../support/owner.ts";
import { requestOf } from "../support/scenes.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
let host: Awaited<ReturnType<typeof openViewer>>;
beforeAll(async () => {
  owner.setPolicy("dev_hosts: []\ndeny: [localhost]");
  await owner.start();
  host = await openViewer(owner);
});

const invite = (terms = {}) => host.ask("guests.invite", { role: "watch", project: world.project, ...terms });
const guestOf = (role, ...tabs) => admitted(host, world.project, role, tabs);
const newTab = async (html) => tabOf(await agent.call("tabs", { action: "new", url: site.page(html) }));
const tabsOf = (guest) => guest.stay().tabs.map(({ id }) => id);

test("only the owner invites; a link works once, and shows nothing until the owner has said yes", async () => {
  const tab = tabOf(await agent.open("<title>Plans</title>"));
  expect(await world.cli(["invite", "--role", "watch"])).toMatchObject({ status: 1, stdout: "" });
  const made = await owner.json("invite", "--role", "watch", "--tab", tab);
  const { origin, hash } = new URL(made.url);
  const secret = hash.split("code=")[1];
  expect(decodeJoinCode(made.code)).toEqual({ origin, secret });
  expect(origin).not.toBe(new URL(host.address).origin);
  await expect(connectViewer(made.url, host.credential)).rejects.toThrow("4401");

  const guest = await knock(made, "Ada\u001b[2J <b>");
  expect(await enrol(made.url, newCredential(), "Eve")).toBe(401);
  await expect(connectViewer(host.address, guest.credential)).rejects.toThrow("4401");
  await expect(connectViewer(made.url, { ...newCredential(), publicKey: guest.credential.publicKey })).rejects.toThrow(
    "4401",
  );
  expect(guest.stay()).toMatchObject({ name: "Ada2J b", state: "waiting", tabs: [] });
  const [request] = await owner.requests();
  expect(request).toMatchObject({ kind: "guest", agent: "Ada2J b", summary: expect.stringContaining(`watch ${tab}`) });
  await owner.approve(request.id);
  await until(() => guest.stay().tabs).toMatchObject([{ id: tab, title: "Plans" }]);
  expect((await owner.json("guests")).guests).toMatchObject([
    { id: made.id, state: "admitted", online: true, tabs: [tab] },
  ]);

  expect((await world.cli(["guests", "unshare", made.id, tab])).status).toBe(0);
  await until(() => tabsOf(guest)).toEqual([]);
  expect((await world.cli(["guests", "share", made.id, tab])).status).toBe(1);
  expect(await owner.json("guests", "share", "ada2j b", tab)).toMatchObject({ tabs: [tab] });
  expect((await world.cli(["guests", "remove", made.id])).status).toBe(0);
  expect(await guest.closed).toBe(4401);
  expect(guest.stay()).toMatchObject({ state: "gone", parting: "removed", tabs: [] });
  const lines = auditOf(world).filter((line) => line.agent === "guest Ada2J b");
  expect(lines.map(({ tool }) => tool)).toEqual(["guest joined", "guest admitted", "guest removed"]);
  expect(readFileSync(join(world.home, "audit", "000001.jsonl"), "utf8")).not.toContain(secret);
});

test("an invitation expires or is withdrawn, a guest is refused, and their number is bounded", async () => {
  const brief = await invite({ expires: "1ms" });
  const withdrawn = await invite();
  await host.ask("guests.remove", { guest: withdrawn.id });
  for (const { url } of [brief, withdrawn]) expect(await enrol(url, newCredential(), "Late")).toBe(401);
  await expect(invite({ expires: "soon" })).rejects.toThrow(/^bad_input: .*such as 30m/s);
  await expect(invite({ tab: ["t999"] })).rejects.toThrow(/^not_found: /);
  const refused = await knock(await invite({ name: "Bob" }), "The boss");
  await answerCard(host, "guest");
  await refused.closed;
  expect(refused.stay()).toMatchObject({ name: "Bob", parting: "refused" });

  const open = await Promise.all(Array.from({ length: 20 }, () => invite()));
  await expect(invite()).rejects.toThrow(/^queue_full: /);
  for (const { id } of open) await host.ask("guests.remove", { guest: id });
});

test("--all-tabs shares what the project's agents open later, and --stay ends a visit", async () => {
  const guest = await knock(await owner.json("invite", "--role", "watch", "--all-tabs"), "Ada");
  await answerCard(host, "guest", "once");
  const { tab: owners } = await host.ask("profile.open", { name: "default" });
  const tab = await newTab(`<title>Later</title><a href="${site.page("Hush")}" target=_blank>More</a>`);
  await until(() => tabsOf(guest)).toContain(tab);
  expect(tabsOf(guest)).not.toContain(owners);
  await host.ask("guests.share", { guest: guest.id, tab, shared: false });
  await until(() => tabsOf(guest)).not.toContain(tab);
  const [, popup] = /^popup: (t\d+)/m.exec(await agent.call("click", { target: "More", tab }));
  expect((await owner.json("guests")).guests[0].tabs).not.toContain(popup);
  await guest.ask("guest.leave");
  for (const one of [popup, tab]) await agent.call("tabs", { action: "close", tab: one });

  const brief = await knock(await owner.json("invite", "--role", "watch", "--stay", "50ms"), "Bob");
  await answerCard(host, "guest", "once");
  await brief.closed;
  expect(brief.stay().parting).toBe("expired");
});

test("a name passes for nobody else's", () => {
  for (const given of ["", "OWNER", "the owner", "a l l", "ｏｗｎｅｒ", "g2", "\u202e"])
    expect(guestName(given, [])).toBe("Guest");
  expect(guestName("ada", ["Ada", "Ada 2"])).toBe("ada 3");
  expect(guestName("Zoë O'Neil", [])).toBe("Zoë O'Neil");
});

/** Written out, so that a change to the table which opens something to guests has to be made twice. */
const SEEING = ["guest.leave", "guest.point", "guest.say", "guest.openPort", "frame.watch", "frame.shown"];
const OPEN_TO = {
  waiting: ["guest.leave"],
  watch: SEEING,
  drive: [...SEEING, "tab.input", "tab.navigate", "tab.history", "tab.dialog"],
  approve: [...SEEING, "card.approve", "card.deny"],
};
const holdsAny = (role, rights) => ROLES[role].some((right) => rights.includes(right));

test.each(Object.keys(ROLES).filter((role) => !["owner", "visitor"].includes(role)))(
  "the role %s gets the table's actions and events, and nothing of what is not shared",
  async (role) => {
    const shared = await newTab(`<title>Shared</title><a href="${site.crossUrl("/")}" ${at(0)}>Away</a>`);
    const hidden = await newTab("<title>Hush</title><button>Pay now</button>");
    const asked = requestOf(await agent.call("click", { target: "Pay now", tab: hidden }));
    const guest =
      role === "waiting" ? await knock(await invite({ tab: [shared] }), "Ada") : await guestOf(role, shared);
    const told = [];

    const open = Object.keys(ACTIONS).filter((action) => holdsAny(role, ACTIONS[action].rights));
    expect(open.sort()).toEqual([...OPEN_TO[role]].sort());
    const aimed = {
      tab: hidden,
      id: asked,
      scope: "once",
      url: site.url("/"),
      go: "reload",
      accept: true,
      text: "x",
      events: click(1, 1),
      tabs: [],
      at: null,
      port: 5173,
    };
    for (const action of Object.keys(ACTIONS).filter((one) => one !== "guest.leave")) {
      const answer = await guest.ask(action, aimed).then(JSON.stringify, ({ message }) => message);
      expect(answer, action).toMatch(
        open.includes(action) ? /^(null$|not_found: no such )/ : /^denied: that needs the right/,
      );
      told.push(answer);
    }
    expect((await cardOf(host, "pay")).id).toBe(asked);

    // Something of every event happens.
    await watch(host, "small", shared);
    await host.ask("message.send", { text: "Hush, agents" });
    if (role !== "waiting") {
      await watch(guest, "full", hidden, shared);
      await guest.ask("guest.point", { at: { tab: shared, x: 0.5, y: 0.25 } });
      await until(() => host.last("pointers")).toMatchObject([{ name: "Ada", tab: shared, x: 0.5, y: 0.25 }]);
      await until(() => guest.last("frame")).toBeDefined();
    }
    if (role === "drive") await guest.ask("tab.input", { tab: shared, events: click(10, 10) });
    await host.ask("card.deny", { id: asked });
    await agent.fails("denied", "wait_for", { id: asked });
    await agent.call("tabs", { action: "close", tab: hidden });
    for (const [event, rights] of Object.entries(EVENTS)) {
      if (holdsAny(role, rights)) await until(() => guest.events[event].length).toBeGreaterThan(0);
      else expect(guest.events[event], event).toEqual([]);
    }
    const frames = guest.events.frame.map(({ tab }) => tab);
    const everything = JSON.stringify([{ ...guest.events, frame: frames }, told]);
    for (const word of ["Hush", `"${hidden}"`, `"${asked}"`, world.folder, "deny:"])
      expect(everything).not.toContain(word);

    await guest.ask("guest.leave");
    expect(await guest.closed).toBe(4401);
    await agent.call("tabs", { action: "close", tab: shared });
  },
);

test("the owner's page has none of the guests' own actions", async () => {
  for (const [action, { rights }] of Object.entries(ACTIONS))
    if (!holdsAny("owner", rights))
      await expect(host.ask(action, { at: null, text: "x" }), action).rejects.toThrow(/^denied: /);
  expect([host.events.stay, host.events.notice]).toEqual([[], []]);
});

test("messages go between a guest, the owner and a shared tab's agent, and a flood is refused", async () => {
  const tab = tabOf(await agent.open("<h1>Work</h1>"));
  const guest = await guestOf("watch", tab);
  const other = await guestOf("watch", tab);
  await guest.ask("guest.say", { tab, text: "Try the blue one" });
  expect(await agent.call("snapshot")).toContain('message: from the guest "Ada": "Try the blue one"');
  await agent.call("team", { action: "send", to: "Ada", text: "Will do" });
  await host.ask("message.send", { guest: guest.id, text: "Welcome" });
  await until(() => guest.stay().messages.map(({ text, isMine }) => `${isMine} ${text}`)).toEqual([
    "true Try the blue one",
    "false Will do",
    "false Welcome",
  ]);
  expect(other.stay()).toMatchObject({ name: "Ada 2", messages: [] });

  const said = await Promise.allSettled(Array.from({ length: 30 }, () => guest.ask("guest.say", { text: "Hello" })));
  expect(said.at(-1).reason.message).toMatch(/^rate_limit: /);
  for (let sent = 0; sent < 5000; sent++) void other.ask("guest.point", { at: null }).catch(() => {});
  expect(await other.closed).toBe(1006);
  void guest.ask("frame.watch", { tabs: Array(400_000).fill(0) });
  expect(await guest.closed).toBe(1006);
  expect(await agent.call("snapshot")).toContain("Work");
});

test("a tab stays shared through a hand-off, and not when a stranger takes it from the pool", async () => {
  const second = await world.connect(["--agent", "second"]);
  await second.call("task", { action: "start", title: "Help" });
  const tab = tabOf(await agent.open("<h1>Work</h1>"));
  const guest = await guestOf("watch", tab);
  await agent.call("tabs", { action: "handoff", tab, to: "second" });
  await until(() => guest.stay().tabs).toMatchObject([{ id: tab, agent: "second" }]);
  await second.call("tabs", { action: "pin", tab });
  await second.call("task", { action: "end" });
  await until(() => guest.stay().tabs).toMatchObject([{ id: tab, agent: null }]);
  const stranger = await world.connect(["--agent", "stranger"]);
  await stranger.call("tabs", { action: "select", tab });
  await until(() => tabsOf(guest)).toEqual([]);

  // The pool gives an unprotected tab, and its id, to whoever asks next.
  await host.ask("guests.share", { guest: guest.id, tab, shared: true });
  await until(() => tabsOf(guest)).toEqual([tab]);
  await stranger.call("tabs", { action: "unpin", tab });
  await stranger.call("tabs", { action: "release", tab });
  expect(tabOf(await second.open("<title>Hush</title>"))).toBe(tab);
  await until(() => tabsOf(guest)).toEqual([]);
  expect(JSON.stringify(guest.events)).not.toContain("Hush");
});
