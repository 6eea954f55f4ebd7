import { STATUS } from "../site/pages.js";
import type { Visit } from "../site/visit.js";
import { expectEqual, expectShown } from "./checks.js";
import { openForm } from "./form.js";
import { type Row, stopwatch } from "./row.js";

const MAX_LOOKS = 100;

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
    measures: [{ label, target: 0.5 }],
    warmUps: 3,
    runs: 15,
    async trial({ driver, mcp }, site) {
      const { visit, ref } = await openForm(driver, site, `button "${button}"`);
      const wanted = shows(visit);
      const spent = stopwatch(mcp);
      let reply = await driver.click(ref, STATUS);
      for (let looks = 0; !reply.includes(wanted) && looks < MAX_LOOKS; looks++) reply = await driver.look(STATUS);
      const sample = spent();
      expectShown(reply, wanted);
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
