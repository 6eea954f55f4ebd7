import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { Action, Ledger, Trace } from "./ledger.js";
import type { Stage } from "./stage.js";

/** What `tabwarden mcp` says itself, where no daemon answered. */
const NO_DAEMON = /^crash: the daemon stopped|^(error: )?the daemon /;

type Answer = Pick<Action, "outcome" | "text">;

export interface Step {
  tool: string;
  input?: object;
  trace?: Trace;
  id?: string;
}

/** A real MCP client with a `tabwarden mcp` of its own. When that is killed, it starts another under the same name. */
export class Agent {
  #connection: { client: Client; transport: StdioClientTransport } | undefined;
  #ids = 0;

  constructor(
    readonly name: string,
    readonly stage: Stage,
    readonly ledger: Ledger,
  ) {}

  get pid(): number | undefined {
    return this.#connection?.transport.pid ?? undefined;
  }

  newId(): string {
    return `${this.name}.${++this.#ids}`;
  }

  /** Whether it was done. It is sent once, whatever comes of it. */
  async act({ tool, input, trace, id = this.newId() }: Step): Promise<boolean> {
    if (this.ledger.isOver) return false;
    this.ledger.begin();
    let answer = await this.#call(tool, { ...input, element: id });
    while (answer.outcome === "pending" && !this.ledger.halted) {
      this.ledger.pendingAnswers++;
      answer = await this.#call("wait_for", { id: /r\d+/.exec(answer.text)?.[0], element: id });
    }
    this.ledger.record({ id, tool, trace, ...answer, text: answer.text.slice(0, 600) });
    return answer.outcome === "ok";
  }

  /** Gives up its tab, which others may still be waiting for, and goes. */
  async leave(): Promise<void> {
    if (!this.ledger.halted) while ((await this.#call("close", {})).outcome === "unanswered" && !this.ledger.halted);
    await this.disconnect();
  }

  async disconnect(): Promise<void> {
    const client = this.#connection?.client;
    this.#connection = undefined;
    await client?.close();
  }

  async #call(tool: string, input: Record<string, unknown>): Promise<Answer> {
    try {
      const client = await this.#connected();
      const { content, isError } = await client.callTool({ name: `browser_${tool}`, arguments: input });
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
      if (!isError) return { outcome: text.startsWith("pending ") ? "pending" : "ok", text };
      return { outcome: NO_DAEMON.test(text) ? "unanswered" : (/^\w+/.exec(text)?.[0] ?? "error"), text };
    } catch (error) {
      await this.disconnect();
      return { outcome: "unanswered", text: String(error) };
    }
  }

  async #connected(): Promise<Client> {
    if (this.#connection) return this.#connection.client;
    const { bin, project: cwd, env } = this.stage;
    const args = [bin, "mcp", "--agent", this.name];
    const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env });
    const client = new Client({ name: "soak", version: "1" });
    this.#connection = { client, transport };
    await client.connect(transport);
    return client;
  }
}
