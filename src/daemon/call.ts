import { clip } from "../core/text.js";
import { toolNamed } from "../tools/catalog.js";
import type { EffectClass, Intent, Need, Tool } from "../tools/define.js";
import { parseInput } from "../tools/parse.js";
import type { Tab } from "./tab.js";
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
}

export interface Call extends Envelope {
  readonly tool: Tool;
  readonly input: Parameters<Tool["run"]>[0];
  readonly effect: EffectClass;
  readonly intent: Intent & { need: Need };
}

export function textField(raw: unknown, key: string, length: number): string | undefined {
  const value: unknown = Object(raw)[key];
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  return text ? clip(text, length) : undefined;
}

export function parseCall(envelope: Envelope, raw: unknown): Call {
  const tool = toolNamed(envelope.name);
  const input = parseInput(tool, raw);
  const effect = typeof tool.effect === "function" ? tool.effect(input) : tool.effect;
  const intent = { need: "page" as const, ...tool.intent?.(input) };
  return Object.assign(envelope, { tool, input, effect, intent, url: intent.url });
}

/** Equal for two calls that ask the same. Opening a tab is never the same twice. */
export function joinKey({ tool, input, intent, caller }: Call): string | undefined {
  return intent.need === "new tab" ? undefined : JSON.stringify([tool.name, caller.profile, input]);
}
