import { STATUS } from "../site/pages.js";
import type { Visit } from "../site/visit.js";
import { expectEqual } from "./checks.js";
import { openForm, untilShown } from "./form.js";
import { ONE_ACTION, type Row, stopwatch } from "./row.js";

interface Click {
  id: string;
  label: string;
  button: string;
  shows(visit: Visit): string;
  saves: number;
}

function clickRow({ id, label, button, shows, saves }: Click): Row {
  return {
    id,
    measures: [{ label, ...ONE_ACTION }],
    warmUps: 1,
    runs: 9,
    async trial({ driver, mcp }, site) {
      const { visit, ref } = await openForm(driver, site, `button "${button}"`);
      const wanted = shows(visit);
      const spent = stopwatch(mcp);
      await untilShown(driver, await driver.click(ref, STATUS), STATUS, wanted);
      const sample = spent();
      expectEqual("the page's report", await visit.ask(), { clicks: [button.toLowerCase()], note: "" });
      expectEqual("saves on the server", visit.saves, saves);
      return [sample];
    },
  };
}

export const click: Row = clickRow({
  id: "click",
  label: "Click and see the change",
  button: "Reveal",
  shows: (visit) => visit.code,
  saves: 0,
});

export const save: Row = clickRow({
  id: "save",
  label: "Click and see the server's answer",
  button: "Save",
  shows: (visit) => visit.receipt,
  saves: 1,
});
