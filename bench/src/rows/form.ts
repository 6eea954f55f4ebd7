import { formPage } from "../site/pages.js";
import type { Site } from "../site/site.js";
import type { Visit } from "../site/visit.js";
import type { Driver } from "../tools/tool.js";
import { expectEqual } from "./checks.js";

/** Loads a new form, and finds the ref of a control such as `button "Save"` in the tool's own snapshot. */
export async function openForm(driver: Driver, site: Site, control: string): Promise<{ visit: Visit; ref: string }> {
  const visit = site.visit(formPage);
  const snapshot = await driver.navigate(visit.url);
  const ref = new RegExp(`${control}.*\\bref=(\\w+)`).exec(snapshot)?.[1];
  if (!ref) throw new Error(`no ref for ${control} in:\n${snapshot.slice(0, 1000)}`);
  expectEqual("the new form", await visit.ask(), { clicks: [], note: "" });
  return { visit, ref };
}
