import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { ownWorld, requestOf } from "../support/scenes.ts";
import { tabOf } from "../support/world.ts";

async function killDaemon(world, pid) {
  process.kill(pid, "SIGKILL");
  await expect.poll(async () => (await world.status()).daemon.pid).not.toBe(pid);
}

test("every acknowledged checkpoint outlasts kill -9 at a random moment", async () => {
  const world = await ownWorld();
  const agent = await world.connect(["--agent", "ann"]);
  const acknowledged = [];
  for (const delayMs of fc.sample(fc.nat(60), { seed: 1, numRuns: 3 })) {
    await agent.open("<h1>Work</h1>");
    const { pid } = (await world.status()).daemon;
    let killing = null;
    for (let saved = true; saved; ) {
      const note = `finding ${acknowledged.length}`;
      saved = !(await agent.result("tabs", { action: "checkpoint", note })).isError;
      if (saved) acknowledged.push(note);
      killing ??= sleep(delayMs).then(() => killDaemon(world, pid));
    }
    await killing;
  }
  const { checkpoints, unfinished } = await ownerOf(world).json("project", "report");
  expect(acknowledged.length).toBeGreaterThanOrEqual(3);
  expect(checkpoints.map(({ findings }) => findings)).toEqual(expect.arrayContaining(acknowledged));
  expect(unfinished).toHaveLength(3);
});

test("the inventory, the limit and the queue outlast a killed daemon", async () => {
  const world = await ownWorld();
  const owner = ownerOf(world);
  await owner.start();
  await owner.run(["project", "limit", "1"]);
  const agent = await world.connect(["--agent", "ann"]);
  const url = world.site.page("<h1>First</h1>");
  const tab = tabOf(await agent.call("navigate", { url }));
  const ask = async (address) => requestOf(await agent.call("tabs", { action: "new", url: address }));
  const plain = await ask(`${world.site.page("<h1>Queued</h1>")}?page=2`);
  const signed = await ask(`${url}?token=s3cr3t-s3cr3t`);
  const unwanted = await ask(url);
  await killDaemon(world, (await world.status()).daemon.pid);

  expect(await owner.json("tabs")).toMatchObject({
    limit: { override: 1 },
    tabs: [],
    lost: [{ id: tab, agent: "ann", url, lease: "held" }],
    queue: [plain, signed, unwanted].map((id) => ({ id, agent: "ann", state: "saved" })),
  });
  expect(await agent.call("wait_for", { id: plain })).toMatch(new RegExp(`\\?page=2.*lost: ${tab} .*Queued`, "s"));
  await agent.call("wait_for", { id: unwanted, cancel: true });
  await agent.call("tabs", { action: "close" });
  expect(await agent.call("wait_for", { id: signed })).toContain("had private parts and was not kept");
  expect((await owner.json("tabs")).queue).toEqual([]);
});

test("a record of open tabs without a queue, as the first release wrote it, still opens", async () => {
  const world = await ownWorld({ config: "retries: 2\n" });
  const tabs = [
    { id: "t7", profile: "default", stopped: true, agent: "cli", project: world.project, url: "http://127.0.0.1/a" },
  ];
  writeFileSync(join(world.home, "tabs.json"), JSON.stringify({ version: 1, tabs }));
  expect((await world.cli(["tabs", "list"])).stdout).toContain(
    "lost: t7 (http://127.0.0.1/a) was lost when the daemon was stopped",
  );
});
