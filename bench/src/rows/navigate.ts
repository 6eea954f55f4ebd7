import type { Instance } from "../instance.js";
import { catalogPage } from "../site/pages.js";
import type { Site } from "../site/site.js";
import { expectEqual, expectShown } from "./checks.js";
import { type Row, type Sample, stopwatch } from "./row.js";

/** Times a navigation, together with whatever must come `first`. */
export async function timeNavigation(instance: Instance, site: Site, first?: () => Promise<void>): Promise<Sample> {
  const visit = site.visit(catalogPage);
  const spent = stopwatch(instance.mcp);
  await first?.();
  const reply = await instance.driver.navigate(visit.url);
  const sample = spent();
  expectShown(reply, visit.code);
  expectEqual("loads on the server", visit.loads, 1);
  return sample;
}

export const navigate: Row = {
  id: "navigate",
  measures: [{ label: "Navigate and see the page", target: 0.5 }],
  warmUps: 3,
  runs: 21,
  trial: async (instance, site) => [await timeNavigation(instance, site)],
};
