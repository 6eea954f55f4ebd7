import { afterEach, expect, test } from "vitest";
import { useLoans } from "../support/loans.ts";
import { requestOf } from "../support/scenes.ts";

const { world, site, agent, owner, own, viewer, open, ask, approve, borrow, placeOf, told, refuse } = useLoans();
const giveBack = (tab) => agent.call("tabs", { action: "return", tab: tab.name });
const windows = async () => (await own.chrome("windows.getAll")).length;
afterEach(() => world.configure("retries: 2"));

test("an agent updates the ticket that the owner has open, and reports a save that the site rejects", async () => {
  const notes = [];
  site.route("/ticket/note", ({ body }, response) => {
    if (body.length <= 30) notes.push(body);
    response.writeHead(body.length > 30 ? 422 : 200).end(body.length > 30 ? "The note is too long" : "Saved");
  });
  const ticket = await open(`<title>Ticket 42</title><p>Status: waiting</p><textarea aria-label=Note id=note></textarea>
    <button onclick="fetch('/ticket/note', { method: 'POST', body: note.value }).then((r) => r.text()).then((t) => said.textContent = t)">Save</button>
    <p role=alert id=said></p>`);
  await open("<title>Other</title>", { active: false });
  const place = await placeOf(ticket);
  await own.value(ticket.id, "window.state = 'kept'");

  const id = await ask(ticket);
  expect(await owner.requests()).toMatchObject([{ id, kind: "borrow", origin: site.url("") }]);
  expect([await placeOf(ticket), await own.isDebugged(ticket.id)]).toEqual([place, false]);
  await expect(approve(id, "always")).rejects.toThrow("bad_input");
  await owner.approve(id);
  expect(await agent.call("wait_for", { id })).toMatch(new RegExp(`^${ticket.name} .*Status: waiting`, "s"));
  expect((await placeOf(ticket)).windowId).not.toBe(place.windowId);
  expect((await owner.json("tabs")).tabs).toMatchObject([{ id: ticket.name, protected: ["leased", "borrowed"] }]);

  await agent.call("type", { target: "Note", text: "Called back" });
  expect(await agent.call("click", { target: "Save" })).toContain("Saved");
  await agent.call("type", { target: "Note", text: "A note that is far too long for this site" });
  expect(await agent.call("click", { target: "Save" })).toMatch(/422[\s\S]*too long/);
  await agent.call("tabs", { action: "new", url: site.page("The same site, unasked"), profile: "own" });

  const ended = await agent.call("task", { action: "end", outcome: "the second note was refused" });
  expect(ended).toMatch(/^site: .*answered with 200.*rejected with 422.*unsaved input$/m);
  expect(ended).toMatch(new RegExp(`^tabs: returned ${ticket.name} to its window and place; closed t\\d+$`, "m"));
  expect([notes, await placeOf(ticket), await own.isDebugged(ticket.id)]).toEqual([["Called back"], place, false]);
  expect(await own.value(ticket.id, "state")).toBe("kept");
  const barAndMark = "document.adoptedStyleSheets.length + document.querySelectorAll('link').length";
  await expect.poll(() => own.value(ticket.id, barAndMark)).toBe(0);
  await expect.poll(windows).toBe(1);
  expect((await owner.json("project", "report")).loans).toMatchObject([
    { tab: ticket.name, state: "returned", site: expect.stringContaining("422") },
  ]);
  await agent.fails("not_borrowed", "click", { tab: ticket.name, target: "Save" });
  const subject = { tab: ticket.name, origin: site.url(""), outcome: "ok" };
  expect((await owner.json("log")).filter(({ tool }) => /^(borrow|return)$/.test(tool))).toMatchObject([
    { tool: "borrow", authority: `owner ${id} (once)`, ...subject },
    { tool: "return", authority: "own task", ...subject },
  ]);
});

test("a reservation keeps other agents off, and a denial, a cancel or the task's end rolls it back", async () => {
  const tab = await open("<p>Mine");
  const place = await placeOf(tab);
  const other = { agent: "other", tab: tab.name };
  const racers = ["one", "two"].map((name) => ({ agent: name }));
  const race = await Promise.all(
    racers.map((who) => agent.result("tabs", { action: "borrow", tab: tab.name, ...who })),
  );
  const winner = race.findIndex(({ isError }) => !isError);
  expect(race[1 - winner].text).toMatch(/^tab_leased: /);
  let id = requestOf(race[winner].text);
  await viewer.ask("card.deny", { id });
  await agent.fails("denied", "wait_for", { id, ...racers[winner] });
  await agent.call("wait_for", { id: await ask(tab), cancel: true });
  await ask(tab);
  await agent.call("close");
  world.configure("unattended: true");
  await agent.fails("denied", "tabs", { action: "borrow", tab: tab.name });
  expect([await owner.requests(), await placeOf(tab), await windows()]).toEqual([[], place, 1]);

  world.configure("unattended: false");
  id = await ask(tab);
  await own.chrome("tabs.update", tab.id, { url: site.crossPage("<p>Elsewhere") });
  await expect.poll(() => own.value(tab.id, "location.hostname")).toBe("localhost");
  await approve(id);
  id = requestOf(await agent.call("wait_for", { id }));
  expect(await owner.requests()).toMatchObject([{ id, origin: site.crossUrl("") }]);
  await approve(id);
  expect(await agent.call("wait_for", { id })).toContain("Elsewhere");
  await agent.fails("tab_leased", "snapshot", other);
  await agent.fails("tab_leased", "tabs", { action: "return", ...other });
});

test("a borrow that the browser fails, in the move or after it, leaves the tab as it was and its site unallowed", async () => {
  const tab = await open("<p>Mine", { pinned: true });
  const place = await placeOf(tab);
  for (const [code, calls] of [
    ["error", ["windows.create", "tabs.move"]],
    ["unsupported", ["debugger.attach"]],
  ]) {
    const id = await ask(tab);
    const mend = await refuse(...calls);
    await approve(id);
    await agent.fails(code, "wait_for", { id }).finally(mend);
    expect([await placeOf(tab), await own.isDebugged(tab.id)]).toEqual([place, false]);
    await expect.poll(windows).toBe(1);
  }
  requestOf(await agent.call("tabs", { action: "new", url: tab.url, profile: "own" }));
});

test("pin, group and order come back, whichever tab is returned first", async () => {
  const pinned = await open("<p>Pinned", { pinned: true });
  await open("<p>Pinned too", { pinned: true });
  const [a, b, c, d] = [await open("<p>A"), await open("<p>B"), await open("<p>C"), await open("<p>D")];
  await open("<p>Last");
  const createProperties = { windowId: a.windowId };
  const work = await own.chrome("tabs.group", { tabIds: [a.id, b.id], createProperties });
  await own.chrome("tabGroups.update", work, { title: "Work", color: "green" });
  const stays = await own.chrome("tabs.group", { tabIds: [c.id, d.id], createProperties });
  const strip = async () => (await own.tabs()).map(({ id, pinned }) => ({ id, pinned }));
  const before = await strip();
  for (const tab of [pinned, a, b, c]) await borrow(tab);
  for (const tab of [a, c, pinned, b]) await giveBack(tab);
  expect(await strip()).toEqual(before);
  const [{ groupId }, ...rest] = await Promise.all([a, b, c].map(placeOf));
  expect(rest.map((place) => place.groupId)).toEqual([groupId, stays]);
  expect(await own.chrome("tabGroups.get", groupId)).toMatchObject({ title: "Work", color: "green" });
});

test("a tab whose window is gone goes to another, and the result says so", async () => {
  const { windowId } = await open("<p>Home");
  const only = await open("<p>Only", { window: true });
  await borrow(only);
  expect(await giveBack(only)).toMatch(/another window.*closed with its last tab/);
  const { windowId: second } = await open("<p>First", { window: true });
  const tab = await open("<p>Second", { windowId: second, pinned: true });
  await borrow(tab);
  await own.chrome("windows.remove", second);
  expect(await agent.call("close")).toMatch(/^tabs: .*another window.*window is gone/m);
  expect(await Promise.all([only, tab].map(placeOf))).toMatchObject([{ windowId }, { windowId, pinned: true }]);
});

test("a borrowed tab counts toward the limit, and whatever would close or pool it returns it", async () => {
  const [tab, second] = [await open("<p>One"), await open("<p>Two")];
  const place = await placeOf(tab);
  world.configure("browser: { tabs: { default_max_open: 1 } }");
  await borrow(tab, { in_place: true });
  expect(await placeOf(tab)).toEqual(place);
  let id = await ask(second);
  await approve(id);
  const waiting = await agent.call("wait_for", { id });
  expect(waiting).toContain("a free tab");
  expect((await owner.json("tab-cleanup", "--idle-after", "0s")).closed).toEqual([]);
  expect(await agent.call("tabs", { action: "release", tab: tab.name })).toContain(`returned ${tab.name}`);
  id = requestOf(waiting);
  await agent.call("wait_for", { id });
  expect(await agent.call("tabs", { action: "close" })).toContain(`returned ${second.name}`);
  for (const command of [
    ["tab-close", tab.name],
    ["take-back", tab.name],
    ["project", "end"],
  ]) {
    await borrow(tab);
    expect(await owner.run(command)).toContain(`returned ${tab.name}`);
    expect([await placeOf(tab), await own.isDebugged(tab.id)]).toEqual([place, false]);
  }
  await agent.fails("not_borrowed", "click", { tab: tab.name, target: "One" });
  expect((await owner.json("tabs")).tabs).toEqual([]);
});

test("an idle tab goes back by itself, unless it holds input, even the owner's from before", async () => {
  const [draft, plain] = [await open("<input id=field>"), await open("<input value=preset>")];
  await own.value(draft.id, "field.focus()");
  await own.withSession(draft.id, (session) => session.send("Input.insertText", { text: "half a thought" }));
  await borrow(draft);
  await borrow(plain);
  world.configure("browser: { tabs: { lease_idle: 300ms } }");
  expect(await told(`returned ${plain.name}`)).toContain("idle");
  expect((await placeOf(plain)).windowId).toBe(plain.windowId);
  expect((await owner.json("tabs")).tabs).toMatchObject([
    { id: draft.name, protected: ["leased", "borrowed", "unsaved"] },
  ]);
});

test("the agent is told when the owner closes a tab, drags it out or dismisses the bar, and its task ends cleanly", async () => {
  const [closed, dragged, dismissed] = [await open("<p>A"), await open("<p>B"), await open("<p>C")];
  const id = await ask(closed);
  await approve(id, "task");
  await agent.call("wait_for", { id });
  for (const { name } of [dragged, dismissed])
    expect(await agent.call("tabs", { action: "borrow", tab: name })).toContain(`borrowed ${name}`);
  await own.chrome("tabs.remove", closed.id);
  await told(`${closed.name} was closed`);
  await agent.fails("not_found", "snapshot", { tab: closed.name });
  const { id: windowId } = await own.chrome("windows.create", { tabId: dragged.id });
  await told(`${dragged.name} stays where the owner`);
  expect([(await placeOf(dragged)).windowId, await own.isDebugged(dragged.id)]).toEqual([windowId, false]);
  await own.dismissBar();
  expect(await told(`returned ${dismissed.name}`)).toContain("debugging bar");
  expect((await placeOf(dismissed)).windowId).toBe(dismissed.windowId);
  // The yes for the whole task has ended with that.
  await ask(dismissed);
  expect(await agent.call("close")).toMatch(/^task ended/);
});

test("what the owner does in a borrowed tab that they have taken over stays out of the agent's account", async () => {
  site.route("/private", (_, response) => response.end());
  const tab = await open("<p>Ticket");
  await borrow(tab);
  await viewer.ask("tab.takeOver", { tab: tab.name });
  await own.value(
    tab.id,
    "fetch('/private', { method: 'POST', body: 'a' }).then(() => history.pushState(0, '', '/private'))",
  );
  await viewer.ask("tab.takeBack", { tab: tab.name });
  const ended = await agent.call("close");
  expect(ended).toContain(`site: ${tab.name} ${tab.url}: no writing request was seen`);
  expect(ended).not.toContain("/private");
  await expect.poll(() => viewer.last("cards")).toEqual([]);
});

test("the owner lends a tab unasked and takes it back, and a tab that they put in the agent's window stays", async () => {
  const [tab, theirs] = [await open("<title>Lent</title><button>Go</button>"), await open("<p>Theirs")];
  const task = /^task: (\w+)/m.exec(await agent.call("task", { action: "status" }))[1];
  expect(await viewer.ask("tab.lend", { browserTab: tab.id, task })).toEqual({ tab: tab.name });
  expect(await agent.call("click", { target: "Go" })).toContain("the owner has lent you");
  await expect.poll(() => viewer.last("overview").borrowed).toMatchObject([{ tab: tab.name, title: "Lent", task }]);
  await own.chrome("tabs.move", theirs.id, { windowId: (await placeOf(tab)).windowId, index: -1 });
  await viewer.ask("tab.takeBack", { tab: tab.name });
  expect(await agent.fails("not_borrowed", "click", { target: "Go" })).toContain("the owner took it back");
  await agent.call("close");
  expect(await agent.call("tabs", { action: "list" })).toContain(theirs.url);
});
