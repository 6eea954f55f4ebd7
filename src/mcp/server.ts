import { isInputRequiredResult, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../core/version.js";
import { Home } from "../store/home.js";
import { DaemonClient } from "../wire/client.js";
import { readManifest } from "../wire/manifest.js";
import type { Identity } from "../wire/messages.js";
import { ElicitingCalls } from "./elicitation.js";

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
    const calls = new ElicitingCalls(server, client);
    server.setRequestHandler("tools/list", () => ({ tools: listed }));
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const result = await calls.call(params.name, params.arguments, context);
      if (isInputRequiredResult(result)) return result;
      const { text, status, image } = result;
      return {
        content: [{ type: "text" as const, text }, ...(image ? [{ type: "image" as const, ...image }] : [])],
        ...(status === "error" && { isError: true }),
      };
    });
    return server;
  });
  process.stdin.once("close", () => process.exit(0));
}
