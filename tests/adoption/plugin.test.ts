import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../support/world.ts";
import { PLUGIN, SKILLS } from "./support.ts";

const read = (...path) => readFileSync(join(...path), "utf8");
const json = (...path) => JSON.parse(read(...path));
const frontMatter = (path) => parse(/^---\n([\s\S]*?)\n---\n/.exec(read(path))[1]);
const tools = json(ROOT, "dist/manifest.json").tools.map(({ name }) => name);
const AGENT = join(PLUGIN, "agents/browser-driver.md");

test("the package, its lock file, the changelog and both plugins have one version", () => {
  const manifests = [".claude-plugin", ".codex-plugin"].map((folder) => json(PLUGIN, folder, "plugin.json"));
  const versions = [json(ROOT, "package-lock.json"), ...manifests].map(({ version }) => version);
  versions.push(/^## (\S+)/m.exec(read(ROOT, "CHANGELOG.md"))[1]);
  expect(versions).toEqual(Array(4).fill(json(ROOT, "package.json").version));
});

test("both marketplaces lead to the plugin, whose server is tabwarden mcp", () => {
  expect(join(ROOT, json(ROOT, ".claude-plugin/marketplace.json").plugins[0].source)).toBe(PLUGIN);
  expect(join(ROOT, json(ROOT, ".agents/plugins/marketplace.json").plugins[0].source.path)).toBe(PLUGIN);
  const codex = json(PLUGIN, ".codex-plugin/plugin.json");
  expect(readdirSync(join(PLUGIN, codex.skills))).toContain("tabwarden");
  for (const { mcpServers } of [json(PLUGIN, ".claude-plugin/plugin.json"), json(PLUGIN, codex.mcpServers)]) {
    expect(mcpServers.tabwarden).toMatchObject({ command: "tabwarden", args: ["mcp"] });
    expect(JSON.stringify(mcpServers)).not.toContain("OWNER_KEY");
  }
});

test("each skill is named after its folder, and says when it applies", () => {
  for (const path of SKILLS)
    expect(frontMatter(path)).toEqual({
      name: basename(dirname(path)),
      description: expect.stringMatching(/^.{50,1024}$/),
    });
});

test("the skills, the agent and the start-up note name only real tools", () => {
  for (const path of [...SKILLS, AGENT, join(ROOT, "src/hook/hook.ts")]) {
    expect(tools).toEqual(expect.arrayContaining(read(path).match(/browser_[a-z_]+/g)));
  }
});

test("the browser driver has the tools that it is told to use, and none for a shell, files or scripts", () => {
  const given = frontMatter(AGENT).tools.map((name) => name.replace(/^mcp__(plugin_tabwarden_)?tabwarden__/, ""));
  expect(tools).toEqual(expect.arrayContaining(given));
  expect(given).toEqual(expect.arrayContaining(read(AGENT).match(/(?<=`)browser_\w+/g)));
  expect(given.filter((name) => /evaluate|upload|drop|run|memory|network|chat/.test(name))).toEqual([]);
});
