// What the listener for remote agents and guests serves.
import { AGENT_ROUTES, type AgentRoute } from "../../dashboard/table.js";
import { pathOf, Refusal } from "../../sharing/http.js";
import type { Site } from "../../sharing/listener.js";
import type { Parts } from "../parts.js";
import { agentRoutes } from "../remote/routes.js";

export async function sharedSite(parts: Parts): Promise<Site> {
  const forAgents = await agentRoutes(parts);
  return {
    request(arrival, response) {
      const path = pathOf(arrival.request);
      if (Object.hasOwn(AGENT_ROUTES, path)) return forAgents(path as AgentRoute, arrival, response);
      throw new Refusal(404);
    },
    upgrade() {
      throw new Refusal(404);
    },
  };
}
