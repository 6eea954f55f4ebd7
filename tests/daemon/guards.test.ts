import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ownWorld } from "../support/scenes.ts";
import { refOf, tabOf, useWorld } from "../support/world.ts";

const { world, site, agent } = useWorld();

const auditLines = () =>
  readFileSync(join(world.home, "audit", "000001.jsonl"), "utf8")
    .trimEnd()
    .split("\n");
let outside = "";

beforeAll(() => {
  outside = join(world.folder, "project-neighbour");
  mkdirSync(outside);
  writeFileSync(join(outside, "private.txt"), "private");
  writeFileSync(join(world.project, "notes.txt"), "notes");
  symlinkSync(outside, join(world.project, "door"));
  symlinkSync(join(outside, "private.txt"), join(world.project, "alias.txt"));
  symlinkSync(join(outside, "new.txt"), join(world.project, "dangling.txt"));
});

test.each([
  "file:///no/such/file",
  " FILE:///no/such/file",
  "javascript:1",
  "java\nscript:1",
  "chrome://version",
  "view-source:about:blank",
  "data:text/html,hello",
  "about:version",
])("%j is refused, and no tab opens for it", async (url) => {
  await agent.fails("policy", "navigate", { url, agent: "schemes" });
  await agent.fails("policy", "tabs", { action: "new", url, agent: "schemes" });
  expect(await agent.call("tabs", { action: "list", agent: "schemes" })).toMatch(/^you have no tabs/);
});

test("an address without a scheme, or among spaces, is understood", async () => {
  const url = site.page("<h1>Found</h1>", "/a");
  for (const typed of [`localhost:${site.port}/a`, `127.0.0.1:${site.port}/a`, `  ${url}\n`])
    expect(await agent.call("navigate", { url: typed })).toContain("Found");
});

test("quoted values, a lone value for a list, nulls, ref and element are understood", async () => {
  const page = await agent.open(`<button ondblclick="this.after('twice ' + event.shiftKey)">Go</button>`);
  const input = {
    ref: refOf(page, "Go"),
    element: "Go",
    doubleClick: "true",
    modifiers: "shift",
    button: null,
    tab: "",
  };
  expect(await agent.call("click", input)).toContain("twice true");
  expect(await agent.call("snapshot", { depth: "3", target: "", filename: "", agent: "" })).toContain("Go");
});

test("input that cannot be understood is named, with the nearest spelling", async () => {
  expect(await agent.fails("bad_input", "click", { targt: "Go" })).toContain("did you mean target?");
  expect(await agent.fails("bad_input", "click", { target: "Go", doubleClick: "maybe" })).toContain("doubleClick");
  expect(await agent.fails("bad_input", "clik")).toContain("browser_click");
  await agent.fails("bad_input", "tabs", { action: "new", profile: "../elsewhere" });
});

test("files are saved only inside the project, and never over the user's own", async () => {
  await agent.open("<h1>Saved</h1>");
  const refused = [
    "../project-neighbour/new.txt",
    join(outside, "new.txt"),
    "door/new.txt",
    "dangling.txt",
    "alias.txt",
    "notes.txt",
    ".git/config",
    "~/new.txt",
    join(world.home, "policy.yaml"),
  ];
  for (const filename of refused) await agent.fails("policy", "snapshot", { filename });
  for (const tool of ["read", "take_screenshot", "pdf_save"])
    await agent.fails("policy", tool, { filename: "door/new.txt" });
  for (const filename of ["x".repeat(300), "a\0b"]) await agent.fails("bad_input", "snapshot", { filename });
  expect(existsSync(join(outside, "new.txt"))).toBe(false);
  for (const _ of ["first", "again"]) await agent.call("snapshot", { filename: "out/page.txt" });
  expect(readFileSync(join(world.project, "out", "page.txt"), "utf8")).toContain("Saved");
});

test("only the project's files can be handed to a page", async () => {
  await agent.open("<input type=file aria-label=File>");
  for (const path of [
    "../project-neighbour/private.txt",
    "door/private.txt",
    "alias.txt",
    join(world.home, "daemon.log"),
  ])
    for (const tool of ["file_upload", "drop"])
      await agent.fails("policy", tool, { target: "File", paths: ["notes.txt", path] });
  await agent.fails("not_found", "file_upload", { target: "File", paths: ["missing.txt"] });
  expect(await agent.value("document.querySelector('input').files.length")).toBe(0);
});

test("a far --project reaches no files, and one that holds the home does not reach into it", async () => {
  const far = await world.connect(["--project", outside]);
  expect(await far.fails("policy", "file_upload", { paths: ["private.txt"] })).toContain("away from the working");
  const around = await world.connect([], { cwd: world.folder });
  expect(await around.fails("policy", "file_upload", { paths: ["home/daemon.log"] })).toContain("tabwarden's home");
});

test("the user's home folder, and any above it, is no project for files", async () => {
  const own = await ownWorld();
  const user = join(own.project, "user");
  mkdirSync(join(user, ".git"), { recursive: true });
  writeFileSync(join(user, "key"), "key");
  for (const cwd of [user, own.project, "/"]) {
    const { stdout } = await own.cli(["upload", join(user, "key")], { cwd, env: { ...own.env, HOME: user } });
    expect(stdout).toMatch(/^policy: no files can be reached/);
  }
});

test("the audit log has a chained line for each call, refused ones too, with origins and nothing typed", async () => {
  site.page("<input aria-label=Name>", "/hidden-path");
  const tab = tabOf(await agent.call("navigate", { url: site.url("/hidden-path?hidden-query") }));
  await agent.call("type", { target: "Name", text: "hidden-text", element: "name field" });
  await agent.fails("policy", "navigate", { url: "data:,hidden-data" });
  await agent.fails("tab_leased", "snapshot", { tab, agent: "other" });
  await agent.fails("bad_input", "click");
  await agent.call("tabs", { action: "close" });
  const lines = auditLines();
  expect(lines.slice(-6).map((line) => JSON.parse(line))).toMatchObject([
    { tool: "browser_navigate", tab, origin: site.url(""), outcome: "ok" },
    { tool: "browser_type", tab, element: "name field", outcome: "ok" },
    { outcome: "policy" },
    { agent: expect.stringMatching(/\/other$/), outcome: "tab_leased" },
    { tool: "browser_click", outcome: "bad_input" },
    { tool: "browser_tabs", outcome: "ok" },
  ]);
  expect(lines.join()).not.toContain("hidden-");
  expect(JSON.parse(lines.at(-1)).previous).toBe(createHash("sha256").update(lines.at(-2)).digest("hex"));
});

test("calls go on, and are logged, after the audit folder is deleted", async () => {
  rmSync(join(world.home, "audit"), { recursive: true });
  await agent.call("tabs", { action: "list" });
  expect(auditLines()).toHaveLength(1);
});

test("a config broken while the daemon runs fails calls until it is mended", async () => {
  world.configure("task_grace: 1m\nwait_budgt: 5s\n");
  expect(await agent.fails("bad_input", "snapshot")).toMatch(/config\.yaml:2: wait_budgt .*did you mean wait_budget/);
  world.configure("");
  await agent.call("tabs", { action: "list" });
});
