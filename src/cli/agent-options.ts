import { type Command, InvalidArgumentError } from "commander";
import type { Identity } from "../wire/messages.js";

export interface AgentOptions {
  agent?: string;
  profile?: string;
  project?: string;
}

function agentName(name: string): string {
  if (/^[^/\p{C}]{1,64}$/u.test(name) && name.trim()) return name.trim();
  throw new InvalidArgumentError("A name has 1 to 64 characters, and no slash.");
}

export function withAgentOptions(command: Command): Command {
  return command
    .option("--agent <name>", "the agent whose tabs these are", agentName)
    .option("--profile <name>", "the browser and logins to use (default: default)")
    .option("--project <dir>", "the project (default: the nearest one upward)");
}

export function identityOf(command: Command, fallbackAgent: string, lasting: boolean): Identity {
  const { agent = fallbackAgent, profile = "default", project } = command.optsWithGlobals<AgentOptions>();
  return { agent, profile, project, cwd: process.cwd(), lasting };
}
