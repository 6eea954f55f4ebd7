// What the listener for remote agents and guests serves.
import { PageSite } from "../../dashboard/server.js";
import { AGENT_ROUTES, type AgentRoute, ROUTES } from "../../dashboard/table.js";
import { pathOf, Refusal } from "../../sharing/http.js";
import type { Site } from "../../sharing/listener.js";
import { GuestPages } from "../guests/pages.js";
import type { Parts } from "../parts.js";
import { agentRoutes } from "../remote/routes.js";

export async function sharedSite(parts: Parts): Promise<Site> {
  const forAgents = await agentRoutes(parts);
  const forGuests = new PageSite(new GuestPages(parts));
  return {
    request(arrival, response) {
      const path = pathOf(arrival.request);
      if (Object.hasOwn(AGENT_ROUTES, path)) return forAgents(path as AgentRoute, arrival, response);
      const { method, headers } = arrival.request;
      // No page sent this, so it is likely an MCP client that was given the origin alone.
      if (method === "POST" && headers.origin === undefined && !Object.hasOwn(ROUTES, `POST ${path}`))
        throw new Refusal(404, "not_found: MCP is served at /mcp. Use that path in your client's address.");
      return forGuests.request(arrival, response);
    },
    upgrade: (arrival, socket, head) => forGuests.upgrade(arrival, socket, head),
  };
}
