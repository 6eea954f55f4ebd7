import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { AuditLog } from "../../src/store/audit.ts";
import { verifyAudit } from "../../src/store/audit-reading.ts";
import { Home } from "../../src/store/home.ts";
import { ownerOf } from "../support/owner.ts";
import { outcome, requestOf } from "../support/scenes.ts";
import { BIN, useWorld } from "../support/world.ts";

const { agent, site, world } = useWorld();
const owner = ownerOf(world);

/** A log in a folder of its own, with about three lines a file. */
function smallLog(lines = 0, files = 100) {
  const home = new Home(mkdtempSync(join(tmpdir(), "tw-audit-")));
  const folder = home.folder("audit");
  const open = () => new AuditLog(home, { fileBytes: 700, files });
  let log = open();
  onTestFinished(() => {
    log.close();
    rmSync(home.path, { recursive: true });
  });
  const add = (amount = 1, options = {}) => {
    for (let number = 0; number < amount; number++)
      log.append({ agent: "é", task: "t", tool: `tool-${number}`, outcome: "ok" }, options);
  };
  add(lines);
  const restart = () => {
    log.close();
    log = open();
  };
  const paths = () => readdirSync(folder).map((name) => join(folder, name));
  return { home, folder, add, restart, paths, verify: () => verifyAudit(folder) };
}

describe("the chain", () => {
  test("shows an edit, a removal, a repeat or a swap of any line, in any file", () => {
    const log = smallLog(10);
    const paths = log.paths();
    expect(paths.length).toBeGreaterThan(2);
    const lines = paths.flatMap((path) =>
      readFileSync(path, "utf8")
        .trimEnd()
        .split("\n")
        .map((text) => ({ path, text })),
    );
    const verifies = (changed) => {
      for (const path of paths)
        writeFileSync(path, changed.flatMap((line) => (line.path === path ? `${line.text}\n` : [])).join(""));
      return log.verify().ok;
    };
    for (const [index, line] of lines.entries()) {
      const next = lines[index + 1];
      expect(verifies(lines.with(index, { ...line, text: line.text.replace('"ok"', '"no"') }))).toBe(false);
      expect(verifies(lines.with(index, { ...line, text: "scribble" }))).toBe(false);
      expect(verifies(lines.toSpliced(index, 0, line))).toBe(false);
      if (!next) continue;
      expect(verifies(lines.toSpliced(index, 1))).toBe(false);
      expect(verifies(lines.toSpliced(index, 2, { ...line, text: next.text }, { ...next, text: line.text }))).toBe(
        false,
      );
    }
    expect(verifies(lines)).toBe(true);
  });

  test("stays within its bound, and tells rotation from a removed file", () => {
    const log = smallLog(30, 3);
    expect(log.paths()).toHaveLength(3);
    expect(log.verify().ok).toBe(true);
    rmSync(log.paths()[0]);
    expect(log.verify().broken.reason).toContain("not by rotation");
  });

  test.for([true, false])("goes on after a line torn at any byte (restarted: %s)", (restarted) => {
    for (const cut of [1, 2, 80, 200]) {
      const log = smallLog(5);
      const path = log.paths().at(-1);
      writeFileSync(path, readFileSync(path).subarray(0, -cut));
      expect(log.verify().ok).toBe(true);
      if (restarted) log.restart();
      log.add(4, { flush: true });
      expect(log.verify()).toMatchObject({ ok: true, lines: cut === 1 ? 9 : 8 });
    }
  });

  test("shows lines removed under a running daemon, and starts again if the whole log is", () => {
    const log = smallLog(5);
    rmSync(log.paths().at(-1));
    log.add();
    expect(log.verify().ok).toBe(false);
    rmSync(log.folder, { recursive: true });
    log.add();
    expect(log.verify()).toMatchObject({ ok: true, lines: 1 });
    expect(readFileSync(log.paths()[0], "utf8")).toContain("was removed");
  });

  test("takes up a log in format 1, torn line and all", () => {
    const log = smallLog();
    mkdirSync(log.folder);
    let previous = "";
    for (const torn of [false, true, false, true]) {
      const line = JSON.stringify({ version: 1, time: "", agent: "a b", tool: "t", outcome: "ok", previous });
      const text = torn ? line.slice(0, line.indexOf(" ") + 1) : line;
      appendFileSync(join(log.folder, "000001.jsonl"), `${text}\n`);
      previous = createHash("sha256").update(text.trimEnd()).digest("hex");
    }
    expect(log.verify()).toMatchObject({ ok: true, lines: 2 });
    log.add(2);
    expect(log.verify()).toMatchObject({ ok: true, lines: 4, torn: ["000001.jsonl:2", "000001.jsonl:4"] });
  });

  test("a consequential action does not go ahead if its line cannot be written", () => {
    const log = smallLog();
    writeFileSync(log.folder, "a file in the folder's place");
    expect(() => log.add(1, { flush: true })).toThrow(/The action was not done/);
  });
});

test("log needs no daemon, and --verify exits 1 at a broken link", async () => {
  const log = smallLog(2);
  const cli = (...args) => world.cli(["log", ...args], { env: { ...world.env, TABWARDEN_HOME: log.home.path } });
  expect((await cli()).stdout).toMatch(/ é t tool-0: ok\n.* tool-1: ok\n$/);
  expect(await cli("--verify")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^ok: 2 lines/) });
  const [path] = log.paths();
  writeFileSync(path, readFileSync(path, "utf8").replace("tool-1", "tool-9"));
  expect(await cli("--verify")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^broken at 000001.jsonl:2/),
  });
  expect(readdirSync(log.home.path)).toEqual(["audit"]);
});

test("log --follow prints lines as they come, across files", async () => {
  const log = smallLog(1);
  const env = { ...world.env, TABWARDEN_HOME: log.home.path };
  const child = spawn(process.execPath, [BIN, "log", "--follow", "--json"], { env });
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  await expect.poll(() => output).toContain("tool-0");
  log.add(7);
  await expect.poll(() => output.match(/\n/g)).toHaveLength(8);
});

test("each line says what allowed its call, and the owner's decisions have lines too", async () => {
  owner.setPolicy("dev_hosts: []\n");
  await owner.start();
  await agent.open("<h1>Page</h1>");
  const id = requestOf(await agent.call("evaluate", { function: "document.title = 'x'" }));
  await world.cli(["approve", id], { env: { ...world.env, TABWARDEN_OWNER_KEY: "wrong" } });
  await owner.approve(id);
  await outcome(agent, "wait_for", { id });
  await agent.fails("bad_input", "click");
  const lines = await owner.json("log");
  for (const { authority } of lines) expect(authority).toMatch(/\w/);
  expect(lines.filter(({ tool }) => tool !== "browser_wait_for").slice(-5)).toMatchObject([
    { tool: "browser_navigate", origin: site.url(""), authority: expect.stringContaining("block-list") },
    { agent: "anyone", tool: "approve", element: id, outcome: "denied" },
    { agent: "owner", tool: "approve", element: id, authority: "owner's key", outcome: "ok" },
    { tool: "browser_evaluate", authority: expect.stringContaining(`owner ${id} (once)`), outcome: "ok" },
    { tool: "browser_click", authority: "none: refused", outcome: "bad_input" },
  ]);
});

test("a project with .aiwg gets a line a call in its activity log, and never through a link", async () => {
  const folder = join(world.project, ".aiwg");
  const path = join(folder, "activity.log");
  await agent.open("<h1>Page</h1>");
  expect(existsSync(folder)).toBe(false);
  mkdirSync(folder);
  await agent.call("snapshot");
  await agent.call("tabs", { action: "list", agent: "two\n## lines" });
  expect(readFileSync(path, "utf8")).toMatch(
    /^(## \[\d{4}-\d\d-\d\d \d\d:\d\d\] query \| tabwarden browser_\w+ ok .{1,90}\n){2}$/,
  );

  const other = join(world.folder, "activity.log");
  writeFileSync(other, "");
  for (const link of [() => symlinkSync(other, path), () => linkSync(other, path)]) {
    rmSync(path);
    link();
    await agent.call("snapshot");
  }
  rmSync(folder, { recursive: true });
  symlinkSync(world.folder, folder);
  await agent.call("snapshot");
  expect(readFileSync(other, "utf8")).toBe("");
});
