import type { Instance } from "../instance.js";
import { catalogPage, ELEMENTS_A_ROW, ledgerPage } from "../site/pages.js";
import type { Site } from "../site/site.js";
import { expectEqual, expectShown } from "./checks.js";
import { type Row, type Sample, stopwatch } from "./row.js";

export const ELEMENTS = 20_000;
const SIZE = `${ELEMENTS.toLocaleString("en")} elements`;

/** Times the first reply, and all of them. The page stays open. */
export async function timeSnapshot({ driver, mcp }: Instance, site: Site, elements: number): Promise<[Sample, Sample]> {
  const visit = site.visit((code) => ledgerPage(code, elements));
  // The elements come only after the navigation has answered, so no tool has read them before the clock starts.
  await driver.navigate(visit.url);
  expectEqual("the page's report", await visit.ask(), { elements });

  const spent = stopwatch(mcp);
  const first = await driver.snapshot();
  const untilFirst = spent();
  const replies: string[] = [];
  for (let reply: string | undefined = first; reply !== undefined; reply = await driver.more?.(reply)) {
    replies.push(reply);
  }
  const untilLast = spent();

  expectShown(first, `${visit.code}-0-`);
  const entries = new Set(replies.join("\n").match(new RegExp(`${visit.code}-\\d+-`, "g")));
  expectEqual("table rows in the replies", entries.size, elements / ELEMENTS_A_ROW);
  return [untilFirst, untilLast];
}

export const snapshot: Row = {
  id: "snapshot",
  measures: [{ label: `Snapshot of ${SIZE}, first reply`, target: 0.25 }, { label: `Snapshot of ${SIZE}, all of it` }],
  warmUps: 0,
  runs: 3,
  async trial(instance, site) {
    const samples = await timeSnapshot(instance, site, ELEMENTS);
    // Taking the large page down must not run into the next tool's time.
    await instance.driver.navigate(site.visit(catalogPage).url);
    return samples;
  },
};
