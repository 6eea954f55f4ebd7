import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { VERSION } from "../core/version.js";
import { COMMAND, type Stage } from "./stage.js";

export interface Step {
  /** What the agent does, in words. */
  does: string;
  tool: string;
  input: Record<string, unknown>;
  /** Each must match a line of the reply. */
  expect: RegExp[];
  /** The call is meant to be refused. */
  refused?: boolean;
  /** A refusal that may come instead, and is no failure of the demo. */
  orElse?: RegExp;
}

export interface StepRecord {
  does: string;
  tool: string;
  ok: boolean;
  /** The lines of the reply that the agent checked, or its start if the check failed. */
  saw: string[];
}

const LINES_OF_A_SURPRISE = 6;

/** A real MCP client with a `tabwarden mcp` of its own, which checks each reply. */
export class Agent {
  readonly steps: StepRecord[] = [];
  readonly replies: string[] = [];
  readonly #client = new Client({ name: "tabwarden-demo", version: VERSION });

  constructor(
    readonly name: string,
    readonly onStep: (step: StepRecord) => void | Promise<void>,
  ) {}

  async connect({ project, env }: Stage, goal: string): Promise<void> {
    const args = [COMMAND, "mcp", "--agent", this.name];
    await this.#client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: project, env }));
    await this.#client.callTool({ name: "browser_task", arguments: { action: "start", title: goal } });
  }

  /** Returns the reply. Throws if it is not the expected one. */
  async step({ does, tool, input, expect, refused = false, orElse }: Step): Promise<string> {
    const { content, isError = false } = await this.#client.callTool({ name: tool, arguments: input });
    const reply = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    const lines = reply.split("\n").map((line) => line.trim());
    const patterns = orElse?.test(reply) ? [orElse] : expect;
    const matched = patterns.flatMap((pattern) => lines.find((line) => pattern.test(line)) ?? []);
    const ok = isError === (refused || patterns !== expect) && matched.length === patterns.length;
    const record = { does, tool, ok, saw: ok ? matched : lines.slice(0, LINES_OF_A_SURPRISE) };
    this.replies.push(reply);
    this.steps.push(record);
    await this.onStep(record);
    if (!ok) throw new Error(`${tool} did not answer as expected`);
    return reply;
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
