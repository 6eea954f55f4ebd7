// The "ask the owner" stage: a grant that covers the action, or else a request and its answer.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { covers, type Permission } from "../../owner/grants.js";
import type { Scope } from "../../owner/requests.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";

export interface Asker {
  task: Task;
  /** Aborting it withdraws the request. */
  deadline: Deadline;
  /** Absent where a page acts by itself, between calls. */
  call?: Call | undefined;
  tab?: Tab | undefined;
}

export interface Question extends Permission {
  origin: string | undefined;
  /** What the agent wants, escaped, and fit to follow "wants to": `pay: click button "Pay now"`. */
  action: string;
  details?: readonly string[];
  /** The first is what a plain yes means. */
  scopes: readonly Scope[];
  /** What else a yes for the task or for always covers. */
  alsoGrants?: readonly Permission[];
  /** The setting that would allow it without the owner. */
  rule: string;
}

export interface Approval {
  scope: Scope;
  /** The owner was asked just now, so time has passed and the page may have changed. */
  asked: boolean;
}

export class Consent {
  constructor(readonly parts: Parts) {}

  /** Resolves if the owner allows it, and throws `denied` if not. */
  async obtain(asker: Asker, question: Question): Promise<Approval> {
    const granted = this.granted(asker.task, question);
    const { id, scope } = granted ?? (await this.#ask(asker, question));
    (asker.call ?? asker.tab?.call)?.authorities.add(`${granted ? "grant" : "owner"} ${id} (${scope})`);
    return { scope, asked: !granted };
  }

  granted(task: Task, wanted: Permission & Pick<Question, "scopes">): { id: string; scope: Scope } | undefined {
    const standing = this.parts.grants.list().filter(({ project }) => project === task.project);
    for (const [scope, grants] of [
      ["task", task.grants],
      ["always", standing],
    ] as const) {
      const grant = wanted.scopes.includes(scope) && grants.find((one) => covers(one, wanted));
      if (grant) return { id: grant.id, scope };
    }
    return undefined;
  }

  async #ask({ task, deadline, call, tab }: Asker, question: Question): Promise<{ id: string; scope: Scope }> {
    const { config, ownerRequests, grants } = this.parts;
    const { kind, subject, origin, action, details = [], scopes, alsoGrants = [], rule } = question;
    const wish = task.redactor.apply(`${action}${origin && !action.includes(origin) ? ` on ${origin}` : ""}`);
    if (config.lastGood.unattended) {
      throw new Failure(
        "denied",
        `only the owner can let you ${wish}, and this home is unattended. It was not done. ${rule} would allow it.`,
      );
    }
    const id = this.parts.nextRequestId();
    const request = {
      id,
      kind,
      scopes,
      agent: task.agent,
      project: task.project,
      origin: origin ?? null,
      tab: tab?.id ?? null,
      summary: `${quote(task.agent)} wants to ${wish}`,
      details: details.map((line) => task.redactor.apply(line)),
    };
    const text = (): string =>
      `the owner's permission to ${wish}. Tell them: they answer with "tabwarden approve ${id}" or "tabwarden deny ${id}"`;
    const answer = await task.holds.during(
      { id, text, isUrgent: () => true, call, tab },
      ownerRequests.ask(request, deadline, config.lastGood.request_ttl),
    );
    if (answer.verdict === "expired")
      throw new Failure("denied", `the owner did not answer ${id} (${wish}) in time. It was not done. Ask them first.`);
    if (answer.verdict === "denied") {
      const note = answer.note ? ` Their note: ${quote(clip(answer.note, 500))}.` : "";
      throw new Failure(
        "denied",
        `the owner refused ${id} (${wish}). It was not done.${note} Do not try it another way; ask them how to go on.`,
      );
    }
    const grantedAt = new Date().toISOString();
    const made = [{ kind, subject }, ...alsoGrants].map((one) => ({ ...one, id, project: task.project, grantedAt }));
    if (answer.scope === "task") task.grants.push(...made);
    if (answer.scope === "always") grants.add(made);
    return { id, scope: answer.scope };
  }
}
