// The "ask the owner" stage: a grant that covers the action, or else a request and its answer.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { covers, type Permission } from "../../owner/grants.js";
import type { Answer, Scope } from "../../owner/requests.js";
import type { Exhibit } from "../../page/sight.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import { OpenQuestion } from "./open-question.js";
import { Refused } from "./refused.js";
import { Showing } from "./showing.js";

export interface Asker {
  task: Task;
  /** Aborting it withdraws the request. */
  deadline: Deadline;
  /** Absent where a page acts by itself, between calls. */
  call?: Call | undefined;
  tab?: Tab | undefined;
  exhibit?: Exhibit | undefined;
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
  /** What a yes covers only if the owner adds `--with-actions`. */
  actions?: readonly Permission[];
  /** The setting that would allow it without the owner. */
  rule: string;
}

export interface Approval {
  scope: Scope;
  /** The owner was asked just now, so time has passed and the page may have changed. */
  asked: boolean;
}

function wishOf(task: Task, { action, origin }: Question): string {
  return task.redactor.apply(`${action}${origin && !action.includes(origin) ? ` on ${origin}` : ""}`);
}

function refusal(id: string, wish: string, answer: Exclude<Answer, { verdict: "approved" }>): Failure {
  if (answer.verdict === "expired")
    return new Failure("denied", `the owner did not answer ${id} (${wish}) in time. It was not done. Ask them first.`);
  const note = answer.note ? ` Their note: ${quote(clip(answer.note, 500))}.` : "";
  return new Refused(
    `the ${answer.by ?? "owner"} refused ${id} (${wish}). It was not done.${note} Do not try it another way; ask them how to go on.`,
    answer.by ? undefined : answer.note,
  );
}

export class Consent {
  readonly #open = new Map<string, OpenQuestion>();

  constructor(readonly parts: Parts) {}

  /** Resolves if the owner allows it, and throws `denied` if not. */
  async obtain(asker: Asker, question: Question): Promise<Approval> {
    const call = asker.call ?? (asker.tab?.task === asker.task ? asker.tab.call : undefined);
    for (let asked = false; ; asked = true) {
      const granted = this.granted(asker.task, question);
      const allowed = granted ? { ...granted, by: "grant" } : await this.#ask(asker, question);
      if (asked || !granted) this.parts.pause.check(asker.task, call);
      if (!allowed) continue;
      call?.authorities.add(`${allowed.by} ${allowed.id} (${allowed.scope})`);
      return { scope: allowed.scope, asked: asked || !granted };
    }
  }

  open(id: string | undefined): OpenQuestion | undefined {
    return this.#open.get(id ?? "");
  }

  granted(task: Task, wanted: Permission & Pick<Question, "scopes">): { id: string; scope: Scope } | undefined {
    // The owner gave these to their own agents.
    const standing = task.guest ? [] : this.parts.grants.list().filter(({ project }) => project === task.project);
    for (const [scope, grants] of [
      ["task", task.grants],
      ["always", standing],
    ] as const) {
      const grant = wanted.scopes.includes(scope) && grants.find((one) => covers(one, wanted));
      if (grant) return { id: grant.id, scope };
    }
    return undefined;
  }

  /** `undefined` if the yes was another call's, and the question has to be looked at again. */
  async #ask(asker: Asker, question: Question): Promise<{ id: string; scope: Scope; by: string } | undefined> {
    const { task, deadline, call, tab } = asker;
    const wish = wishOf(task, question);
    if (this.parts.config.lastGood.unattended) {
      throw new Failure(
        "denied",
        `only the owner can let you ${wish}, and this home is unattended. It was not done. ${question.rule} would allow it.`,
      );
    }
    deadline.throwIfAborted();
    const open = [...this.#open.values()].find((one) => one.isSameAs(task, question)) ?? this.#put(asker, question);
    const { id } = open.request;
    const text = (): string =>
      `the owner's permission to ${wish}. Tell them: they answer with "tabwarden approve ${id}" or "tabwarden deny ${id}"`;
    const answer = await task.holds.during({ id, text, isUrgent: () => true, call, tab }, open.wait(deadline));
    if (answer.verdict !== "approved") throw refusal(id, wish, answer);
    if (open.spent || answer.by === "grant") return undefined;
    open.spent = true;
    return { id, scope: answer.scope, by: answer.by ?? "owner" };
  }

  #put({ task, tab, exhibit }: Asker, question: Question): OpenQuestion {
    const { config, ownerRequests } = this.parts;
    const { kind, origin, details = [], scopes } = question;
    const request = {
      id: this.parts.nextRequestId(),
      kind,
      scopes,
      agent: task.agent,
      project: task.project,
      origin: origin ?? null,
      tab: tab?.id ?? null,
      summary: `${quote(task.agent)} wants to ${wishOf(task, question)}`,
      details: details.map((line) => task.redactor.apply(line)),
    };
    const showing = tab && exhibit && new Showing(tab, exhibit, details);
    const open = new OpenQuestion(task, question, request, showing, async (until) => {
      const answer = await ownerRequests
        .ask(request, until, config.lastGood.request_ttl)
        .finally(() => this.#open.delete(request.id));
      if (answer.verdict === "approved" && answer.by !== "grant") this.#grant(task, request.id, question, answer);
      return answer;
    });
    this.#open.set(request.id, open);
    return open;
  }

  /** Keeps a yes that goes beyond its request, and takes down the other cards that it covers. */
  #grant(
    task: Task,
    id: string,
    question: Question,
    { scope, withActions }: Extract<Answer, { verdict: "approved" }>,
  ): void {
    const { kind, subject, alsoGrants = [], actions = [] } = question;
    if (scope === "once") return;
    const { grants, ownerRequests } = this.parts;
    const grantedAt = new Date().toISOString();
    const made = [{ kind, subject }, ...alsoGrants, ...(withActions ? actions : [])].map((one) => ({
      ...one,
      id,
      project: task.project,
      grantedAt,
    }));
    if (scope === "task") task.grants.push(...made);
    else grants.add(made);
    for (const { id: other } of ownerRequests.list()) {
      const open = this.#open.get(other);
      const granted = open && this.granted(open.task, open.question);
      if (granted) ownerRequests.answer(other, { verdict: "approved", scope: granted.scope, by: "grant" });
    }
  }
}
