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
  /** The rest of its entry in the inventory. */
  entry: z.record(z.string(), z.unknown()).optional(),
});

const request = z.object({
  id: z.string(),
  agent: z.string(),
  project: z.string(),
  profile: z.string(),
  priority: z.number(),
  after: z.string().optional(),
  since: z.number(),
  url: z.string().optional(),
  /** Its address had private parts, and was not kept. */
  urlWithheld: z.boolean(),
});

const schema = z.object({ tabs: z.array(tab), queue: z.array(request).default([]) });

export type OpenTab = z.infer<typeof tab>;
export type SavedRequest = z.infer<typeof request>;
export type OpenTabs = z.infer<typeof schema>;

/** Which agent has which tab and who waits for one, so that the next daemon can say what was lost and resume the queue. */
export function openTabsFile(home: Home): VersionedFile<OpenTabs> {
  return new VersionedFile(home.file("tabs.json"), 1, schema, { expendable: true });
}
