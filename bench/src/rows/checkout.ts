import { checkoutPage, STAGES } from "../site/checkout.js";
import { expectEqual, expectShown } from "./checks.js";
import { jobPlan, type Measure, type Row, stopwatch, WHOLE_JOB } from "./row.js";

const SUBMITTED = STAGES.map(({ fields }) => fields.map(({ name, value }) => [name, value]));

function checkoutRow(id: string, measure: Measure, scripted: boolean): Row {
  return {
    ...jobPlan(id, measure, scripted),
    async trial({ driver, mcp }, site) {
      const visit = site.visit((_code, { forms, receipt }) => checkoutPage(forms.length, receipt));
      const spent = stopwatch(mcp);
      const reply = await driver.checkOut(visit.url, scripted);
      const sample = spent();
      const received = visit.forms.map((body) => [...new URLSearchParams(body)]);
      expectShown(reply, visit.receipt);
      expectEqual("what the server received", received, SUBMITTED);
      return [sample];
    },
  };
}

export const checkout: Row = checkoutRow("checkout", { label: "A checkout of five pages", ...WHOLE_JOB }, false);

export const checkoutScripted: Row = checkoutRow("checkout-scripted", { label: "The checkout, by a script" }, true);
