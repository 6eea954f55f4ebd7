import { catalogPage, LEDGER_ELEMENTS, LEDGER_ROWS, ledgerPage } from "../site/pages.js";
import { expectEqual, expectShown } from "./checks.js";
import { type Row, stopwatch } from "./row.js";

const SIZE = `${LEDGER_ELEMENTS.toLocaleString("en")} elements`;

export const snapshot: Row = {
  id: "snapshot",
  measures: [{ label: `Snapshot of ${SIZE}, first reply`, target: 0.5 }, { label: `Snapshot of ${SIZE}, all of it` }],
  warmUps: 1,
  runs: 5,
  async trial({ driver, mcp }, site) {
    const visit = site.visit(ledgerPage);
    // The elements come only after the navigation has answered, so no tool has read them before the clock starts.
    await driver.navigate(visit.url);
    expectEqual("the page's report", await visit.ask(), { elements: LEDGER_ELEMENTS });

    const spent = stopwatch(mcp);
    const first = await driver.snapshot();
    const samples = [spent()];
    const replies: string[] = [];
    for (let reply: string | undefined = first; reply !== undefined; reply = await driver.more?.(reply)) {
      replies.push(reply);
    }
    samples.push(spent());

    expectShown(first, `${visit.code}-0-`);
    const entries = new Set(replies.join("\n").match(new RegExp(`${visit.code}-\\d+-`, "g")));
    expectEqual("table rows in the replies", entries.size, LEDGER_ROWS);
    // Taking the large page down must not run into the next tool's time.
    await driver.navigate(site.visit(catalogPage).url);
    return samples;
  },
};
