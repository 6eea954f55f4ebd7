import { formPage } from "../site/pages.js";
import type { Site } from "../site/site.js";
import type { Visit } from "../site/visit.js";
import { type Driver, refIn } from "../tools/tool.js";
import { expectEqual, expectShown } from "./checks.js";

const MAX_LOOKS = 1000;

/** Finds a control such as `button "Save"` in the tool's own snapshot. */
export function refOf(driver: Driver, snapshot: string, control: string): string {
  return (driver.refOf ?? refIn)(snapshot, control);
}

/** Loads a new form, and finds a control's ref. */
export async function openForm(driver: Driver, site: Site, control: string): Promise<{ visit: Visit; ref: string }> {
  const visit = site.visit(formPage);
  const ref = refOf(driver, await driver.navigate(visit.url), control);
  expectEqual("the new form", await visit.ask(), { clicks: [], note: "" });
  return { visit, ref };
}

/** Looks again for as long as a reply has come before the change. */
export async function untilShown(driver: Driver, first: string, shownIn: string, wanted: string): Promise<void> {
  let reply = first;
  const end = performance.now() + 10_000;
  for (let looks = 0; !reply.includes(wanted) && looks < MAX_LOOKS && performance.now() < end; looks++)
    reply = await driver.look(shownIn);
  expectShown(reply, wanted);
}
