// Checks `tabwarden setup` and the packed plugin with the real clients, in a throwaway HOME and without an account.
// Usage: npm run check:clients [-- FOLDER], where FOLDER keeps the clients for the next run.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { fail, ROOT, say, step } from "./setup/run.mjs";

const CLIENTS = ["@anthropic-ai/claude-code", "@openai/codex", "@modelcontextprotocol/inspector"];
const scratch = mkdtempSync(join(tmpdir(), "tw-clients-"));
const clients = resolve(process.argv[2] ?? join(scratch, "clients"));
const modules = join(clients, "node_modules");
const installed = join(scratch, "node_modules", "tabwarden");
const skills = readdirSync(join(ROOT, "plugin", "skills"));
let home = "";

/** @param {string[]} words */
function run([command = "", ...args]) {
  const path = [
    join(scratch, "node_modules", ".bin"),
    join(modules, ".bin"),
    dirname(process.execPath),
    process.env.PATH,
  ];
  const env = {
    PATH: path.join(delimiter),
    HOME: home,
    TABWARDEN_HOME: join(scratch, "home"),
    TABWARDEN_BROWSER: process.env.TABWARDEN_BROWSER,
    TABWARDEN_KEYCHAIN: "off",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd: home,
    env,
    encoding: "utf8",
    timeout: 90_000,
  });
  return { ok: status === 0, stdout, output: error?.message ?? stdout + stderr };
}

/** @param {string} what @param {string[]} words @param {(string | RegExp)[]} expected */
function check(what, words, ...expected) {
  const { ok, output } = run(words);
  const missing = expected.filter((one) => (typeof one === "string" ? !output.includes(one) : !one.test(output)));
  if (ok && missing.length === 0) return console.log(`ok   ${what}`);
  console.log(
    `FAIL ${what}: ${words.join(" ")}\n${missing.map((one) => `missing ${one}\n`).join("")}${output.slice(0, 3000)}`,
  );
  process.exitCode = 1;
}

function newHome() {
  home = mkdtempSync(join(scratch, "user-"));
  mkdirSync(join(home, ".codex"));
}

function install() {
  const npm = ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix"];
  if (!existsSync(modules) && !step("npm", [...npm, clients, ...CLIENTS])) fail("the clients could not be installed.");
  for (const name of CLIENTS)
    say(`${name} ${JSON.parse(readFileSync(join(modules, name, "package.json"), "utf8")).version}`);
  const packed =
    step(process.execPath, ["scripts/build.mjs"]) &&
    step("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", scratch]);
  const tarball = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  if (!packed || !tarball || !step("npm", [...npm, scratch, "--omit=optional", join(scratch, tarball)]))
    fail("tabwarden could not be packed and installed.");
}

/** Its launcher for installs without scripts. */
const claude = [process.execPath, join(modules, "@anthropic-ai", "claude-code", "cli-wrapper.cjs")];

function checkSetup() {
  newHome();
  check("Claude Code adds a server of its own", [...claude, "mcp", "add", "-s", "user", "other", "--", "true"]);
  check("Codex adds a server of its own", ["codex", "mcp", "add", "other", "--", "true"]);
  for (const client of ["claude", "codex"]) check(`setup ${client}`, ["tabwarden", "setup", client], "Added");
  check("Claude Code connects", [...claude, "mcp", "list"], /tabwarden: .*Connected/, "other:");
  check("Codex reads the entry", ["codex", "mcp", "get", "tabwarden", "--json"], "tabwarden.cjs", "TABWARDEN_HOME");
  for (const client of ["claude", "codex"]) check(`--remove`, ["tabwarden", "setup", client, "--remove"], "Removed");
  check("Claude Code keeps the other", [...claude, "mcp", "list"], /^(?![\s\S]*tabwarden:)[\s\S]*other:/);
  check("Codex keeps the other", ["codex", "mcp", "list", "--json"], /^(?![\s\S]*"tabwarden")[\s\S]*"other"/);
}

function checkPlugin() {
  newHome();
  for (const folder of [installed, join(installed, "plugin")])
    check("Claude Code validates", [...claude, "plugin", "validate", "--strict", folder]);
  check("Claude Code adds the marketplace", [...claude, "plugin", "marketplace", "add", installed]);
  check("Claude Code installs the plugin", [...claude, "plugin", "install", "tabwarden@tabwarden"]);
  const parts = [...skills, "browser-driver", "SessionStart", "PreToolUse"];
  check("Claude Code finds its parts", [...claude, "plugin", "details", "tabwarden"], ...parts);
  check("Claude Code connects through it", [...claude, "mcp", "list"], /plugin:tabwarden:tabwarden.*Connected/);
  check("Codex adds the marketplace", ["codex", "plugin", "marketplace", "add", installed]);
  check("Codex installs the plugin", ["codex", "plugin", "add", "tabwarden@tabwarden"]);
  check("Codex lists its server", ["codex", "mcp", "list", "--json"], '"tabwarden"', "WAYLAND_DISPLAY");
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "check", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: {} },
  ].map((request) => JSON.stringify(request));
  // The server stops at the end of its input, answered or not.
  const listHooks = ["sh", "-c", '(printf "%s\\n" "$@"; sleep 5) | codex app-server', "sh", ...requests];
  check("Codex finds its hooks", listHooks, "hook pre-tool-use", "hook session-start", '"errors":[]');
  check("Codex offers its skills", ["codex", "debug", "prompt-input"], ...skills.map((name) => `${name}/SKILL.md`));
}

/** @param {string} client @param {string} key */
function checkWithInspector(client, key) {
  newHome();
  const { file } = JSON.parse(run(["tabwarden", "setup", client, "--json"]).stdout);
  const { command, args, env } = JSON.parse(readFileSync(file, "utf8"))[key].tabwarden;
  const variables = Object.entries({ ...env, PATH: "/nonexistent" }).map((pair) => pair.join("="));
  const config = join(home, "inspector.json");
  const server = { command: "/usr/bin/env", args: [...variables, command, ...args] };
  writeFileSync(config, JSON.stringify({ mcpServers: { tabwarden: server } }));
  const inspector = ["mcp-inspector", "--cli", "--config", config, "--server", "tabwarden", "--method"];
  check(`the Inspector lists the tools, as ${client}`, [...inspector, "tools/list"], "browser_navigate", "browser_run");
  const call = ["tools/call", "--tool-name", "browser_navigate", "--tool-arg", "url=about:blank"];
  check(`the Inspector opens a page, as ${client}`, [...inspector, ...call], /"t\d+ about:blank/);
}

process.on("exit", () => {
  if (home) run(["tabwarden", "stop"]);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
install();
checkSetup();
checkPlugin();
checkWithInspector("cursor", "mcpServers");
checkWithInspector("vscode", "servers");
