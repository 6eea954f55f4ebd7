// Four independent agents, each with an MCP connection of its own.
import { type Agent, Instance } from "../instance.js";
import { treeMemory } from "../processes.js";
import { formPage, STATUS } from "../site/pages.js";
import type { Site } from "../site/site.js";
import { randomCode } from "../site/visit.js";
import { expectEqual, expectShown } from "./checks.js";
import { refOf, untilShown } from "./form.js";
import { timeNavigation } from "./navigate.js";
import type { Measure, Row, Sample } from "./row.js";

const AGENTS = 4;
const JOBS_EACH = 3;
const ACTIONS_A_JOB = 3;

/** Navigates, fills and clicks. Gives the check that is made once the clock has stopped. */
async function job({ driver }: Agent, site: Site): Promise<() => Promise<void>> {
  const [visit, note] = [site.visit(formPage), randomCode()];
  const snapshot = await driver.navigate(visit.url);
  expectShown(await driver.fill(refOf(driver, snapshot, 'textbox "Note"'), note), note);
  const reply = await driver.click(refOf(driver, snapshot, 'button "Reveal"'), STATUS);
  await untilShown(driver, reply, STATUS, visit.code);
  expectEqual("loads on the server", visit.loads, 1);
  return async () => expectEqual("the page's report", await visit.ask(), { clicks: ["reveal"], note });
}

async function workAtOnce(agents: Agent[], folders: string[], site: Site): Promise<Sample> {
  await Promise.all(agents.map((agent) => job(agent, site)));
  const start = performance.now();
  const checks = await Promise.all(
    agents.map(async (agent) => {
      for (let done = 1; done < JOBS_EACH; done++) await job(agent, site);
      return job(agent, site);
    }),
  );
  const ms = performance.now() - start;
  // Each agent's last page is still open, which also shows that no two shared a tab.
  for (const check of checks) await check();
  return { ms, calls: 0, bytes: 0, memory: treeMemory(folders) };
}

const atOnce = (label: string): Measure => ({ label, target: 0.5, actions: AGENTS * JOBS_EACH * ACTIONS_A_JOB });

export const team: Row = {
  id: "team",
  measures: [{ label: "A second agent's first page", target: 0.25 }, atOnce("one browser for all")],
  fresh: true,
  warmUps: 0,
  runs: 3,
  async trial(instance, site) {
    const agents: Agent[] = [];
    const arrivals: Sample[] = [];
    while (agents.length < AGENTS) {
      const agent = await instance.addAgent();
      arrivals.push(await timeNavigation(agent, site, () => agent.start()));
      agents.push(agent);
    }
    return [...arrivals.slice(1, 2), await workAtOnce(agents, [instance.folder], site)];
  },
};

/** As each peer runs when four clients start it without being set up to share. */
export const teamApart: Row = {
  id: "team-apart",
  measures: [{ ...atOnce("the peers with a browser each"), memoryTarget: 0.5 }],
  fresh: true,
  warmUps: 0,
  runs: 1,
  async trial(instance, site) {
    const { tool, chromium } = instance;
    const copies: Instance[] = [];
    const agents: Agent[] = [];
    try {
      while (agents.length < AGENTS) {
        if (tool.share) copies.push(new Instance(tool, chromium));
        const agent = copies.at(-1) ?? (await instance.addAgent());
        await timeNavigation(agent, site, () => agent.start());
        agents.push(agent);
      }
      const folders = [instance, ...copies].map(({ folder }) => folder);
      return [await workAtOnce(agents, folders, site)];
    } finally {
      await Promise.all(copies.map((copy) => copy.stop()));
    }
  },
};
