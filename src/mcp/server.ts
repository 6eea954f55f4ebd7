import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../core/version.js";
import { Home } from "../store/home.js";
import { DaemonClient } from "../wire/client.js";
import { readManifest } from "../wire/manifest.js";
import type { Identity } from "../wire/messages.js";

/** The MCP server on stdio: a thin client of the daemon, which it starts with its first call. */
export function serveMcp(identity: Identity): void {
  const { instructions, tools } = readManifest();
  const client = new DaemonClient(new Home(), identity);
  const listed = tools.map(({ name, description, inputSchema, readOnly }) => ({
    name,
    description,
    inputSchema: inputSchema as { type: "object" },
    ...(readOnly && { annotations: { readOnlyHint: true } }),
  }));

  serveStdio(() => {
    const server = new Server({ name: "tabwarden", version: VERSION }, { capabilities: { tools: {} }, instructions });
    server.setRequestHandler("tools/list", () => ({ tools: listed }));
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const { text, status, image } = await client.call(params.name, params.arguments, context.mcpReq.signal);
      return {
        content: [{ type: "text" as const, text }, ...(image ? [{ type: "image" as const, ...image }] : [])],
        ...(status === "error" && { isError: true }),
      };
    });
    return server;
  });
  process.stdin.once("close", () => process.exit(0));
}
