import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownWorld } from "../support/scenes.ts";
import { refOf, tabOf, useWorld } from "../support/world.ts";

const { world, site } = useWorld();

async function run(...args) {
  const { status, stdout, stderr } = await world.cli(args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test("every command has help, and help, status and stop start nothing", async () => {
  const fresh = await ownWorld();
  const commands = [...(await fresh.cli(["--help"])).stdout.matchAll(/^ {2}(?!help)([a-z][a-z-]+)/gm)].map(
    ([, name]) => name,
  );
  expect(commands).toEqual(expect.arrayContaining(["mcp", "call", "start", "stop", "doctor", "demo", "click", "tabs"]));
  for (const command of commands) {
    const usage = expect.stringContaining(`Usage: tabwarden ${command}`);
    expect(await fresh.cli([command, "--help"])).toMatchObject({ status: 0, stdout: usage });
  }
  expect(await fresh.status()).toMatchObject({ daemon: { pid: null }, browser: { pid: null } });
  expect(await fresh.cli(["stop"])).toMatchObject({ status: 0, stdout: "not running\n" });
  expect(existsSync(fresh.home)).toBe(false);
});

test("the command that starts the daemon closes its output, and its task lasts across commands", async () => {
  const page = await run("navigate", site.page(`<button onclick="this.after('Done')">Go</button>`));
  expect(await run("click", refOf(page, "Go"))).toContain("Done");
  expect(await run("call", "browser_snapshot")).toContain("Done");
  expect(await world.status()).toMatchObject({
    daemon: { pid: expect.any(Number) },
    browser: { pid: expect.any(Number) },
    tabs: [{ id: tabOf(page), agent: "cli" }],
  });
});

test.each([
  [1, "click", "No such button"],
  [1, "navigate", "chrome://version"],
  [2],
  [2, "clik"],
  [2, "click"],
  [2, "click", "Go", "--bogus"],
  [2, "resize", "wide", "100"],
  [2, "call", "browser_nothing"],
  [2, "call", "browser_click", "{not json"],
  [2, "call", "browser_click", "[]"],
  [2, "snapshot", "--agent", ""],
  [2, "snapshot", "--profile", "../up"],
  [2, "snapshot", "--project", "no-such-folder"],
  [2, "tabs", "list", "extra"],
])("exits %i for %s %s %s", async (status, ...args) => {
  const result = await world.cli(args);
  expect(result.status).toBe(status);
  expect(result.stdout + result.stderr).not.toBe("");
});

test("short forms take negative numbers, empty strings, lists and text that looks like a flag", async () => {
  await run(
    "navigate",
    site.page(`<input aria-label=Amount id=amount><select multiple aria-label=Size id=size><option>S<option>M<option>L</select>
      <div style="height: 5000px"></div>`),
  );
  const value = async (expression) => JSON.parse(/^result: (.*)$/m.exec(await run("eval", `() => ${expression}`))[1]);
  for (const words of [["-5"], [""], ["007"], ["--", "--agent"]]) {
    await run("type", "Amount", ...words);
    expect(await value("amount.value")).toBe(words.at(-1));
  }
  await run("select-option", "Size", "S", "L");
  expect(await value("[...size.selectedOptions].map(option => option.value)")).toEqual(["S", "L"]);
  await run("fill-form", '[{"ref": "Amount", "value": 12}]');
  expect(await value("amount.value")).toBe("12");
  await run("scroll", "--by", "500");
  await run("scroll", "--by", "-200");
  expect(await value("scrollY")).toBe(300);
});

test("--agent, --project, --profile and --tab say whose tab is meant", async () => {
  const url = site.page("<h1>Flags</h1>");
  const tab = tabOf(await run("--agent", "ann", "call", "navigate", JSON.stringify({ url })));
  const refusal = async (...flags) => (await world.cli(["snapshot", "--tab", tab, ...flags])).stdout;
  mkdirSync(join(world.project, "part"));
  expect(await refusal()).toMatch(/^tab_leased: /);
  expect(await refusal("--agent", "ann", "--project", "part")).toMatch(/^tab_leased: .*another project/);
  const work = tabOf(await run("navigate", url, "--agent", "ann", "--profile", "work"));
  expect((await world.status()).tabs).toContainEqual(expect.objectContaining({ id: work, profile: "work" }));
  const fromBelow = await world.cli(["snapshot", "--agent", "ann"], { cwd: join(world.project, "part") });
  expect(tabOf(fromBelow.stdout)).toBe(tab);
  expect(await run("tabs", "close", work, "--agent", "ann")).toContain(`closed ${work}`);
});

test("call reads its arguments from standard input, and --json gives the status", async () => {
  const { stdout } = await world.cli(["call", "browser_tabs", "-", "--json"], { input: '{"action": "list"}' });
  expect(JSON.parse(stdout)).toMatchObject({ status: "ok", isError: false, text: expect.any(String) });
});

test("doctor passes a sound set-up without starting the daemon, and names a missing browser", async () => {
  const fresh = await ownWorld();
  expect(JSON.parse((await fresh.cli(["doctor", "--json"])).stdout).ok).toBe(true);
  expect(existsSync(fresh.home)).toBe(false);
  const { status, stdout } = await fresh.cli(["doctor"], {
    env: { ...fresh.env, TABWARDEN_BROWSER: "no-such-browser" },
  });
  expect(stdout).toMatch(/fail +browser +TABWARDEN_BROWSER names no-such-browser/);
  expect(status).toBe(1);
});

test("a broken config stops start, calls and doctor with its file and line", async () => {
  const broken = await ownWorld({ config: "browser:\n  args: [--remote-debugging-port=0]\n" });
  for (const command of ["start", "snapshot", "doctor"]) {
    const { status, stdout, stderr } = await broken.cli([command]);
    expect(stdout + stderr).toMatch(/config\.yaml:2: browser\.args.*debugging port/);
    expect(status).toBe(1);
  }
});
