import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { STEPS } from "../../../tests/libraries/application.js";
import { OFFLINE_SWITCHES } from "../chromium.js";
import type { ServerCommand } from "../connection.js";
import { packageVersion, ROOT } from "../paths.js";
import { execute, memoryOf } from "../processes.js";
import { answerTo, STAGES } from "../site/checkout.js";
import type { Tool } from "./tool.js";

interface Status {
  daemon: { pid: number | null };
  browser: { tabsCreated: number };
}

const CHECKOUT_RUNS = STAGES.map(({ fields, button }) => [
  ...fields.map((field) => ({ do: "fill", target: field.label, value: answerTo(field) })),
  { do: "click", target: button },
]);

const binIn = (checkout: string): string => join(checkout, "bin", "tabwarden.cjs");

export async function cli({ args: [bin = ""], cwd, env }: ServerCommand, ...args: string[]): Promise<string> {
  return (await execute(process.execPath, [bin, ...args], { cwd, env })).stdout;
}

/** The first of these must be `start`, which gives a new home its key. */
export function asOwner(server: ServerCommand, ...args: string[]): Promise<string> {
  return cli({ ...server, env: { ...server.env, TABWARDEN_OWNER_KEY: "the benchmark's key" } }, ...args);
}

export async function statusOf(server: ServerCommand): Promise<Status> {
  return JSON.parse(await cli(server, "status", "--json")) as Status;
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
    // Rules of every kind are in force, and the site is no dev host, so each action is classed.
    // Only `pay` is left out of `confirm`, so that the checkout does not wait for a person.
    const policy = {
      allow: ["127.0.0.1"],
      deny: ["ads.example"],
      dev_hosts: [],
      confirm: ["delete", "publish", "send"],
    };
    writeFileSync(join(home, "policy.yaml"), JSON.stringify(policy));
    return {
      command: process.execPath,
      args: [binIn(ROOT), "mcp"],
      cwd: project,
      env: { ...env, TABWARDEN_HOME: home },
    };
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
    async apply(url, scripted) {
      if (scripted) return mcp.call("browser_run", { steps: [{ do: "goto", value: url }, ...STEPS] });
      await mcp.call("browser_navigate", { url });
      return mcp.call("browser_run", { steps: STEPS });
    },
    async checkOut(url, scripted) {
      if (scripted) return mcp.call("browser_run", { steps: [{ do: "goto", value: url }, ...CHECKOUT_RUNS.flat()] });
      let seen = await mcp.call("browser_navigate", { url });
      for (const steps of CHECKOUT_RUNS) seen = await mcp.call("browser_run", { steps });
      return seen;
    },
    find: (url, text) => mcp.call("browser_navigate", { url, find: text }),
    look: () => mcp.call("browser_snapshot"),
  }),

  async stop(server) {
    await cli(server, "stop");
  },

  async daemonMemory(server) {
    const { daemon } = await statusOf(server);
    if (daemon.pid === null) throw new Error("tabwarden's daemon ended during the run");
    return memoryOf(daemon.pid);
  },
};

/** Another built checkout of tabwarden, as a peer. */
export function checkoutAt(folder: string): Tool {
  return {
    ...tabwarden,
    id: "other",
    label: "other checkout",
    version: () => packageVersion(folder),
    configure: (place) => ({ ...tabwarden.configure(place), args: [binIn(folder), "mcp"] }),
  };
}
