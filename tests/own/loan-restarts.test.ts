import { expect, test } from "vitest";
import { useLoans } from "../support/loans.ts";

const { world, agent, owner, own, viewer, open, borrow, placeOf, told, refuse, watch, startBrowser } = useLoans();

async function killDaemon() {
  process.kill((await world.status()).daemon.pid, "SIGKILL");
  await viewer.closed;
}

test("a failed return leaves the window and an unresolved task, and can be tried again", async () => {
  const tab = await open("<p>Ticket");
  const place = await placeOf(tab);
  await borrow(tab);
  const mend = await refuse("tabs.move");
  expect(await agent.fails("unresolved", "close")).toMatch(/^site: .*\ntabs: .*refused/m);
  expect((await placeOf(tab)).windowId).not.toBe(place.windowId);
  const unresolved = [{ state: "unresolved", tabs: [{ tab: tab.name }] }];
  expect((await world.status()).unresolved).toMatchObject(unresolved);
  await expect.poll(() => viewer.last("overview").unresolved).toMatchObject(unresolved);
  expect(await agent.call("task", { action: "status" })).toContain("unresolved");
  expect(await agent.call("tabs", { action: "list" })).toMatch(new RegExp(`^${tab.name} .*\\[unresolved]$`, "m"));
  await agent.fails("not_borrowed", "click", { tab: tab.name, target: "Ticket" });

  await mend();
  expect(await agent.call("tabs", { action: "return" })).toContain(`returned ${tab.name}`);
  expect([await placeOf(tab), (await world.status()).unresolved]).toEqual([place, undefined]);
});

test("a task is no longer unresolved once the owner has moved or closed its tabs", async () => {
  const [moved, closed] = [await open("<p>One"), await open("<p>Two")];
  for (const tab of [moved, closed]) await borrow(tab);
  const mend = await refuse("tabs.move");
  await agent.fails("unresolved", "close").finally(mend);
  await expect.poll(() => viewer.last("overview").unresolved).toMatchObject([{ tabs: [{}, {}] }]);
  const { id: windowId } = await own.chrome("windows.create", { tabId: moved.id });
  await own.chrome("tabs.remove", closed.id);
  await expect.poll(() => viewer.last("overview").unresolved).toEqual([]);
  expect(await placeOf(moved)).toMatchObject({ windowId });
});

test("a tab goes back by itself after the extension's worker restarts", async () => {
  const tab = await open("<p>Ticket", { pinned: true });
  const place = await placeOf(tab);
  await borrow(tab);
  await own.stopWorker();
  await told(`returned ${tab.name}`);
  expect([await placeOf(tab), await own.isDebugged(tab.id)]).toEqual([place, false]);
  expect(await agent.call("tabs", { action: "list" })).toContain(`${tab.name} ${tab.url}`);
});

test("it does so too after a reload of the extension, which forgets all that the worker kept", async () => {
  const tab = await open("<p>Ticket", { pinned: true });
  const place = await placeOf(tab);
  await borrow(tab);
  await own.chrome("storage.session.remove", "id");
  await own.stopWorker();
  await told(`returned ${tab.name}`);
  expect(await placeOf(tab)).toEqual(place);
});

test("the agent can return a tab after the daemon was killed, and a daemon that is stopped returns it first", async () => {
  const tab = await open("<p>Ticket", { index: 0 });
  const place = await placeOf(tab);
  await borrow(tab);
  await killDaemon();
  expect((await world.status()).unresolved).toMatchObject([{ state: "unresolved", tabs: [{ tab: tab.name }] }]);
  await owner.json("tabs");
  await own.connected();
  expect(await agent.call("tabs", { action: "return", tab: tab.name })).toContain(`returned ${tab.name}`);
  expect(await placeOf(tab)).toEqual(place);
  await watch();
  await borrow(tab);
  await owner.run(["stop"]);
  expect(await placeOf(tab)).toEqual(place);
  await watch();
  await own.connected();
});

test("after the browser restarts, no tab is moved for a loan from before", async () => {
  const tab = await open("<p>Ticket");
  await borrow(tab);
  await own.close();
  await startBrowser();
  const before = await own.tabs();
  await told(/restarted since|was closed/);
  expect(await agent.call("close")).toMatch(/^task ended/);
  expect((await own.tabs()).map(({ id, windowId }) => [id, windowId])).toEqual(
    before.map(({ id, windowId }) => [id, windowId]),
  );
  expect((await world.status()).unresolved).toBeUndefined();
});
