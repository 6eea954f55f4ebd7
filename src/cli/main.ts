import "./owner-key.js";
import { Command, CommanderError } from "commander";
import { describeError } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import { readManifest } from "../wire/manifest.js";
import { commandWord, identityOf, withAgentOptions } from "./agent-options.js";
import { clientFor } from "./clients.js";
import { addCallCommand, addShortForm } from "./tool-commands.js";

const WRONG_USE = 2;

function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve the tools to an MCP client on stdio")
    .action(async (_options: unknown, command: Command) => {
      // Unnamed connections are distinct agents.
      const identity = identityOf(command, `mcp-${Math.random().toString(36).slice(2, 10)}`, false);
      (await import("../mcp/server.js")).serveMcp(await clientFor(identity, "mcp"));
    });
}

/** An agent's call is on the clock, so it defines its own command and no other. */
async function define(program: Command, word: string): Promise<void> {
  addMcpCommand(program);
  addCallCommand(program);
  if (word === "mcp" || word === "call") return;
  const { tools } = readManifest();
  const meant = tools.find(({ cli }) => cli.names.includes(word));
  if (meant) return addShortForm(program, meant);
  (await import("./commands.js")).addCommands(program);
  program.commandsGroup("Tools, as the agent named by --agent (default: cli):");
  for (const tool of tools) addShortForm(program, tool);
}

async function main(): Promise<void> {
  const program = withAgentOptions(new Command("tabwarden"))
    .description("One real browser that several AI agents and a person share safely.")
    .version(VERSION)
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", "\nExit status: 0 done, 1 failed, 2 wrong use, 3 pending.")
    .exitOverride()
    .commandsGroup("Commands:");
  await define(program, commandWord(process.argv.slice(2)));
  await program.parseAsync();
}

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on("error", () => process.exit());

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USE;
    return;
  }
  console.error(describeError(error));
  process.exitCode = 1;
});
