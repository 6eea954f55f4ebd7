// MCP over Streamable HTTP, without sessions: a request's key says whose task it belongs to.
import type { IncomingMessage, ServerResponse } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpHttpHandler, type RequestId, type Server } from "@modelcontextprotocol/server";
import { parseJson } from "../core/json.js";
import { readManifest } from "../wire/manifest.js";
import type { CallResult } from "../wire/messages.js";
import { type Call, toolsServer } from "./tools-server.js";

export interface Agent {
  call(tool: string, input: unknown, signal: AbortSignal): Promise<CallResult>;
}

interface OpenCall {
  id: RequestId;
  withdrawal: AbortController;
}

function callsOf(agent: Agent, open: Set<OpenCall>, server: Server): Call {
  // Before revision 2026-07-28 a withdrawal is a request of its own. Clients that share a key may share ids too.
  server.setNotificationHandler("notifications/cancelled", ({ params }) => {
    const meant = [...open].filter(({ id }) => id === params.requestId);
    if (meant.length === 1) meant[0]?.withdrawal.abort();
  });
  return (tool, input, { mcpReq }) => {
    const call = { id: mcpReq.id, withdrawal: new AbortController() };
    mcpReq.signal.addEventListener("abort", () => call.withdrawal.abort());
    open.add(call);
    return agent.call(tool, input, call.withdrawal.signal).finally(() => open.delete(call));
  };
}

export class McpOverHttp {
  readonly #manifest = readManifest();
  readonly #handlers = new WeakMap<Agent, McpHttpHandler>();

  async answer(agent: Agent, request: IncomingMessage, body: string, response: ServerResponse): Promise<void> {
    const message = parseJson(body);
    // A batch would be many calls for the price of one request, and MCP has dropped them.
    if (request.method === "POST" && (message === undefined || Array.isArray(message))) {
      const error = { code: message ? -32600 : -32700, message: "The body must be one JSON-RPC message." };
      const answer = JSON.stringify({ jsonrpc: "2.0", error, id: null });
      return void response.writeHead(400, { "content-type": "application/json" }).end(answer);
    }
    const asNode = request as Parameters<ReturnType<typeof toNodeHandler>>[0];
    await toNodeHandler(this.#handlerOf(agent))(asNode, response, message);
  }

  #handlerOf(agent: Agent): McpHttpHandler {
    const open = new Set<OpenCall>();
    const handler =
      this.#handlers.get(agent) ??
      createMcpHandler(() => toolsServer(this.#manifest, (server) => callsOf(agent, open, server)), {
        maxSubscriptions: 4,
      });
    this.#handlers.set(agent, handler);
    return handler;
  }
}
