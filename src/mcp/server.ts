import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { AgentClient } from "../wire/client.js";
import { readManifest } from "../wire/manifest.js";
import { ElicitingCalls } from "./elicitation.js";
import { boundedStdio } from "./stdio.js";
import { toolsServer } from "./tools-server.js";

/** The MCP server on stdio: a thin client of a daemon. */
export function serveMcp(client: AgentClient): void {
  const manifest = readManifest();
  serveStdio(
    () =>
      toolsServer(manifest, (server) => {
        const calls = new ElicitingCalls(server, client);
        return (tool, input, context) => calls.call(tool, input, context);
      }),
    { transport: boundedStdio() },
  );
  process.stdin.once("close", () => process.exit(0));
}
