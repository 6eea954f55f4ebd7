// What the listener for remote agents and guests serves.
import { PageSite } from "../../dashboard/server.js";
import { AGENT_ROUTES, type AgentRoute } from "../../dashboard/table.js";
import { pathOf } from "../../sharing/http.js";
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
      return forGuests.request(arrival, response);
    },
    upgrade: (arrival, socket, head) => forGuests.upgrade(arrival, socket, head),
  };
}
