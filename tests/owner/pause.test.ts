import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { startXvfb } from "../../src/browser/display.ts";
import { openViewer } from "../support/dashboard.ts";
import { OWNER_KEY, ownerOf } from "../support/owner.ts";
import { isAlive } from "../support/processes.ts";
import { outcome, ownWorld, requestOf } from "../support/scenes.ts";
import { managedTest, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();
const owner = ownerOf(world);
beforeAll(() => owner.start());

test("pause stops a call in the middle of its typing, and every call after it, until the owner resumes", async () => {
  await agent.open(`<input aria-label="Note" oninput="
    if (this.value.length === 1) fetch('/typing');
    for (const end = Date.now() + 30; Date.now() < end; );">`);
  const typing = outcome(agent, "type", { target: "Note", text: "a".repeat(2000), slowly: true });
  await expect.poll(() => site.received("/typing")).toHaveLength(1);
  await world.cli(["pause"]);
  expect(await typing).toMatch(/^paused: .*may have taken effect/);
  expect(await agent.fails("paused", "snapshot")).toContain("tabwarden resume");
  await agent.fails("paused", "navigate", { url: site.page("", "/never"), agent: "another" });
  expect(site.received("/never")).toEqual([]);
  await owner.run(["resume"]);
  expect(await agent.value(`document.querySelector("input").value.length`)).toBeLessThan(2000);
});

test("a pause outlasts the daemon, and status shows it", async () => {
  await world.cli(["pause"]);
  await world.cli(["stop"]);
  expect((await world.cli(["status"])).stdout).toMatch(/^agents +paused/m);
  await agent.fails("paused", "navigate", { url: site.page("") });
  await owner.run(["resume"]);
  expect((await world.status()).paused).toBe(false);
});

managedTest(
  "login opens the profile with no debugging connection, and agents go on with its logins once it is closed",
  async () => {
    const folder = mkdtempSync(join(tmpdir(), "tw-display-"));
    const display = await startXvfb(folder);
    onTestFinished(() => {
      display.close();
      rmSync(folder, { recursive: true });
    });
    const signIn = site.route("/welcome", (_, response) =>
      response
        .writeHead(200, { "content-type": "text/html", "set-cookie": ["visit=1", "kept=1; Max-Age=3600"] })
        .end(`<script>fetch("/seen?automated=" + navigator.webdriver)</script>`),
    );
    await agent.open("Before");
    expect((await owner.cli(["login", signIn])).stderr).toMatch(/^unsupported: .*no display/);

    const env = { ...world.env, ...display.env, TABWARDEN_OWNER_KEY: OWNER_KEY };
    const { pid } = JSON.parse(await owner.run(["login", signIn, "--json"], { env }));
    await expect.poll(() => site.received("/seen")[0]?.search, { timeout: 40_000 }).toBe("?automated=false");
    expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).not.toContain("remote-debugging");
    expect(await agent.fails("paused", "navigate", { url: site.page("") })).toContain("signing in");

    process.kill(pid, "SIGINT");
    await expect.poll(async () => (await world.status()).paused, { timeout: 30_000 }).toBe(false);
    expect(isAlive(pid)).toBe(false);
    await outcome(agent, "navigate", { url: site.page("", "/after") });
    expect(site.received("/after")[0].headers.cookie).toBe("visit=1; kept=1");
  },
  120_000,
);

test("one agent's pause holds it under its name, and its subagents, through a restart, while others go on", async () => {
  const url = site.page("Here");
  const first = await world.connect(["--agent", "ann"]);
  await first.call("navigate", { url });
  expect((await world.cli(["pause", "nobody"])).stderr).toMatch(/^not_found: .*"ann"/);
  expect((await world.cli(["pause", "ann"])).status).toBe(0);
  await first.fails("paused", "snapshot");
  await first.fails("paused", "navigate", { url, agent: "helper" });
  await first.call("close");
  await first.close();
  await agent.call("navigate", { url });

  await world.cli(["stop"]);
  expect((await world.cli(["status"])).stdout).toMatch(/^paused +ann in /m);
  const viewer = await openViewer(owner);
  const listed = () => viewer.last("overview")?.agents.find((one) => one.agent === "ann");
  await expect.poll(listed).toMatchObject({ paused: true });
  const { task } = listed();
  const second = await world.connect(["--agent", "ann"]);
  await second.fails("paused", "navigate", { url });
  expect((await world.cli(["resume", "ann"])).status).toBe(1);
  await viewer.ask("agents.resume", { task });
  await second.call("navigate", { url });

  await expect.poll(listed).toMatchObject({ paused: false });
  await viewer.ask("agents.pause", { task: listed().task });
  await second.fails("paused", "snapshot");
  await owner.run(["resume"]);
  await second.call("close");
  await viewer.close();
});

test("a paused agent's lease does not lapse", async () => {
  const own = await ownWorld({ config: "wait_budget: 1s\nbrowser: {tabs: {default_max_open: 1, lease_idle: 1ms}}\n" });
  const one = await own.connect();
  await outcome(one, "navigate", { url: own.site.page("Mine"), agent: "a" });
  const [{ agent: name }] = (await own.status()).tabs;
  await own.cli(["pause", name]);
  const id = requestOf(await one.call("navigate", { url: own.site.page("Theirs"), agent: "b" }));
  requestOf(await one.call("wait_for", { id, agent: "b" }));
  expect((await own.status()).tabs).toMatchObject([{ agent: name }]);
});
