import { MANUAL_BYTES, manualPage, PHRASE } from "../site/manual.js";
import { catalogPage } from "../site/pages.js";
import { expectEqual, expectShown } from "./checks.js";
import { jobPlan, type Measure, type Row, stopwatch, WHOLE_JOB } from "./row.js";

function manualRow(id: string, measure: Measure, scripted: boolean): Row {
  return {
    ...jobPlan(id, measure, scripted),
    async trial({ driver, mcp }, site) {
      const visit = site.visit(manualPage);
      const spent = stopwatch(mcp);
      const reply = await driver.find(visit.url, PHRASE, scripted);
      const sample = spent();
      expectShown(reply, visit.code);
      expectEqual("loads on the server", visit.loads, 1);
      // Taking the large page down must not run into the next trial's time.
      await driver.navigate(site.visit(catalogPage).url);
      return [sample];
    },
  };
}

const label = `Find one fact in a ${MANUAL_BYTES / 1000} KB manual`;

export const manual: Row = manualRow("manual", { label, ...WHOLE_JOB }, false);

export const manualScripted: Row = manualRow("manual-scripted", { label: "The fact, by a script or a fetch" }, true);
