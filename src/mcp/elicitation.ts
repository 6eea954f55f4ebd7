// Putting the owner's question in the client's own prompt. The daemon hands one out only with `elicitation: true`.
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { setBounded } from "../core/bounded.js";
import { ignore, within } from "../core/deadline.js";
import type { AgentClient } from "../wire/client.js";
import type { CallResult, Prompt } from "../wire/messages.js";
import type { Input } from "./tools-server.js";

/** A call that waits for the owner answers within a second; its prompt stays open after that. */
const QUICK_ANSWER_MS = 500;
const LONGEST_PROMPT_MS = 24 * 86_400_000;
const NO_FIELDS = { type: "object", properties: {} } as const;

export class ElicitingCalls {
  /** From revision 2026-07-28 on, a client prompts between two rounds of a call. These are the first rounds' answers. */
  readonly #betweenRounds = new Map<string, CallResult>();

  constructor(
    readonly server: Server,
    readonly client: AgentClient,
  ) {}

  async call(tool: string, input: Input, { mcpReq }: ServerContext): Promise<CallResult | InputRequiredResult> {
    const perRequest = Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    const offered = (perRequest ?? this.server.getClientCapabilities())?.elicitation;
    const prompts = offered !== undefined && (offered.form !== undefined || offered.url === undefined);
    const send = (name: string, given: Input): Promise<CallResult> =>
      this.client.call(name, given, mcpReq.signal, prompts);
    const collect = (id: string): Promise<CallResult> => send("browser_wait_for", { id, agent: input?.agent });

    const asked = mcpReq.requestState<string>();
    let result: CallResult;
    if (asked === undefined) result = await send(tool, input);
    else {
      const first = this.#betweenRounds.get(asked);
      this.#betweenRounds.delete(asked);
      const response = inputResponse(mcpReq.inputResponses, asked);
      const answered = first && response.kind === "elicit" && (await this.#pass(asked, response.action));
      result = first && !answered ? first : await collect(asked);
    }

    for (let { prompt } = result; prompt; { prompt } = result) {
      if (perRequest) return this.#nextRound(prompt, result);
      if ((await within(this.#prompt(prompt), QUICK_ANSWER_MS)) !== true) break;
      result = await collect(prompt.id);
    }
    return result;
  }

  #nextRound({ id, message }: Prompt, { text, status }: CallResult): InputRequiredResult {
    setBounded(this.#betweenRounds, id, { text, status }, 200);
    const inputRequests = { [id]: inputRequired.elicit({ message, requestedSchema: NO_FIELDS }) };
    return inputRequired({ inputRequests, requestState: id });
  }

  /** Whether the owner decided in it. The prompt is taken down if they answer elsewhere. */
  async #prompt({ id, message }: Prompt): Promise<boolean> {
    const needless = new AbortController();
    let open = true;
    void this.client.promptOver?.(id).then(() => open && needless.abort());
    const response = await this.server
      .elicitInput({ message, requestedSchema: NO_FIELDS }, { signal: needless.signal, timeout: LONGEST_PROMPT_MS })
      .catch(ignore);
    open = false;
    return this.#pass(id, response?.action);
  }

  /** A prompt that was only dismissed leaves its request waiting. */
  async #pass(id: string, action: string | undefined): Promise<boolean> {
    if (action !== "accept" && action !== "decline") return false;
    await this.client.answerPrompt?.(id, action === "accept");
    return true;
  }
}
