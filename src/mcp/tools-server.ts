import {
  type InputRequiredResult,
  isInputRequiredResult,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { VERSION } from "../core/version.js";
import type { Manifest } from "../wire/manifest.js";
import type { CallResult } from "../wire/messages.js";

export type Input = Record<string, unknown> | undefined;
export type Call = (tool: string, input: Input, context: ServerContext) => Promise<CallResult | InputRequiredResult>;

/** The catalog as an MCP server, whatever carries its messages. */
export function toolsServer({ instructions, tools }: Manifest, callWith: (server: Server) => Call): Server {
  const server = new Server({ name: "tabwarden", version: VERSION }, { capabilities: { tools: {} }, instructions });
  const call = callWith(server);
  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema: inputSchema as { type: "object" },
      ...(readOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const result = await call(params.name, params.arguments, context);
    if (isInputRequiredResult(result)) return result;
    const { text, status, image } = result;
    return {
      content: [{ type: "text" as const, text }, ...(image ? [{ type: "image" as const, ...image }] : [])],
      ...(status === "error" && { isError: true }),
    };
  });
  return server;
}
