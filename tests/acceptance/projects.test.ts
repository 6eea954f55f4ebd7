import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { projectId } from "../../src/store/project-records.ts";
import { heldPage, outcome, requestOf } from "../support/scenes.ts";
import { tabOf, useWorld } from "../support/world.ts";

const programs = mkdtempSync(join(tmpdir(), "tw-programs-"));
const notifier = join(programs, "notify-send");
writeFileSync(notifier, `#!/bin/sh\necho "$*" >> "$0.log"\n`, { mode: 0o755 });
afterAll(() => rmSync(programs, { recursive: true }));

const { world, site } = useWorld({ env: { PATH: programs + delimiter + process.env.PATH, TZ: "Asia/Tokyo" } });

const CHECK_FIELDS = "time trigger branch tabCount limit conflicts blocker recovery result nextAction ownerNeeded";

/** A project of its own in the shared home, with one agent. */
async function newProject(name, config = "") {
  const cwd = join(world.folder, name);
  mkdirSync(join(cwd, ".git"), { recursive: true });
  world.configure(config);
  const agent = await world.connect(["--agent", "worker"], { cwd });
  onTestFinished(() => agent.close());
  const text = async (...args) => {
    const { status, stdout, stderr } = await world.cli(["project", ...args], { cwd });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  return {
    agent,
    text,
    id: projectId(cwd),
    receipt: join(world.home, "projects", projectId(cwd), "schedule.json"),
    run: async (...args) => JSON.parse(await text(...args, "--json")),
    notices: () =>
      (existsSync(`${notifier}.log`) ? readFileSync(`${notifier}.log`, "utf8") : "")
        .split("\n")
        .filter((line) => line.includes(name)),
  };
}

test("scheduled-check: a schedule is active by its stored receipt, runs when due, and is still the only one after a restart", async () => {
  const { agent, run, id, receipt, notices } = await newProject("scheduled");
  expect(await run("status")).toMatchObject({ state: "idle", monitoring: { schedule: null }, checks: [] });

  expect(await agent.call("task", { action: "start", title: "Survey" })).toMatch(/^monitoring: scheduled every 15m/m);
  await agent.open("<h1>Fine</h1>");
  const { state, monitoring, startedAt } = await run("status");
  const { version, ...stored } = JSON.parse(readFileSync(receipt, "utf8"));
  expect(state).toBe("running");
  expect(monitoring).toEqual({ branch: "scheduled", schedule: { ...stored, active: true } });
  expect(stored).toMatchObject({ every: "15m", timezone: "Asia/Tokyo", projectId: id });
  expect(Date.parse(stored.nextRun) - Date.parse(startedAt)).toBeGreaterThanOrEqual(15 * 60_000);

  // The quarter of an hour passes while no daemon runs.
  await world.cli(["stop"]);
  writeFileSync(receipt, JSON.stringify({ version, ...stored, nextRun: new Date(Date.now() - 1000).toISOString() }));
  await expect
    .poll(async () => (await run("status")).checks.map(({ trigger }) => trigger))
    .toEqual(["start", "schedule"]);
  const later = await run("status");
  expect(later.monitoring.schedule).toMatchObject({ id: stored.id, active: true });
  expect(Date.parse(later.monitoring.schedule.nextRun)).toBeGreaterThan(Date.now());
  expect(Object.keys(later.checks[1])).toEqual(CHECK_FIELDS.split(" "));
  expect(later.checks[1]).toMatchObject({ branch: "scheduled", result: "clear", limit: 4, ownerNeeded: false });
  expect(notices()).toEqual([]);
});

test("event-fallback: with scheduler false, checks follow events, that is disclosed, and the owner hears only of a blocker", async () => {
  const { agent, run, text, receipt, notices } = await newProject("evented", "scheduler: false\n");
  expect(await agent.call("task", { action: "start", title: "Survey", batch: "one" })).toMatch(
    /^monitoring: event-driven checks only/m,
  );
  await agent.call("task", { action: "start", title: "Helping", agent: "helper" });
  const tab = tabOf(await agent.open("<h1>Fine</h1>"));
  await agent.call("tabs", { action: "handoff", tab, to: "helper" });
  await agent.call("tabs", { action: "close", tab, agent: "helper" });
  await agent.call("task", { action: "end" });
  await run("pause");
  const { monitoring, checks } = await run("resume");
  expect(monitoring).toMatchObject({ branch: "events", schedule: null });
  expect(existsSync(receipt)).toBe(false);
  expect(await text("status")).not.toMatch(/scheduled|next run/);
  expect(checks.map(({ trigger }) => trigger)).toEqual(
    "start batch_start open handoff close batch_end pause resume".split(" "),
  );
  expect(new Set(checks.map(({ branch, result }) => `${branch} ${result}`))).toEqual(new Set(["events clear"]));

  const locked = site.route("/members", (_, response) =>
    response.writeHead(401, { "content-type": "text/html" }).end("<h1>Unauthorized</h1>"),
  );
  await agent.result("navigate", { url: locked });
  await expect.poll(notices).toEqual([expect.stringContaining("is blocked: authentication")]);
  expect((await run("status")).checks.at(-1)).toMatchObject({
    trigger: "sign_in",
    result: "blocked",
    tabCount: 1,
    ownerNeeded: true,
  });
});

test("event-fallback: no schedule is claimed while its receipt cannot be kept", async () => {
  const { agent, run, receipt } = await newProject("unkept");
  mkdirSync(join(receipt, "in the way"), { recursive: true });
  await agent.open("<h1>Fine</h1>");
  expect(await agent.call("task", { action: "status" })).toMatch(/^monitoring: event-driven .*could not be stored/m);
  const { monitoring, checks } = await run("status");
  expect(monitoring).toMatchObject({ branch: "events", schedule: null });
  expect(checks.at(-1)).toMatchObject({ trigger: "open", branch: "events" });
});

test("pause-or-end: a pause stops the schedule and the agents, keeps what is protected, and the work goes on after it", async () => {
  const { agent, run, receipt } = await newProject("pausing", "browser: { tabs: { default_max_open: 3 } }\n");
  const open = async (html) => tabOf(await agent.call("tabs", { action: "new", url: site.page(html) }));
  const read = await open("<h1>Read</h1>");
  await agent.call("tabs", { action: "checkpoint", tab: read, note: "three of five found" });
  const draft = await open(`<textarea aria-label="Letter"></textarea>`);
  await agent.call("type", { target: "Letter", text: "Dear reader" });
  const loading = await open("<h1>Before</h1>");
  const slow = heldPage(site);
  const underWay = outcome(agent, "navigate", { url: slow.url, tab: loading });
  await slow.reached();
  const queued = requestOf(await agent.call("tabs", { action: "new", url: site.page("<h1>Queued</h1>") }));
  const before = (await run("status")).monitoring.schedule;

  const paused = await run("pause");
  expect(paused).toMatchObject({
    state: "paused",
    scheduleStopped: true,
    monitoring: { schedule: { id: before.id, active: false, nextRun: null } },
    released: [read, draft, loading],
    closed: [read, loading],
    tabs: [{ id: draft, lease: "free", protected: ["unsaved"] }],
    queue: [{ id: queued }],
  });
  expect(paused.unfinished).toContainEqual(expect.objectContaining({ tab: read, findings: "three of five found" }));
  expect(existsSync(receipt)).toBe(false);
  expect(await underWay).toMatch(/^paused: /);
  expect(await agent.fails("paused", "navigate", { url: slow.url })).toContain("project resume");

  expect((await run("resume")).monitoring.schedule).toMatchObject({ active: true });
  expect(await outcome(agent, "wait_for", { id: queued })).toContain("Queued");
  await agent.call("tabs", { action: "select", tab: draft });
  expect(await agent.call("snapshot")).toContain("Dear reader");
});

test("pause-or-end: an end leaves no schedule and no lease, a pause outlasts the daemon, and the saved queue is resumed", async () => {
  const { agent, run, receipt } = await newProject("ending", "browser: { tabs: { default_max_open: 1 } }\n");
  const tab = tabOf(await agent.open("<h1>First</h1>"));
  const queued = requestOf(await agent.call("tabs", { action: "new", url: site.page("<h1>Second</h1>") }));
  expect(await run("end", "--outcome", "cancelled")).toMatchObject({
    state: "ended",
    outcome: "cancelled",
    monitoring: { schedule: { active: false } },
    closed: [tab],
    tabs: [],
    queue: [{ id: queued, state: "saved" }],
    unfinished: [{ tab }],
  });
  await agent.call("close");
  expect((await run("status")).state).toBe("ended");
  expect(existsSync(receipt)).toBe(false);

  await agent.call("task", { action: "start", title: "Again" });
  await run("pause");
  await world.cli(["stop"]);
  await agent.fails("paused", "wait_for", { id: queued });
  expect(existsSync(receipt)).toBe(false);
  await run("resume");
  expect(await outcome(agent, "wait_for", { id: queued })).toContain("Second");
});

test("pause-or-end: a tab that the owner has taken over stays open", async () => {
  const { agent, run } = await newProject("taken");
  const tab = tabOf(await agent.open("<h1>Choose a seat</h1>"));
  requestOf(await agent.call("ask_owner", { reason: "choose a seat" }));
  expect(await run("pause")).toMatchObject({ closed: [], kept: [{ id: tab }], tabs: [{ id: tab, lease: "free" }] });
});
