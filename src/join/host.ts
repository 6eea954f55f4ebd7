// Another person's daemon. Nothing that it says is trusted: each answer is bounded, checked, and made safe to print.
import * as z from "zod";
import { describeError, Failure, messageOf, systemCode } from "../core/errors.js";
import { parseJson } from "../core/json.js";
import { textWithin } from "../core/streams.js";
import { clip, printable } from "../core/text.js";
import type { AgentClient } from "../wire/client.js";
import type { CallResult } from "../wire/messages.js";
import type { Visit } from "../wire/visit.js";

const ASK_MS = 15_000;
/** The host's `wait_budget` is not known here. */
const CALL_MS = 10 * 60_000;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;
const MAX_RESULT_BYTES = 8192;

const word = z.string().max(80).transform(printable);
/** Spelt out in full, since a browser takes `localhost:3000` for an address too. */
const webAddress = z
  .url({ protocol: /^https?$/ })
  .max(8192)
  .transform((given) => new URL(given).href);
const visit = z.object({
  name: word,
  role: word,
  state: z.enum(["waiting", "admitted"]),
  tabs: z.array(z.object({ id: z.string().regex(/^t\d{1,12}$/), url: webAddress.nullable().catch(null) })).max(200),
});
const text = z.object({ text: z.string().refine((given) => Buffer.byteLength(given) <= MAX_RESULT_BYTES) });
const image = z.object({ data: z.base64(), mimeType: z.string().regex(/^image\/\w+$/) });
const called = z.object({
  result: z.object({ content: z.tuple([text, image.optional()]), isError: z.boolean().optional() }),
});

/** The host has turned this guest away for good. */
export class TurnedAway extends Failure {}

/** No connection was made, so the host has heard nothing. */
class NeverSent extends Failure {}
const NO_CONNECTION = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|^UNABLE_TO_VERIFY/;

async function textOf({ body }: Response): Promise<string> {
  const answer = await textWithin(body, MAX_ANSWER_BYTES);
  if (answer === undefined) throw new Error("its answer is over 16 MB");
  return answer;
}

export class Host implements AgentClient {
  constructor(
    readonly origin: string,
    readonly key = "",
  ) {}

  /** Spends the invitation, and gives the guest's key. */
  async redeem(secret: string, name: string): Promise<string> {
    return (await this.#ask("POST", "/join", z.object({ key: z.string().regex(/^[\w-]{1,200}$/) }), { secret, name }))
      .key;
  }

  visit(): Promise<Visit> {
    return this.#ask("GET", "/guest", visit);
  }

  /** An address that lets this guest into a shared port, once. */
  async entrance(port: number): Promise<string> {
    const { url } = await this.#ask("POST", "/guest", z.object({ url: webAddress.nullable() }), { port });
    if (url) return url;
    throw new Failure("not_found", `port ${port} is not shared with you. Ask the owner to share it.`);
  }

  async leave(): Promise<void> {
    await this.#ask("DELETE", "/guest", z.unknown());
  }

  async call(tool: string, input: unknown, signal?: AbortSignal): Promise<CallResult> {
    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: tool, arguments: input ?? {} } };
    const limits = AbortSignal.any([AbortSignal.timeout(CALL_MS), ...(signal ? [signal] : [])]);
    try {
      const { content, isError } = (await this.#ask("POST", "/mcp", called, message, limits)).result;
      const lines = content[0].text.split("\n").map(printable).join("\n");
      const status = isError ? "error" : /^pending r\d+: /.test(lines) ? "pending" : "ok";
      return { status, text: lines, ...(content[1] && { image: content[1] }) };
    } catch (error) {
      if (error instanceof NeverSent) return { status: "error", text: `${describeError(error)} Nothing was done.` };
      const doubt = error instanceof Failure && error.code === "network" ? " The call may have taken effect." : "";
      return { status: "error", text: describeError(error) + doubt };
    }
  }

  async #ask<T>(
    method: string,
    path: string,
    schema: z.ZodType<T>,
    body?: object,
    signal = AbortSignal.timeout(ASK_MS),
  ): Promise<T> {
    const headers = {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...(this.key && { authorization: `Bearer ${this.key}` }),
    };
    const request = { method, headers, signal, redirect: "error", body: body ? JSON.stringify(body) : null } as const;
    const [status, answer] = await fetch(this.origin + path, request)
      .then(async (response) => [response.status, await textOf(response)] as const)
      .catch((error: unknown) => {
        const cause: unknown = Object(error).cause ?? error;
        const code = systemCode(cause) ?? "";
        throw this.#unreachable(messageOf(cause) || code, NO_CONNECTION.test(code) ? NeverSent : Failure);
      });
    if (status !== 200) throw this.#refusal(status, answer);
    const parsed = schema.safeParse(parseJson(/^data: (.*)$/m.exec(answer)?.[1] ?? answer));
    if (parsed.success) return parsed.data;
    throw new Failure(
      "unsupported",
      `${this.origin} does not answer as tabwarden does. Check the code with its owner.`,
    );
  }

  #unreachable(why: string, Kind = Failure): Failure {
    const next = "Check with its owner that their daemon still serves.";
    return new Kind("network", `${this.origin} cannot be reached (${printable(clip(why, 200))}). ${next}`);
  }

  #refusal(status: number, answer: string): Failure {
    const [, code, said = ""] = /^(authentication|denied|rate_limit|bad_input): (.*)/.exec(answer) ?? [];
    const message = printable(clip(said, 300));
    if (code === "rate_limit" || code === "bad_input") return new Failure(code, message);
    return code ? new TurnedAway("denied", message) : this.#unreachable(`status ${status}`);
  }
}
