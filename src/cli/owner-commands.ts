import { type Command, Option } from "commander";
import { forwarded } from "./send-command.js";

export function addOwnerCommands(program: Command): void {
  forwarded(program.command("requests").description("list what waits for the owner"));
  forwarded(
    program
      .command("approve <id>")
      .description("allow a request (the owner's)")
      .addOption(new Option("--scope <scope>", "what the yes covers").choices(["once", "task", "always"])),
  );
  forwarded(
    program
      .command("deny <id>")
      .description("refuse a request (the owner's)")
      .option("--note <text>", "a word for the agent"),
  );
}
