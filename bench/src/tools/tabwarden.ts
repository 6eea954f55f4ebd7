import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE_SWITCHES } from "../chromium.js";
import type { ServerCommand } from "../connection.js";
import { packageVersion, ROOT } from "../paths.js";
import { execute, memoryOf } from "../processes.js";
import type { Tool } from "./tool.js";

const BIN = join(ROOT, "bin", "tabwarden.cjs");

async function cli({ cwd, env }: ServerCommand, ...args: string[]): Promise<string> {
  return (await execute(process.execPath, [BIN, ...args], { cwd, env })).stdout;
}

export const tabwarden: Tool = {
  id: "tabwarden",
  label: "tabwarden",
  version: () => packageVersion(ROOT),

  configure({ folder, chromium, env }) {
    const [home, project] = [join(folder, "home"), join(folder, "project")];
    mkdirSync(home, { mode: 0o700 });
    mkdirSync(join(project, ".tabwarden"), { recursive: true });
    const browser = { executable: chromium, headless: true, args: OFFLINE_SWITCHES };
    writeFileSync(join(home, "config.yaml"), `browser: ${JSON.stringify(browser)}\n`);
    return { command: process.execPath, args: [BIN, "mcp"], cwd: project, env: { ...env, TABWARDEN_HOME: home } };
  },

  driver: (mcp) => ({
    navigate: (url) => mcp.call("browser_navigate", { url }),
    snapshot: () => mcp.call("browser_snapshot"),
    async more(reply) {
      const [, tool, input] = /\nmore: (\w+) (\{.*\})$/.exec(reply) ?? [];
      return tool && input ? mcp.call(tool, JSON.parse(input) as Record<string, unknown>) : undefined;
    },
    click: (target) => mcp.call("browser_click", { target }),
    async fill(target, text) {
      const lines = (await mcp.call("browser_type", { target, text })).split("\n");
      // Only the snapshot's changed lines are read from the page.
      return lines.filter((line) => /^[+~] /.test(line)).join("\n");
    },
    look: () => mcp.call("browser_snapshot"),
  }),

  async stop(server) {
    await cli(server, "stop");
  },

  async daemonMemory(server) {
    const { daemon } = JSON.parse(await cli(server, "status", "--json")) as { daemon: { pid: number | null } };
    if (daemon.pid === null) throw new Error("tabwarden's daemon ended during the run");
    return memoryOf(daemon.pid);
  },
};
