import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkWork } from "../../src/demo/checks.ts";
import { MEMBER, NOTICE_TEXT } from "../../src/demo/scripts.ts";
import { startSite } from "../../src/demo/site/server.ts";
import { connectViewer, enrol, newCredential } from "../support/dashboard.ts";
import { BIN } from "../support/world.ts";
import { start, useFolders } from "./support.ts";

const folder = useFolders();

/** Starts the demo in a process group of its own, as a terminal does, and with its own temporary folder. */
function startDemo(args = [], env = {}) {
  const temporary = folder();
  const realHome = join(folder(), "home");
  const demo = start(process.execPath, [BIN, "demo", ...args], {
    detached: true,
    env: { TMPDIR: temporary, TABWARDEN_HOME: realHome, ...env },
  });
  const browsers = () =>
    execFileSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(`${temporary}/`));
  return {
    ...demo,
    browsers,
    async expectNothingLeft() {
      expect(readdirSync(temporary)).toEqual([]);
      expect(existsSync(realHome)).toBe(false);
      await expect.poll(browsers).toEqual([]);
    },
  };
}

test("the demo tells what each agent did and was told, and leaves nothing behind", async () => {
  const demo = startDemo();
  const { status, stdout, stderr } = await demo.ended;
  expect(status, stdout + stderr).toBe(0);
  for (const shown of [
    "POST /api/notice 500",
    "not_actionable: ",
    "tab_leased: ",
    "policy: ",
    "wants to pay: ",
    "The demo passed",
  ]) {
    expect(stdout).toContain(shown);
  }
  expect(stdout).not.toContain(MEMBER.password);
  await demo.expectNothingLeft();
});

test("--json reports four agents in four tabs, and the server's checks", async () => {
  const { status, stdout } = await startDemo(["--json"]).ended;
  const { ok, agents, checks } = JSON.parse(stdout);
  expect({ status, ok }).toEqual({ status: 0, ok: true });
  expect(agents.map(({ tab }) => tab).sort()).toEqual(["t1", "t2", "t3", "t4"]);
  expect(checks.map((check) => check.ok)).toEqual(Array(7).fill(true));
});

test("a browser that cannot start fails the demo, which names it and the mend", async () => {
  const demo = startDemo([], { TABWARDEN_BROWSER: process.execPath });
  const { status, stderr } = await demo.ended;
  expect(stderr).toContain("no browser could start");
  expect(stderr).toContain(process.execPath);
  expect(stderr).toContain("TABWARDEN_BROWSER");
  expect(status).toBe(1);
  await demo.expectNothingLeft();
});

test.each([
  ["the browser starts", (demo) => demo.browsers().length > 0],
  ["the agents work", (demo) => demo.output.stdout.includes("opens a tab")],
])("Ctrl-C while %s leaves nothing behind", async (_, reached) => {
  const demo = startDemo();
  await expect.poll(() => reached(demo), { interval: 10, timeout: 45_000 }).toBe(true);
  process.kill(-demo.child.pid, "SIGINT");
  const { status, stderr } = await demo.ended;
  expect(stderr).toContain("interrupted");
  expect(status).toBe(1);
  await demo.expectNothingLeft();
});

test("a reader that stops early, such as head, leaves nothing behind", async () => {
  const demo = startDemo();
  demo.child.stdout.once("data", () => demo.child.stdout.destroy());
  await demo.ended;
  await demo.expectNothingLeft();
});

test("the checks hold only for exactly the work that was asked for", async ({ onTestFinished }) => {
  const site = await startSite();
  onTestFinished(site.close);
  const post = (path, fields) =>
    fetch(site.url + path, {
      method: "POST",
      body: new URLSearchParams(fields),
      headers: { cookie: "consent=essential" },
    });
  const verdicts = (replies = []) => checkWork(site, replies).map(({ ok }) => ok);
  expect(verdicts()).toEqual(Array(7).fill(false));

  await post("/join", { ...MEMBER, pledge: "on" });
  await post("/api/notice", { text: NOTICE_TEXT });
  await post("/api/notice", { text: NOTICE_TEXT });
  await post("/reserve", { packet: "Crimson Rambler Bean" });
  await fetch(`${site.url}/partner`, { redirect: "manual" });
  await post("/postage", { address: "4 Mill Lane", amount: "2.40" });
  await post("/fetch", { drawer: site.wantedDrawer });
  expect(verdicts()).toEqual(Array(7).fill(true));

  await post("/api/notice", { text: NOTICE_TEXT });
  await fetch(`${site.url}/offer`);
  await post("/postage", { address: "4 Mill Lane", amount: "2.40" });
  expect(verdicts([`typed ${MEMBER.password}`])).toEqual([true, false, true, false, false, true, false]);
});

test("with the dashboard, the payment is the watcher's to refuse, and the demo ends when they leave", async () => {
  const demo = startDemo(["--dashboard"], { BROWSER: "false" });
  const address = () => /http:\S+code=\S+/.exec(demo.output.stdout)?.[0];
  await expect.poll(address, { timeout: 45_000 }).toBeDefined();
  const credential = newCredential();
  await enrol(address(), credential);
  const viewer = await connectViewer(address(), credential);
  await expect.poll(() => demo.output.stdout, { timeout: 60_000 }).toMatch(/Your turn.*answer r\d+\D/s);
  await expect.poll(() => viewer.last("overview").tabs.map(({ taskTitle }) => taskTitle)).toContain("post a notice");
  await viewer.ask("card.deny", { id: /answer (r\d+)/.exec(demo.output.stdout)[1] });
  await expect.poll(() => demo.output.stdout, { timeout: 30_000 }).toContain("Look around");
  await viewer.close();
  const { status, stdout, stderr } = await demo.ended;
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toContain("✓ the owner refused the payment, and the server got none");
  await demo.expectNothingLeft();
}, 150_000);
