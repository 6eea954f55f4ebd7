import { type Command, InvalidArgumentError, Option } from "commander";
import type { JoinOptions } from "../wire/visit.js";
import { identityOf, profileName } from "./agent-options.js";
import { Terminal } from "./terminal.js";

/** `undefined` where no person can be asked. */
async function confirm(question: string): Promise<boolean | undefined> {
  const terminal = Terminal.open();
  if (!terminal) return undefined;
  const answer = await terminal.ask(`${question} [y/N] `).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}

function portNumber(given: string): number {
  if (/^[1-9]\d{0,4}$/.test(given)) return Number(given);
  throw new InvalidArgumentError("Give the number of the port that the owner shares, such as 5173.");
}

export function addJoinCommand(program: Command): void {
  program
    .command("join [code]")
    .description("take up an invitation, so that your own agent can work in the tabs that its owner shares")
    .option("--name <name>", "what the owner sees you as (default: your user name)")
    .option("--as <profile>", "the --profile under which your agents reach those tabs", profileName, "shared")
    .option("--host <host>", "the host that you expect the code to point at, in place of a question")
    .option("--follow", "open the shared tabs' addresses in your own browser, and keep up with them")
    .addOption(
      new Option("--port <port>", "print an address that opens a dev server which the owner shares")
        .argParser(portNumber)
        .conflicts(["follow", "leave"]),
    )
    .addOption(new Option("--leave", "end your visit").conflicts("follow"))
    .option("--json", "print {profile, host, name, role, state, tabs}")
    .action(async (code: string | undefined, options: JoinOptions, command: Command) => {
      const { join } = await import("../join/join.js");
      process.exitCode = await join(code, options, { identity: identityOf(command, "follower", false), confirm });
    });
}
