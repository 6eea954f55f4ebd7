import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { processesOf } from "../support/processes.ts";
import { ownWorld } from "../support/scenes.ts";
import { atTerminal } from "../support/terminal.ts";

const withKey = (world, key) => ({ env: { ...world.env, TABWARDEN_OWNER_KEY: key } });
const environmentOf = ({ pid }) => {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8");
  } catch {
    return "";
  }
};

test("a new home takes its key from start, and the owner's commands then need it, typed or in the environment", async () => {
  const world = await ownWorld();
  const owner = ownerOf(world);
  await owner.start();
  for (const { name } of readdirSync(world.home, { withFileTypes: true }).filter((entry) => entry.isFile()))
    expect(readFileSync(join(world.home, name), "utf8")).not.toContain(OWNER_KEY);
  expect(processesOf(world).map(environmentOf).join()).not.toContain(OWNER_KEY);

  expect((await world.cli(["pause"])).status).toBe(0);
  for (const options of [{ input: `${OWNER_KEY}\ny\n` }, withKey(world, "a guess")])
    expect(await world.cli(["resume"], options)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^denied/) });
  expect((await world.status()).paused).toBe(true);

  const resuming = atTerminal(world, ["resume"]);
  await resuming.answer("The owner's key:", OWNER_KEY);
  expect(await resuming.done).toEqual({ status: 0, screen: expect.not.stringContaining(OWNER_KEY) });
  expect((await world.status()).paused).toBe(false);

  await owner.run(["key", "set"], { input: "another key\n" });
  expect((await owner.cli(["resume"])).status).toBe(1);
  expect((await world.cli(["resume"], withKey(world, "another key"))).status).toBe(0);
});

test("a home that an agent started takes no key from the environment, and asks for a confirmation at a terminal", async () => {
  const world = await ownWorld();
  const agents = withKey(world, "an agent's key");
  expect((await world.cli(["navigate", world.site.page("Hello")], agents)).status).toBe(0);
  expect(processesOf(world).map(environmentOf).join()).not.toContain("an agent's key");
  expect((await world.cli(["start"], agents)).stderr).toContain("did not take your key");
  expect((await world.cli(["key", "set"], { ...agents, input: "y\nan agent's key\n" })).status).toBe(1);

  const declined = atTerminal(world, ["resume"]);
  await declined.answer("confirm tabwarden resume?", "");
  expect((await declined.done).status).toBe(1);

  const unanswered = atTerminal(world, ["resume"]);
  unanswered.endInput();
  expect((await unanswered.done).status).toBe(1);

  const setting = atTerminal(world, ["key", "set"]);
  await setting.answer("confirm tabwarden key set?", "y");
  await setting.answer("The new key:", OWNER_KEY);
  await setting.answer("The new key again:", OWNER_KEY);
  expect(await setting.done).toEqual({ status: 0, screen: expect.not.stringContaining(OWNER_KEY) });
  await ownerOf(world).run(["resume"]);
});

test("doctor says what a confirmation does not stop, and keeps the key from its browser; requests starts nothing", async () => {
  const world = await ownWorld();
  const browser = join(world.folder, "browser");
  writeFileSync(browser, `#!/bin/sh\nenv > "$0.env"\n`, { mode: 0o755 });
  const env = { ...withKey(world, OWNER_KEY).env, TABWARDEN_BROWSER: browser };
  expect((await world.cli(["doctor"], { env })).stdout).toMatch(/warn +owner .*does not stop an agent with a shell/);
  expect(readFileSync(`${browser}.env`, "utf8")).not.toContain(OWNER_KEY);
  expect(await ownerOf(world).requests()).toEqual([]);
  expect((await world.status()).daemon.pid).toBeNull();
});
