// tabwarden alone, at some amount of work and at ten times that, each in a new home.
import { AuditLog } from "../../src/store/audit.js";
import { Home } from "../../src/store/home.js";
import { CROWD, type Crowd, runCrowd } from "./crowd.js";
import { Instance } from "./instance.js";
import { treeMemory } from "./processes.js";
import { expectEqual, expectShown } from "./rows/checks.js";
import { timeNavigation } from "./rows/navigate.js";
import { ELEMENTS, timeSnapshot } from "./rows/snapshot.js";
import { catalogPage } from "./site/pages.js";
import type { Site } from "./site/site.js";
import { quantile, timeOf } from "./statistics.js";
import { cli, tabwarden } from "./tools/tabwarden.js";

export const FACTOR = 10;
/** Within what rotation keeps. */
const AUDIT_LINES = 200_000;
const CALLS = 21;

/** By label: milliseconds, and bytes of memory. */
export interface Costs {
  times: Record<string, number>;
  memory: Record<string, number | undefined>;
}

export interface Growth {
  of: string;
  /** The larger amount. */
  amount: number;
  small: Costs;
  large: Costs;
}

const median = (values: number[]): number => quantile(values, 0.5);

async function memoryOf({ server, folder }: Instance): Promise<Costs["memory"]> {
  const daemon = await tabwarden.daemonMemory?.(server);
  return { "the daemon's peak memory": daemon?.peak, "all processes' memory": treeMemory([folder]) };
}

async function elementCosts(instance: Instance, site: Site, elements: number, runs: number): Promise<Costs> {
  await timeNavigation(instance, site, () => instance.start());
  const trials = [];
  for (let run = 0; run < runs; run++) trials.push(await timeSnapshot(instance, site, elements));
  const times = {
    "a snapshot's first reply": median(trials.map(([first]) => first.ms)),
    "all of the snapshot": median(trials.map(([, all]) => all.ms)),
  };
  return { times, memory: await memoryOf(instance) };
}

function crowdCosts({ seconds, daemonMemory, treeMemory }: Crowd): Costs {
  return {
    times: { "five jobs each": seconds * 1000 },
    memory: { "the daemon's peak memory": daemonMemory?.peak, "all processes' memory": treeMemory },
  };
}

async function auditCosts(instance: Instance, site: Site, lines: number, runs: number): Promise<Costs> {
  const { server, mcp } = instance;
  const log = new AuditLog(new Home(server.env.TABWARDEN_HOME));
  const entry = { agent: "bench", task: "k1", tool: "browser_click", tab: "t1", origin: "https://shop.example" };
  for (let line = 0; line < lines; line++) log.append({ ...entry, authority: "mode: block-list", outcome: "ok" });
  log.close();

  const [starts, verifies, calls] = [[], [], []] as [number[], number[], number[]];
  const verify = async (atLeast: number): Promise<void> => {
    const found = JSON.parse(await cli(server, "log", "--verify", "--json")) as { ok: boolean; lines: number };
    expectEqual(`a sound log of ${atLeast} lines`, found.ok && found.lines >= atLeast, true);
  };
  for (let run = 0; run < runs; run++) {
    if (run > 0) await cli(server, "stop");
    starts.push(await timeOf(() => cli(server, "start")));
  }
  await instance.start();
  const visit = site.visit(catalogPage);
  await instance.driver.navigate(visit.url);
  for (let call = 0; call < CALLS; call++)
    calls.push(await timeOf(async () => expectShown(await mcp.call("browser_find", { text: "Offer k" }), visit.code)));
  for (let run = 0; run < runs; run++) verifies.push(await timeOf(() => verify(lines + CALLS)));
  return {
    times: { "the daemon's start": median(starts), "a call": median(calls), "`log --verify`": median(verifies) },
    memory: { "the daemon's peak memory": (await tabwarden.daemonMemory?.(server))?.peak },
  };
}

/** `crowd` is the result for the larger number of agents, if the run has it already. */
export async function runScaling(chromium: string, site: Site, crowd?: Crowd, runs = 3): Promise<Growth[]> {
  const inNewHome = (costs: typeof auditCosts) => (amount: number) => {
    const instance = new Instance(tabwarden, chromium);
    return costs(instance, site, amount, runs).finally(() => instance.stop());
  };
  const agentCosts = async (count: number): Promise<Costs> =>
    crowdCosts(crowd?.agents === count ? crowd : await runCrowd(chromium, site, count));
  const grow = async (of: string, amount: number, costs: (amount: number) => Promise<Costs>): Promise<Growth> => ({
    of,
    amount,
    small: await costs(amount / FACTOR),
    large: await costs(amount),
  });
  return [
    await grow("elements", ELEMENTS, inNewHome(elementCosts)),
    await grow("agents", CROWD, agentCosts),
    await grow("audit lines", AUDIT_LINES, inNewHome(auditCosts)),
  ];
}
