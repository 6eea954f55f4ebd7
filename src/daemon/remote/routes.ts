// The routes for programs. Those that need a key check it before they read a body.
import type { ServerResponse } from "node:http";
import * as z from "zod";
import { describeError } from "../../core/errors.js";
import type { AgentRoute } from "../../dashboard/table.js";
import { isPrivateUrl } from "../../policy/sanitize.js";
import { bearerOf, bodyOf, jsonOf, Refusal } from "../../sharing/http.js";
import type { Arrival } from "../../sharing/listener.js";
import type { SharedAddress, Visit } from "../../wire/visit.js";
import type { Guest } from "../guests/guest.js";
import { whyWithheld } from "../guests/sight.js";
import type { Parts } from "../parts.js";
import { safeUrl } from "../tabs/checkpoints.js";
import type { Tab } from "../tabs/tab.js";
import type { RemoteAgent } from "./agent.js";
import type { Joined } from "./joined.js";

const MAX_CALL_BYTES = 1024 * 1024;
const NO_TOKEN = "authentication: send Authorization: Bearer, with a token from tabwarden token create.";
const WRONG_TOKEN = "authentication: that token is unknown or revoked. Ask the owner for a new one.";
const NO_VISIT = "authentication: that key is unknown here, as all are after a restart. Ask for a new invitation.";
const NO_CODE = "authentication: that code was used, has expired or is wrong. Ask the owner for a new invitation.";

const joining = z.object({ secret: z.string(), name: z.string() });
const opening = z.object({ port: z.int() });

type Handler = (arrival: Arrival, response: ServerResponse) => void | Promise<void>;

function answer(response: ServerResponse, body: object): void {
  response.writeHead(200, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify(body));
}

function allowOnly({ request }: Arrival, ...methods: string[]): void {
  if (!methods.includes(request.method ?? "")) throw new Refusal(405, undefined, { allow: methods.join(", ") });
}

function addressOf(guest: Guest, tab: Tab): SharedAddress {
  const { id, url } = tab;
  const isPlain = url.startsWith("http") && !isPrivateUrl(url) && safeUrl(tab) === url;
  return { id, url: isPlain && !whyWithheld(guest, tab) ? url : null };
}

function visitOf(guest: Guest): Visit {
  const { name, role, state } = guest;
  return {
    name,
    role,
    state: state === "admitted" ? state : "waiting",
    tabs: guest.sharedTabs().map((tab) => addressOf(guest, tab)),
  };
}

/** The address that lets a guest into a shared port, or null if that is not shared with them. */
function entranceOf(guest: Guest, { port }: { port: number }): { url: string | null } {
  const { sharedPorts } = guest.parts;
  return { url: sharedPorts.shownTo(guest).includes(port) ? sharedPorts.entrance(guest, port) : null };
}

function stillThere(joined: Joined): Joined {
  try {
    joined.guest.life.throwIfAborted();
    return joined;
  } catch (why) {
    throw new Refusal(403, describeError(why));
  }
}

function begin(agent: RemoteAgent, { trust }: Arrival, response: ServerResponse): void {
  trust();
  const end = agent.beginRequest();
  if (!end) throw new Refusal(429, "rate_limit: too many requests. Nothing was done.", { "retry-after": "1" });
  response.once("close", end);
}

export async function agentRoutes(
  parts: Parts,
): Promise<(route: AgentRoute, arrival: Arrival, response: ServerResponse) => void | Promise<void>> {
  const mcp = new (await import("../../mcp/http.js")).McpOverHttp();
  const handlers: Record<AgentRoute, Handler> = {
    async "/mcp"(arrival, response) {
      const { request, wrongKey } = arrival;
      const key = bearerOf(request) ?? "";
      const joined = parts.joined.withKey(key);
      const agent = joined ? stillThere(joined).agent : parts.remoteAgents.withKey(key);
      if (!agent) throw wrongKey(key.startsWith("twg_") ? NO_VISIT : key ? WRONG_TOKEN : NO_TOKEN);
      if (joined?.guest.state === "waiting")
        throw new Refusal(403, "denied: the owner has yet to let you in. Nothing was done. Try again once they have.");
      begin(agent, arrival, response);
      await mcp.answer(agent, request, await bodyOf(request, MAX_CALL_BYTES), response);
    },
    async "/join"(arrival, response) {
      allowOnly(arrival, "POST");
      const { secret, name } = await jsonOf(arrival.request, joining);
      const key = parts.joined.redeem(secret, name);
      if (!key) throw arrival.wrongKey(NO_CODE);
      answer(response, { key });
    },
    async "/guest"(arrival, response) {
      const joined = parts.joined.withKey(bearerOf(arrival.request) ?? "");
      if (!joined) throw arrival.wrongKey(NO_VISIT);
      allowOnly(arrival, "GET", "POST", "DELETE");
      const { guest, agent } = stillThere(joined);
      begin(agent, arrival, response);
      if (arrival.request.method === "POST")
        return answer(response, entranceOf(guest, await jsonOf(arrival.request, opening)));
      if (arrival.request.method === "DELETE") guest.end("left");
      answer(response, visitOf(guest));
    },
  };
  return (route, arrival, response) => {
    const { origin = arrival.origin } = arrival.request.headers;
    if (origin !== arrival.origin) throw new Refusal(403, "policy: no web page may call this address.");
    return handlers[route](arrival, response);
  };
}
