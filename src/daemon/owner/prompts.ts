// The owner's questions as prompts in an agent's own MCP client, where the owner has chosen to trust those.
import { cardLines } from "../../owner/cards.js";
import type { Scope } from "../../owner/requests.js";
import type { CallResult, Prompt } from "../../wire/messages.js";
import type { Parts } from "../parts.js";
import type { Caller } from "../tasks.js";

/** One connection's prompts. It can answer only those that it was given. */
export class Prompts {
  readonly #given = new Map<string, Scope>();

  constructor(readonly parts: Parts) {}

  /** The prompt for a pending call's question, the first time that it is asked for. */
  offer(caller: Caller, { request: id }: CallResult): Prompt | undefined {
    const open = this.parts.config.lastGood.elicitation && this.parts.consent.open(id);
    if (!open || open.prompted || !open.task.callers.has(caller)) return undefined;
    const { request } = open;
    const scope = (["once", "task"] as const).find((one) => request.scopes.includes(one));
    if (!scope) return undefined;
    open.prompted = true;
    this.#given.set(request.id, scope);
    const forget = (): boolean => this.#given.delete(request.id);
    open.answer.then(forget, forget);
    const covers = scope === "once" ? "this once" : "for this task";
    return { id: request.id, message: [...cardLines(request), `Accept to allow it ${covers}.`].join("\n") };
  }

  answer(id: string, accepted: boolean): void {
    const { config, ownerRequests } = this.parts;
    const scope = this.#given.get(id);
    if (!scope || !config.get().elicitation) return;
    ownerRequests.answer(id, accepted ? { verdict: "approved", scope, by: "elicitation" } : { verdict: "denied" });
  }

  /** Resolves once nothing hangs on the prompt any more. */
  async over(id: string): Promise<void> {
    const open = this.#given.has(id) && this.parts.consent.open(id);
    if (open) await Promise.allSettled([open.answer]);
  }
}
