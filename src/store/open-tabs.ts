import * as z from "zod";
import type { Home } from "./home.js";
import { VersionedFile } from "./versioned.js";

const tab = z.object({
  id: z.string(),
  agent: z.string(),
  project: z.string(),
  profile: z.string(),
  url: z.string(),
  /** Its daemon was stopped on purpose. */
  stopped: z.boolean(),
});
const schema = z.object({ tabs: z.array(tab) });

export type OpenTab = z.infer<typeof tab>;
export type OpenTabs = z.infer<typeof schema>;

/** Which agent has which tab open, so that the next daemon can say what was lost. */
export function openTabsFile(home: Home): VersionedFile<OpenTabs> {
  return new VersionedFile(home.file("tabs.json"), 1, schema, { expendable: true });
}
