import { beforeAll, expect, test } from "vitest";
import { startOwnBrowser } from "../support/own-browser.ts";
import { ownerOf } from "../support/owner.ts";
import { useWorld } from "../support/world.ts";

const { world } = useWorld();
let own = {};
beforeAll(async () => {
  own = await startOwnBrowser(world);
  ownerOf(world).setPolicy("mode: block-list");
});

test("an agent works in a window of its own", async () => {
  const agent = await world.connect(["--profile", "own"]);
  await agent.open(`<button onclick="this.textContent='Done'">Go</button>`);
  expect(await agent.call("click", { target: "Go" })).toContain('button "Done"');
  const [owners, agents] = await own.tabs();
  expect(agents.windowId).not.toBe(owners.windowId);
  expect([await own.isDebugged(owners.id), await own.isDebugged(agents.id)]).toEqual([false, true]);
  await agent.call("close");
  await expect.poll(() => own.chrome("windows.getAll")).toHaveLength(1);
});
