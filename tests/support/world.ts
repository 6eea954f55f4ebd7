import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { startOwnBrowser } from "./own-browser.ts";
import { startSite } from "./site.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const LIBRARIES = join(ROOT, "tests", "libraries", "node_modules");
export const BIN = join(ROOT, "bin", "tabwarden.cjs");

/** The `own` project of vitest.config.ts runs the same tests in the owner's everyday browser. */
export const IN_OWN_BROWSER = process.env.TABWARDEN_TEST_PROFILE === "own";
/** For what differs there by design, such as the pool of tabs and `dev_hosts`. */
export const managedTest = test.skipIf(IN_OWN_BROWSER);
/** `dev_hosts` does not hold in the owner's browser. These settings come nearest to it. */
const AS_ON_DEV_HOSTS = { confirm: "[]", tools: "{upload: allow, drag: allow, dialog_accept: allow, script: allow}" };

/** Adds to a policy what the owner's browser needs to behave as a managed one does by default. */
function likeManaged(yaml, isOnLoopback) {
  if (!IN_OWN_BROWSER) return yaml;
  const sets = (key) => new RegExp(`^${key}:`, "m").test(yaml);
  const defaults = {
    ...(!sets("allow") && { mode: "block-list" }),
    ...(isOnLoopback && !sets("dev_hosts") && AS_ON_DEV_HOSTS),
  };
  const added = Object.entries(defaults).filter(([key]) => !sets(key));
  return [yaml, ...added.map(([key, value]) => `${key}: ${value}`)].join("\n");
}

function withProfile(args) {
  return IN_OWN_BROWSER && !args.includes("--profile") ? ["--profile", "own", ...args] : args;
}

/** The ref on the first line that holds a text or matches a pattern. */
export function refOf(text, wanted) {
  const line = text
    .split("\n")
    .find((one) => /\[ref=/.test(one) && (typeof wanted === "string" ? one.includes(wanted) : wanted.test(one)));
  expect(line, `a line with a ref for ${wanted} in:\n${text}`).toBeDefined();
  return /\[ref=(e\d+)\]/.exec(line)[1];
}

export function tabOf(text) {
  return /^t\d+/.exec(text)[0];
}

function stdioTransport(world, args, options) {
  return new StdioClientTransport({
    command: process.execPath,
    args: [BIN, ...withProfile(["mcp", ...args])],
    cwd: world.project,
    env: world.env,
    ...options,
  });
}

/** One MCP connection. Every result is checked against the rules that hold for all results. */
async function connect(world, transport, clientOptions) {
  const client = new Client({ name: "test", version: "1" }, clientOptions);
  await client.connect(transport);

  const agent = {
    client,
    pid: transport.pid,
    /** Calls `browser_<tool>`, and gives `{text, isError, content}`. */
    async result(tool, input = {}) {
      const result = await client.callTool({ name: `browser_${tool}`, arguments: input });
      const texts = result.content.filter(({ type }) => type === "text");
      expect(texts).toHaveLength(1);
      expect(result.structuredContent).toBeUndefined();
      expect(Buffer.byteLength(texts[0].text)).toBeLessThanOrEqual(8192);
      expect(texts[0].text.isWellFormed()).toBe(true);
      return { text: texts[0].text, isError: result.isError === true, content: result.content };
    },
    /** The text of a call that must succeed. */
    async call(tool, input) {
      const { text, isError } = await agent.result(tool, input);
      expect(isError, text).toBe(false);
      return text;
    },
    /** The text of a call that must fail with that code. */
    async fails(code, tool, input) {
      const { text, isError } = await agent.result(tool, input);
      expect(text).toMatch(new RegExp(`^${code}: `));
      expect(isError).toBe(true);
      return text;
    },
    /** Every page of a result, following its `more:` lines. */
    async pages(tool, input) {
      const pages = [await agent.call(tool, input)];
      for (;;) {
        const more = /\nmore: browser_(\w+) (\{.*\})$/.exec(pages.at(-1));
        if (!more) return pages;
        pages.push(await agent.call(more[1], JSON.parse(more[2])));
      }
    },
    /** Serves some HTML and navigates to it. */
    open: (html) => agent.call("navigate", { url: world.site.page(html) }),
    /** The value of an expression in the page. */
    async value(expression, input = {}) {
      const text = await agent.call("evaluate", { function: `() => (${expression})`, ...input });
      return JSON.parse(/^result: (.*)$/m.exec(text)[1]);
    },
    close: () => client.close(),
  };
  return agent;
}

/** A home, a project and a site of their own, used through the built command. */
export async function createWorld({ config = "", homeName = "home", env = {} } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "tw-")));
  const agents = [];
  const world = {
    folder,
    home: join(folder, homeName),
    project: join(folder, "project"),
    site: await startSite(),
    env: {
      ...process.env,
      // Reading extra certificates adds a tenth of a second to each start of Node.
      NODE_EXTRA_CA_CERTS: "",
      DISPLAY: "",
      WAYLAND_DISPLAY: "",
      // Where a test gives the daemon a display, its requests must not open a real browser.
      BROWSER: "true",
      TABWARDEN_KEYCHAIN: "off",
      SSH_CONNECTION: "test",
      TABWARDEN_HOME: join(folder, homeName),
      ...env,
    },
    /** Run once the daemon has stopped. */
    cleanups: [],
    configure(yaml) {
      mkdirSync(world.home, { recursive: true, mode: 0o700 });
      writeFileSync(join(world.home, "config.yaml"), yaml);
    },
    policyText: (yaml) => likeManaged(yaml, !config.includes("host-resolver-rules")),
    connect: (args = [], options = {}) => world.connectOver(stdioTransport(world, args, options)),
    async connectOver(transport, clientOptions) {
      agents.push(await connect(world, transport, clientOptions));
      return agents.at(-1);
    },
    /** Runs the command, and gives `{status, stdout, stderr}` once its output has closed. */
    cli(args, { input, ...options } = {}) {
      const child = spawn(process.execPath, [BIN, ...withProfile(args)], {
        cwd: world.project,
        env: world.env,
        ...options,
      });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"]) {
        child[name].setEncoding("utf8").on("data", (chunk) => {
          output[name] += chunk;
        });
      }
      child.stdin.end(input);
      return new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
    },
    status: async () => JSON.parse((await world.cli(["status", "--json"])).stdout),
    async destroy() {
      await Promise.all(agents.map((agent) => agent.close()));
      await world.cli(["stop"]);
      await Promise.all(world.cleanups.map((cleanup) => cleanup()));
      world.site.close();
      // The helpers of a browser that a test has killed may still write. Unlike `rmSync`, this lists a folder anew.
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  mkdirSync(join(world.project, ".git"), { recursive: true });
  if (config) world.configure(config);
  if (IN_OWN_BROWSER) {
    world.own = await startOwnBrowser(world, { args: parse(config)?.browser?.args, env });
    writeFileSync(join(world.home, "policy.yaml"), world.policyText(""));
  }
  return world;
}

/** One world and one agent for a whole test file. Their fields are there once the tests run. */
export function useWorld(options) {
  const shared = { world: {}, site: {}, agent: {} };
  beforeAll(async () => {
    const world = await createWorld(options);
    Object.assign(shared.world, world);
    Object.assign(shared.site, world.site);
    Object.assign(shared.agent, await world.connect());
  });
  afterAll(() => shared.world.destroy());
  return shared;
}
