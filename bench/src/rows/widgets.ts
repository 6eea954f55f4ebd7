import { fieldsOf, SUBMITTED } from "../../../tests/libraries/application.js";
import { applicationPage } from "../site/application.js";
import { expectEqual } from "./checks.js";
import { untilShown } from "./form.js";
import { jobPlan, type Measure, type Row, stopwatch, WHOLE_JOB } from "./row.js";

function formRow(id: string, measure: Measure, scripted: boolean): Row {
  return {
    ...jobPlan(id, measure, scripted),
    async trial({ driver, mcp }, site) {
      const visit = site.visit(applicationPage);
      const spent = stopwatch(mcp);
      await untilShown(driver, await driver.apply(visit.url, scripted), "h1", visit.receipt);
      const sample = spent();
      expectEqual("what the server received", visit.forms.map(fieldsOf), [SUBMITTED]);
      return [sample];
    },
  };
}

export const widgets: Row = formRow("widgets", { label: "A form of 11 fields and widgets", ...WHOLE_JOB }, false);

/** The peers are given every selector beforehand, also those of lists that no reply has shown. */
export const widgetsScripted: Row = formRow("widgets-scripted", { label: "The form, by a script" }, true);
