import type { Deadline } from "../core/deadline.js";
import { clip } from "../core/text.js";
import { parseRef } from "../page/locate.js";
import type { SavedRequest } from "../store/open-tabs.js";
import { toolNamed } from "../tools/catalog.js";
import type { EffectClass, Intent, Need, Tool } from "../tools/define.js";
import { parseInput } from "../tools/parse.js";
import type { CallResult } from "../wire/messages.js";
import type { Hold } from "./holds.js";
import type { Parts } from "./parts.js";
import type { Job } from "./requests.js";
import type { Tab } from "./tabs/tab.js";
import type { Caller, Task } from "./tasks.js";

/** What is known of a call from the start, even of one that does not parse. */
export interface Envelope {
  readonly caller: Caller;
  readonly task: Task;
  readonly subagent: string | undefined;
  readonly name: string;
  readonly element: string | undefined;
  tab?: Tab | undefined;
  /** The address that it was to open. */
  url?: string | undefined;
  /** What happened in its tab since that tab's last result. */
  since: readonly string[];
  /** Takes the messages that its result is to carry. */
  readonly mail: () => string[];
  /** `mailed`: its result has had its messages. `deferred`: it has answered, so a later result may lie unread for long. */
  mailed?: boolean;
  deferred?: boolean;
  /** What allowed it, where something had to: a rule, a grant or an approval. */
  readonly authorities: Set<string>;
}

export interface Call extends Envelope {
  /** The call that the agent made: this one, or the one that this is a step of. */
  readonly root: Call;
  readonly tool: Tool;
  readonly input: Parameters<Tool["run"]>[0];
  readonly effect: EffectClass;
  readonly intent: Intent & { need: Need };
  /** Its tool has started, so it may have taken effect. */
  begun?: boolean;
  /** Resolves once the tab that it handed to the owner is back, or is left with them. */
  handedBack?: Promise<unknown>;
  /** How it stands, for a command that prints JSON. Already redacted. */
  data?: () => unknown;
  /** The request for a tab, from before a restart, that it takes up. */
  resumes?: SavedRequest;
}

function textField(raw: unknown, key: string, length: number): string | undefined {
  const value: unknown = Object(raw)[key];
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  return text ? clip(text, length) : undefined;
}

export function envelopeOf(caller: Caller, { tasks, mail }: Parts, name: string, raw: unknown): Envelope {
  const subagent = textField(raw, "agent", 64);
  const element = textField(raw, "element", 200);
  const task = tasks.of(caller, subagent);
  task.redactor.hear(raw);
  const envelope: Envelope = {
    caller,
    task,
    subagent,
    name: clip(name, 60),
    element,
    since: [],
    mail() {
      envelope.mailed = true;
      return envelope.deferred ? [] : mail.take(task);
    },
    authorities: new Set(),
  };
  return envelope;
}

function callOf(envelope: Envelope, tool: Tool, raw: unknown, root?: Call): Call {
  const input = parseInput(tool, raw);
  const effect = typeof tool.effect === "function" ? tool.effect(input) : tool.effect;
  const intent = { need: "page" as const, ...tool.intent?.(input) };
  return Object.assign(envelope, { tool, input, effect, intent, url: intent.url, root: root ?? (envelope as Call) });
}

export function parseCall(envelope: Envelope, raw: unknown): Call {
  return callOf(envelope, toolNamed(envelope.name), raw);
}

export function parseStep({ caller, task, subagent, root }: Call, tool: Tool, raw: unknown): Call {
  const envelope = { caller, task, subagent, name: tool.name, element: undefined };
  return callOf({ ...envelope, since: [], mail: () => [], authorities: new Set() }, tool, raw, root);
}

export function resumedCall(envelope: Envelope, saved: SavedRequest): Call {
  const { url, profile, priority, after } = saved;
  if (saved.urlWithheld)
    envelope.task.tell(
      `note: the address of ${saved.id} had private parts and was not kept; open it with browser_navigate`,
    );
  const call = callOf(envelope, toolNamed("browser_tabs"), { action: "new", url, profile, priority, after });
  return Object.assign(call, { resumes: saved });
}

/** Its tab, or a name for the current tab that it has yet to get. */
export function placeOf({ tab, caller }: Call): string {
  return tab?.id ?? `first in ${caller.profile}`;
}

export function refsOf({ targets = [] }: Intent): number[] {
  return targets.flatMap((target) => parseRef(target ?? "") ?? []);
}

/** Equal for two calls that ask the same of one tab, however they name it. */
export function joinKey({ tool, input, intent }: Call, meant: string | undefined): string {
  // A run learns its tab only from its first step.
  const tab = intent.keepsTab || intent.need === "steps" ? input.tab : meant;
  return JSON.stringify([tool.name, tab, { ...input, tab: undefined, agent: undefined }]);
}

export function jobOf(call: Call, deadline: Deadline, result: Promise<CallResult>): Job {
  const isLoading = (): boolean => call.tab?.page?.navigation.destination !== undefined;
  const holds = (): Hold[] => call.task.holds.on(call);
  return {
    call,
    deadline,
    result,
    // Opening a tab is never the same twice.
    key: () => (call.intent.need === "new tab" ? undefined : joinKey(call, call.tab?.id)),
    holds,
    navigatesIn: () =>
      call.intent.need === "departure" ||
      (call.tab && (call.effect === "navigate" || isLoading() || holds().length > 0))
        ? placeOf(call)
        : undefined,
    isSuperseded: () => Boolean(call.begun && isLoading() && call.tab?.waitingDepartures),
  };
}
