import { randomCode } from "../site/visit.js";
import { expectEqual, expectShown } from "./checks.js";
import { openForm } from "./form.js";
import { ONE_ACTION, type Row, stopwatch } from "./row.js";

export const fill: Row = {
  id: "fill",
  measures: [{ label: "Fill a field", ...ONE_ACTION }],
  warmUps: 1,
  runs: 9,
  async trial({ driver, mcp }, site) {
    const { visit, ref } = await openForm(driver, site, 'textbox "Note"');
    const value = `Leave it at door ${randomCode()}`;
    const spent = stopwatch(mcp);
    const reply = await driver.fill(ref, value);
    const sample = spent();
    expectShown(reply, value);
    const { note } = (await visit.ask()) as { note: string };
    expectEqual("the field's value, as told to the server", note, value);
    return [sample];
  },
};
