// Twenty agents, each with a connection of its own, share the default four tabs.
import { Connection } from "./connection.js";
import { Instance } from "./instance.js";
import { type Memory, treeMemory } from "./processes.js";
import { expectEqual, expectShown } from "./rows/checks.js";
import { catalogPage } from "./site/pages.js";
import type { Site } from "./site/site.js";
import { statusOf, tabwarden } from "./tools/tabwarden.js";

export const CROWD = 20;
const JOBS_EACH = 5;

export interface Crowd {
  agents: number;
  jobs: number;
  seconds: number;
  longestJobSeconds: number;
  tabsCreated: number;
  daemonMemory: Memory | undefined;
  /** Of the daemon, the browser and the MCP servers. */
  treeMemory: number | undefined;
}

async function finished(agent: Connection, tool: string, input: Record<string, unknown> = {}): Promise<string> {
  let reply = await agent.call(tool, input);
  while (reply.startsWith("pending ")) reply = await agent.call("browser_wait_for", { id: /r\d+/.exec(reply)?.[0] });
  return reply;
}

/** Opens a page, reads it and ends the task. Returns the seconds that it took, its wait included. */
async function job(agent: Connection, site: Site): Promise<number> {
  const start = performance.now();
  const visit = site.visit(catalogPage);
  expectShown(await finished(agent, "browser_navigate", { url: visit.url }), visit.code);
  expectShown(await finished(agent, "browser_read"), "Item 19");
  await agent.call("browser_close");
  expectEqual("loads on the server", visit.loads, 1);
  return (performance.now() - start) / 1000;
}

export async function runCrowd(chromium: string, site: Site, count = CROWD): Promise<Crowd> {
  const instance = new Instance(tabwarden, chromium);
  const agents = Array.from({ length: count }, () => new Connection());
  try {
    for (const agent of agents) await agent.open(instance.server);
    // The browser's start would hide how the time grows with the agents.
    for (const agent of agents.slice(0, 1)) await job(agent, site);
    const start = performance.now();
    const times: number[] = [];
    await Promise.all(
      agents.map(async (agent) => {
        for (let done = 0; done < JOBS_EACH; done++) times.push(await job(agent, site));
      }),
    );
    return {
      agents: count,
      jobs: times.length,
      seconds: (performance.now() - start) / 1000,
      longestJobSeconds: Math.max(...times),
      tabsCreated: (await statusOf(instance.server)).browser.tabsCreated,
      daemonMemory: await tabwarden.daemonMemory?.(instance.server),
      treeMemory: treeMemory([instance.folder]),
    };
  } finally {
    await Promise.all(agents.map((agent) => agent.close()));
    await instance.stop();
  }
}
