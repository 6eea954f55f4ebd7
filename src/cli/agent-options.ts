import { statSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { expandTilde, PROFILE_NAME } from "../store/home.js";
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

export function profileName(name: string): string {
  if (PROFILE_NAME.test(name)) return name;
  throw new InvalidArgumentError("Use up to 64 letters, digits, dots, dashes and underscores.");
}

function folder(path: string): string {
  if (statSync(expandTilde(path), { throwIfNoEntry: false })?.isDirectory()) return path;
  throw new InvalidArgumentError("Pass an existing folder.");
}

export function withAgentOptions(command: Command): Command {
  return command
    .option("--agent <name>", "the agent whose tabs these are", agentName)
    .option(
      "--profile <name>",
      "the browser and logins to use (default: default, or the one picked in the dashboard)",
      profileName,
    )
    .option("--project <dir>", "the project (default: the nearest one upward)", folder);
}

/** The first argument after any of those options. */
export function commandWord([first = "", ...rest]: readonly string[]): string {
  return /^--(agent|profile|project)$/.test(first) ? commandWord(rest.slice(1)) : first;
}

export function identityOf(command: Command, fallbackAgent: string, lasting: boolean): Identity {
  const { agent = fallbackAgent, profile, project } = command.optsWithGlobals<AgentOptions>();
  return {
    agent,
    profile: profile ?? "default",
    anyProfile: profile === undefined,
    project,
    cwd: process.cwd(),
    lasting,
  };
}
