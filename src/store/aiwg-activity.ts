// AIWG keeps one timeline for a project, a line an operation: `## [2026-04-12 14:33] query | summary`.
import { closeSync, constants, fstatSync, lstatSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../core/errors.js";
import { clip, tail } from "../core/text.js";
import type { AuditEntry } from "./audit-format.js";
import type { Project } from "./project.js";

const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;
const MAX_SUMMARY = 120;
let lastProblem = "";

function lineOf({ tool, outcome, origin, agent }: AuditEntry, operation: string): string {
  const time = new Date().toISOString().slice(0, 16).replace("T", " ");
  const summary = `tabwarden ${tail(tool)} ${outcome}${origin ? ` on ${origin}` : ""} by ${tail(agent)}`;
  return `## [${time}] ${operation} | ${clip(summary, MAX_SUMMARY - 1)}\n`;
}

/** Does nothing in a project without `.aiwg/`. A link could lead to any file of the owner's, so none is followed. */
export function noteActivity({ root, noFiles }: Project, entry: AuditEntry, operation: "query" | "update"): void {
  if (noFiles || process.env.AIWG_SKIP_ACTIVITY_LOG === "1") return;
  const folder = join(root, ".aiwg");
  let descriptor: number | undefined;
  try {
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
    const path = join(folder, "activity.log");
    if (lstatSync(path, { throwIfNoEntry: false })?.isFile() === false) return;
    descriptor = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o644);
    if (fstatSync(descriptor).nlink === 1) writeSync(descriptor, lineOf(entry, operation));
  } catch (error) {
    if (messageOf(error) !== lastProblem) console.error(`no line was added to AIWG's log: ${messageOf(error)}`);
    lastProblem = messageOf(error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
