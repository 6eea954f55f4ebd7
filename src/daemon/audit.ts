// The audit stage: what is written down of a call, and of an owner's command.
import { Failure } from "../core/errors.js";
import { sanitizeText } from "../policy/sanitize.js";
import { originOf } from "../policy/urls.js";
import { noteActivity } from "../store/aiwg-activity.js";
import type { AuditEntry } from "../store/audit.js";
import type { Call, Envelope } from "./call.js";
import type { Parts } from "./parts.js";

type Audited = Envelope & Partial<Pick<Call, "effect" | "begun">>;

const REFUSALS = new Set(["policy", "denied", "paused", "tab_leased", "not_borrowed", "repeated", "queue_full"]);
/** The inputs of a command that may be written down. Any other could be a secret's value. */
const NAMING_INPUTS = ["id", "tab", "task", "name", "scope", "domains", "limit"];

function authorityOf({ policies }: Parts, call: Audited, outcome: string): string {
  const { authorities, task, tab, url, effect } = call;
  if (authorities.size > 0) return [...authorities].join(", ");
  if (REFUSALS.has(outcome) || effect === undefined) return "none: refused";
  if (!tab) return "own task";
  const { verdict, rule } = policies.recent(task.project, tab.profile).judge(url ?? tab.url);
  return verdict === "allow" ? rule : `lease on ${tab.id} (${rule})`;
}

function entryOf(parts: Parts, call: Audited, outcome: string): AuditEntry {
  const { task, name, tab, url, element } = call;
  const origin = originOf(url ?? tab?.url ?? "");
  return {
    agent: task.agent,
    task: task.id,
    tool: name,
    tab: tab?.id,
    origin: origin && task.redactor.apply(origin),
    element: element && sanitizeText(task.redactor.apply(element)),
    authority: authorityOf(parts, call, outcome),
    outcome,
  };
}

export function auditCall(parts: Parts, call: Audited, outcome: string): void {
  const entry = entryOf(parts, call, outcome);
  parts.audit.append(entry);
  noteActivity(call.task.files.project, entry, call.effect === "write" && call.begun ? "update" : "query");
}

/** The line before a consequential action. With `flush`, it throws unless that line has reached the disk. */
export function auditAhead(
  parts: Parts,
  call: Envelope,
  deed: Pick<AuditEntry, "kind" | "origin">,
  options: { flush: boolean },
): void {
  parts.audit.append({ ...entryOf(parts, call, "begun"), ...deed }, options);
}

/** `anyone` where the owner's proof was wrong, or none is needed. */
export type Commander = "owner" | "dashboard" | "anyone";

export function auditCommand(
  { audit, ownerKey }: Parts,
  { name, input }: { name: string; input: unknown },
  by: Commander,
  outcome: string,
): void {
  const element = NAMING_INPUTS.flatMap((key) => Object(input)[key] ?? []).join(" ") || undefined;
  const authority = {
    owner: ownerKey.isSet ? "owner's key" : "owner's confirmation",
    dashboard: "owner's dashboard",
    anyone: outcome === "denied" ? "none: refused" : "needs no proof",
  }[by];
  audit.append({ agent: by === "anyone" ? by : "owner", task: "-", tool: name, element, authority, outcome });
}

/** Does something that only the dashboard offers, and writes down how it went. */
export async function audited<T>(parts: Parts, name: string, input: object, work: () => T | Promise<T>): Promise<T> {
  try {
    const result = await work();
    auditCommand(parts, { name, input }, "dashboard", "ok");
    return result;
  } catch (error) {
    auditCommand(parts, { name, input }, "dashboard", error instanceof Failure ? error.code : "error");
    throw error;
  }
}
