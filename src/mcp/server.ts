import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { Home } from "../store/home.js";
import { DaemonClient } from "../wire/client.js";
import { readManifest } from "../wire/manifest.js";
import type { Identity } from "../wire/messages.js";
import { ElicitingCalls } from "./elicitation.js";
import { toolsServer } from "./tools-server.js";

/** The MCP server on stdio: a thin client of the daemon, which it starts with its first call. */
export function serveMcp(identity: Identity): void {
  const manifest = readManifest();
  const client = new DaemonClient(new Home(), identity);
  serveStdio(() =>
    toolsServer(manifest, (server) => {
      const calls = new ElicitingCalls(server, client);
      return (tool, input, context) => calls.call(tool, input, context);
    }),
  );
  process.stdin.once("close", () => process.exit(0));
}
