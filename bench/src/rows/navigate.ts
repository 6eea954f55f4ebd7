import type { Agent } from "../instance.js";
import { catalogPage } from "../site/pages.js";
import type { Site } from "../site/site.js";
import { expectEqual, expectShown } from "./checks.js";
import { ONE_ACTION, type Row, type Sample, stopwatch } from "./row.js";

/** Times a navigation, together with whatever must come `first`. */
export async function timeNavigation(agent: Agent, site: Site, first?: () => Promise<void>): Promise<Sample> {
  const visit = site.visit(catalogPage);
  const spent = stopwatch(agent.mcp);
  await first?.();
  const reply = await agent.driver.navigate(visit.url);
  const sample = spent();
  expectShown(reply, visit.code);
  expectEqual("loads on the server", visit.loads, 1);
  return sample;
}

export const navigate: Row = {
  id: "navigate",
  measures: [{ label: "Navigate and see the page", ...ONE_ACTION }],
  warmUps: 2,
  runs: 11,
  trial: async (instance, site) => [await timeNavigation(instance, site)],
};
