import * as z from "zod";
import type { Home } from "./home.js";
import { VersionedFile } from "./versioned.js";

const schema = z.object({
  /** The daemon was stopped on purpose. */
  stopped: z.boolean(),
  tabs: z.array(z.object({ id: z.string(), agent: z.string(), project: z.string(), url: z.string() })),
});

export type OpenTabs = z.infer<typeof schema>;

/** Which agent has which tab open, so that the next daemon can say what was lost. */
export function openTabsFile(home: Home): VersionedFile<OpenTabs> {
  return new VersionedFile(home.file("tabs.json"), 1, schema);
}
