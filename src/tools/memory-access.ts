import type { Facts } from "../flows/facts.js";
import type { Journal } from "../flows/journal.js";
import type { Playbooks } from "../flows/playbooks.js";
import type { SavedRun, SavedRuns } from "../flows/saved-runs.js";

/** What steps are checked against before the first is taken. */
export interface Knowledge {
  facts: Facts;
  secretNames(): string[];
  /** Throws if policy forbids the address outright. */
  admit(url: string): void;
}

export interface Progress {
  goal?: string | undefined;
  done?: string[] | undefined;
  next?: string[] | undefined;
}

/** What the home remembers, as the calling task may use it. */
export interface MemoryAccess extends Knowledge {
  playbooks: Playbooks;
  runs: SavedRuns;
  /** Throws unless the task is that of the command which runs the journal's file. */
  journal(id: string): Journal;
  redact(text: string): string;
  /** Stores the task, with its tabs and checkpoints. It adds to what was saved under that name before. */
  saveTask(name: string, progress: Progress): SavedRun;
  /** The task's tabs, by the addresses that would be saved for them. */
  openUrls(): string[];
  /** How many tabs the task could have now, without waiting. */
  room(): number;
}
