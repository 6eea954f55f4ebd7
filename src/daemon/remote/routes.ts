// The routes for programs: each checks its key before it reads a body.
import type { ServerResponse } from "node:http";
import type { AgentRoute } from "../../dashboard/table.js";
import { bearerOf, bodyOf, Refusal } from "../../sharing/http.js";
import type { Arrival } from "../../sharing/listener.js";
import type { Parts } from "../parts.js";

const MAX_CALL_BYTES = 1024 * 1024;

type Handler = (arrival: Arrival, response: ServerResponse) => Promise<void>;

export async function agentRoutes(
  parts: Parts,
): Promise<(route: AgentRoute, arrival: Arrival, response: ServerResponse) => Promise<void>> {
  const mcp = new (await import("../../mcp/http.js")).McpOverHttp();
  const handlers: Record<AgentRoute, Handler> = {
    async "/mcp"({ request, trust, wrongKey }, response) {
      const agent = parts.remoteAgents.withKey(bearerOf(request) ?? "");
      if (!agent)
        throw wrongKey("authentication: send Authorization: Bearer, with a token from tabwarden token create.");
      trust();
      const end = agent.beginRequest();
      if (!end) throw new Refusal(429, "rate_limit: too many requests. Nothing was done.", { "retry-after": "1" });
      response.once("close", end);
      await mcp.answer(agent, request, await bodyOf(request, MAX_CALL_BYTES), response);
    },
  };
  return (route, arrival, response) => {
    const { origin = arrival.origin } = arrival.request.headers;
    if (origin !== arrival.origin) throw new Refusal(403, "policy: no web page may call this address.");
    return handlers[route](arrival, response);
  };
}
