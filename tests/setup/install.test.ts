import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { createWorld, ROOT } from "../support/world.ts";
import { freshClone, run, useFolders } from "./support.ts";

const INSTALL_MS = 240_000;
const folder = useFolders();

async function npm(cwd, ...args) {
  const result = await run("npm", args, { cwd, env: { npm_config_prefer_offline: "true" } });
  expect(result.status, result.stdout + result.stderr).toBe(0);
  return result;
}

function emptyProject() {
  const project = folder();
  writeFileSync(join(project, "package.json"), "{}");
  return project;
}

async function expectWorking(command, checks = ["doctor"]) {
  const world = await createWorld();
  try {
    for (const name of checks) {
      const { status, stdout, stderr } = await run(command, [name, "--json"], { cwd: world.project, env: world.env });
      expect(status, stdout + stderr).toBe(0);
      expect(JSON.parse(stdout).ok).toBe(true);
    }
    const agent = await world.connect([], { command, args: ["mcp"] });
    expect(await agent.open("<h1>Installed</h1>")).toContain('heading "Installed"');
  } finally {
    await world.destroy();
  }
}

describe("a fresh clone", { timeout: INSTALL_MS }, () => {
  let clone = "";
  let firstStart = {};
  beforeAll(async () => {
    clone = freshClone(folder());
    firstStart = await npm(clone, "start", "--silent", "--", "--json");
  }, INSTALL_MS);

  test("npm start installs the packages, builds and runs the demo", () => {
    expect(firstStart.stderr).toContain("installing the npm packages");
    expect(JSON.parse(firstStart.stdout).ok).toBe(true);
  });

  test("npm test installs nothing again, and passes its arguments to vitest", async () => {
    const installedAt = () => statSync(join(clone, "node_modules", ".package-lock.json")).mtimeMs;
    const before = installedAt();
    const libraries = join("tests", "libraries", "node_modules");
    symlinkSync(join(ROOT, libraries), join(clone, libraries), "junction");
    mkdirSync(join(clone, "tests", "chosen"));
    writeFileSync(join(clone, "tests", "chosen", "one.test.ts"), 'test("runs", () => expect(1).toBe(1));');
    const { stdout } = await npm(clone, "test", "--", "--globals", "--no-color", "tests/chosen");
    expect(stdout).toMatch(/Tests +1 passed \(1\)/);
    expect(installedAt()).toBe(before);
  });

  test("npm start keeps to a browser that the user named, and says that it is missing", async () => {
    const env = { TABWARDEN_BROWSER: join(clone, "no-browser") };
    const { status, stderr } = await run("npm", ["start"], { cwd: clone, env });
    expect(stderr).toMatch(/TABWARDEN_BROWSER names .*no-browser/);
    expect(stderr).not.toMatch(/installing|downloading/);
    expect(status).toBe(1);
  });

  test("the documentation check fails on a reference that has drifted", async () => {
    writeFileSync(join(clone, "docs", "tools.md"), "# Tools\n");
    const { status, stderr } = await run("npm", ["run", "docs", "--", "--check"], { cwd: clone });
    expect(stderr).toContain("npm run docs");
    expect(status).toBe(1);
  });

  test("its tarball installs with no other package but the optional keychain, and works", async () => {
    const project = emptyProject();
    const [{ filename }] = JSON.parse((await npm(clone, "pack", "--json", "--pack-destination", project)).stdout);
    await npm(project, "install", `./${filename}`);
    const { packages } = JSON.parse(readFileSync(join(project, "package-lock.json"), "utf8"));
    const needed = Object.keys(packages).filter((path) => !packages[path].optional);
    expect(needed).toEqual(["", "node_modules/tabwarden"]);
    expect(existsSync(join(project, "node_modules", "tabwarden", "dist", "THIRD-PARTY-LICENSES.txt"))).toBe(true);
    const plugin = [
      ".claude-plugin/marketplace.json",
      ".agents/plugins/marketplace.json",
      "plugin/.codex-plugin/plugin.json",
    ];
    expect(plugin.filter((path) => !existsSync(join(project, "node_modules", "tabwarden", path)))).toEqual([]);
    await expectWorking(join(project, "node_modules", ".bin", "tabwarden"), ["demo", "doctor"]);
  });
});

describe("a git URL", { timeout: INSTALL_MS }, () => {
  let url = "";
  beforeAll(() => {
    url = `git+${pathToFileURL(freshClone(folder()))}`;
  });

  test("installs globally, and works", async () => {
    const prefix = folder();
    await npm(folder(), "install", "--global", "--prefix", prefix, url);
    await expectWorking(join(prefix, "bin", "tabwarden"));
  });
});
