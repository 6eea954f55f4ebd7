import { fieldsOf, SUBMITTED } from "../../../tests/libraries/application.js";
import { applicationPage } from "../site/application.js";
import { expectEqual, expectShown } from "./checks.js";
import { type Row, stopwatch } from "./row.js";

function formRow(id: string, label: string, scripted: boolean): Row {
  return {
    id,
    measures: [{ label }],
    warmUps: 1,
    runs: 5,
    async trial({ driver, mcp }, site) {
      const visit = site.visit(applicationPage);
      const spent = stopwatch(mcp);
      expectShown(await driver.navigate(visit.url), "Cover letter");
      const reply = await driver.apply(scripted);
      const shown = reply.includes(visit.receipt) ? reply : await driver.look("h1");
      const sample = spent();
      expectEqual("what the server received", visit.applications.map(fieldsOf), [SUBMITTED]);
      expectShown(shown, visit.receipt);
      return [sample];
    },
  };
}

export const widgets: Row = formRow("widgets", "Open, fill and send a form of 11 fields and widgets", false);

/** The peers are given every selector beforehand, also those of lists that no reply has shown. */
export const widgetsScripted: Row = formRow("widgets-scripted", "The same, the peers running a prepared script", true);
