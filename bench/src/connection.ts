import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const CALL_TIMEOUT_MS = 60_000;
/** A peer's snapshot of a large page can pass the client's default limit. */
const MAX_MESSAGE_BYTES = 256 * 2 ** 20;

export interface ServerCommand {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  stderr?: "ignore";
}

/** A server to spawn, or one that listens. */
export type Endpoint = ServerCommand | URL;

/** An MCP client that counts its calls and the text they bring back. */
export class Connection {
  calls = 0;
  bytes = 0;
  readonly #client = new Client({ name: "tabwarden-bench", version: "1" });

  open(server: Endpoint): Promise<void> {
    return this.#client.connect(
      server instanceof URL
        ? new StreamableHTTPClientTransport(server)
        : new StdioClientTransport({ ...server, maxBufferSize: MAX_MESSAGE_BYTES }),
    );
  }

  async call(name: string, input: Record<string, unknown> = {}): Promise<string> {
    const result = await this.#client.callTool({ name, arguments: input }, { timeout: CALL_TIMEOUT_MS });
    const text = result.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
    if (result.isError) throw new Error(`${name} failed: ${text.slice(-1500)}`);
    this.calls += 1;
    this.bytes += Buffer.byteLength(text);
    return text;
  }

  async toolListBytes(): Promise<number> {
    const { tools } = await this.#client.listTools();
    return Buffer.byteLength(JSON.stringify({ tools }));
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
