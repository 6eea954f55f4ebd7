// The owner's tabs that agents have borrowed: where each belongs, and how each loan ended.
import * as z from "zod";
import type { Home } from "./home.js";
import { VersionedFile } from "./versioned.js";

const group = z.object({ id: z.int(), title: z.string(), color: z.string(), collapsed: z.boolean() });
const place = z.object({
  window: z.int(),
  index: z.int(),
  pinned: z.boolean(),
  group: group.optional(),
  /** It was its window's only tab, so the window closed when it left. */
  alone: z.boolean(),
});

const holder = { tab: z.string(), agent: z.string(), task: z.string(), url: z.string() };

const loan = z.object({
  ...holder,
  project: z.string(),
  /** The browser's number for the tab means something only in the run of the browser that gave it. */
  browserRun: z.string(),
  browserTab: z.int(),
  /** Tells that run after the extension was reloaded, and has forgotten it. */
  target: z.string().optional(),
  place,
  /** `reserved`: nothing has been done to it. `moving`: it may be in either window. */
  stage: z.enum(["reserved", "in place", "moving", "moved"]),
  agentWindow: z.int().optional(),
  /** Why its last return failed. */
  problem: z.string().optional(),
});

export const loanEnding = z.object({
  ...holder,
  at: z.string(),
  state: z.enum(["returned", "left", "gone", "unresolved"]),
  /** What became of the tab. */
  fate: z.string(),
  /** What happened on its site. */
  site: z.string(),
});

const schema = z.object({ loans: z.array(loan) });

export type TabPlace = z.infer<typeof place>;
export type LoanRecord = z.infer<typeof loan>;
export type LoanEnding = z.infer<typeof loanEnding>;

export function loansFile(home: Home): VersionedFile<z.infer<typeof schema>> {
  return new VersionedFile(home.file("borrowed.json"), 1, schema);
}
