// Sending a command to the daemon, with the owner's proof if it asks for that.
import type { Command } from "commander";
import { Failure } from "../core/errors.js";
import { Home } from "../store/home.js";
import type { CommandOutcome } from "../wire/messages.js";
import { connectOrStart } from "../wire/start-daemon.js";
import { identityOf } from "./agent-options.js";

export async function sendCommand(command: Command, name: string, input: object = {}): Promise<CommandOutcome> {
  const link = await connectOrStart(new Home());
  try {
    const proof = { key: process.env.TABWARDEN_OWNER_KEY || undefined };
    const reply = await link.request("command", { name, input, identity: identityOf(command, "cli", true), proof });
    if ("needs" in reply)
      throw new Failure(
        "denied",
        `${name} is the owner's command, and needs their ${reply.needs}. Nothing was changed.`,
      );
    return reply;
  } finally {
    link.close();
  }
}

export function printOutcome(command: Command, { json, lines, status = 0 }: CommandOutcome): void {
  console.log(command.opts<{ json?: boolean }>().json ? JSON.stringify(json) : lines.join("\n"));
  process.exitCode = status;
}

function fullName(command: Command): string {
  return command.parent?.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

/** Makes a command send its arguments and options, by name, to the daemon's command of the same name. */
export function forwarded(command: Command): Command {
  return command.option("--json", "print JSON").action(async () => {
    const named = command.registeredArguments.map((argument, index) => [argument.name(), command.processedArgs[index]]);
    const input: object = { ...command.opts(), ...Object.fromEntries(named) };
    printOutcome(command, await sendCommand(command, fullName(command), input));
  });
}
