// Long jobs that one agent puts down and another takes up.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../core/errors.js";
import { clip, count, quote } from "../core/text.js";
import { isPrivateUrl, sanitizeUrl } from "../policy/sanitize.js";
import type { Home } from "../store/home.js";
import { VersionedFile } from "../store/versioned.js";
import { digest } from "./journal.js";
import { NamedFiles } from "./named-files.js";

const schema = z.object({
  savedAt: z.string(),
  agent: z.string(),
  goal: z.string(),
  done: z.array(z.string()),
  next: z.array(z.string()),
  /** The current one is last. */
  tabs: z.array(z.object({ url: z.string(), profile: z.string() })),
  /** As result lines. */
  checkpoints: z.array(z.string()),
});

export type SavedRun = z.output<typeof schema>;

/** What says where in a list the job has got to. Any other part of a query may be private. */
const PLACE = /^(?:p|page|offset|start|limit|per_?page|id|sort|order|view|tab|lang|status|category)=[\w-]{1,20}$/i;

export function resumableUrl(url: string): string {
  const plain = sanitizeUrl(url);
  if (!URL.canParse(url) || isPrivateUrl(plain)) return plain;
  const { search, hash } = new URL(url);
  const place = search
    .slice(1)
    .split("&")
    .filter((pair) => PLACE.test(pair) && !isPrivateUrl(`${plain}?${pair}`));
  const route = /^#!?\/[\w/-]*$/.test(hash) && !isPrivateUrl(plain + hash) ? hash : "";
  return plain + (place.length > 0 ? `?${place.join("&")}` : "") + route;
}

function runLine(name: string, { savedAt, agent, goal, next, tabs }: SavedRun): string {
  const first = next[0] === undefined ? "" : `; next ${quote(clip(next[0], 100))}`;
  return `${name}: ${quote(clip(goal, 100))}${first}; ${count(tabs.length, "tab")}; saved ${savedAt} by ${quote(agent)}`;
}

export function runLines({ goal, done, next, checkpoints }: SavedRun): string[] {
  return [
    `goal: ${goal ? quote(goal) : "none was given"}`,
    ...done.map((item) => `done: ${quote(item)}`),
    ...next.map((item) => `next: ${quote(item)}`),
    ...checkpoints,
  ];
}

/** One project's. */
export class SavedRuns {
  readonly files: NamedFiles;

  constructor(home: Home, project: string) {
    this.files = new NamedFiles(join(home.folder("runs"), "saved", digest(project)), ".json", "saved run");
  }

  find(name: string): SavedRun | undefined {
    return existsSync(this.files.path(name)) ? this.read(name) : undefined;
  }

  read(name: string): SavedRun {
    return schema.parse(new VersionedFile(this.files.existing(name), 1, schema).read());
  }

  /** One that is damaged is told of, and hides no other. */
  list(): { name: string; run?: SavedRun; line: string }[] {
    return this.files.names().map((name) => {
      try {
        const run = this.read(name);
        return { name, run, line: runLine(name, run) };
      } catch (error) {
        return { name, line: `${name}: ${messageOf(error)}` };
      }
    });
  }

  write(name: string, run: SavedRun): void {
    new VersionedFile(this.files.pathToWrite(name), 1, schema).write(run);
  }

  remove(name: string): void {
    rmSync(this.files.existing(name));
  }
}
