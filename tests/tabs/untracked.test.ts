import { execFile } from "node:child_process";
import { readlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ownerOf } from "../support/owner.ts";
import { tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld({ config: "browser: {headless: xvfb, tabs: {default_max_open: 1}}\n" });
const owner = ownerOf(world);

/** As a link from another program does: a second start of the browser passes its addresses to the running one. */
async function openAsOwner(...urls) {
  const { pid } = (await world.status()).browser;
  const sandbox = process.getuid() === 0 ? ["--no-sandbox"] : [];
  const profile = `--user-data-dir=${join(world.home, "profiles", "default")}`;
  await promisify(execFile)(readlinkSync(`/proc/${pid}/exe`), [
    profile,
    "--ozone-platform=headless",
    ...sandbox,
    ...urls,
  ]);
}

test("the owner's own tabs do not count and are not gated, and only --include-untracked closes them", async () => {
  await owner.start();
  owner.setPolicy("deny: [localhost]\n");
  const tab = tabOf(await agent.open("<h1>Agent</h1>"));
  const plain = site.crossPage("<img src=/plain-shown>");
  const draft = site.crossPage("<input id=draft><script>draft.value = 'Dear all'; fetch('/draft-shown')</script>");
  await openAsOwner(`${plain}?token=hunter2hunter2`, draft);
  await expect.poll(() => ["/plain-shown", "/draft-shown"].map((path) => site.received(path).length)).toEqual([1, 1]);

  expect(await owner.json("tabs")).toMatchObject({ tabs: [{ id: tab }], overages: [] });
  expect(await agent.call("tabs", { action: "list" })).not.toContain("localhost");
  const leased = { id: tab, reason: "protected: leased" };
  expect(await owner.json("tab-cleanup", "--max-tabs", "0")).toEqual({ closed: [], kept: [leased] });

  const cleanup = (...flags) => owner.json("tab-cleanup", "--include-untracked", ...flags);
  const choice = await cleanup("--dry-run");
  expect(choice).toMatchObject({
    closed: [{ reason: `untracked: ${plain}` }],
    kept: [leased, { reason: expect.stringContaining(`unsaved input or a sign-in: ${draft}`) }],
  });
  expect(await cleanup()).toEqual(choice);
  await expect.poll(() => cleanup("--dry-run")).toEqual({ ...choice, closed: [] });
  expect(await agent.call("snapshot")).toContain("Agent");
});
