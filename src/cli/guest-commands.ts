import { type Command, Option } from "commander";
import { forwarded } from "./send-command.js";

const NO_GUESTS = { json: { guests: [], invitations: [] }, lines: ["you have no guests"] };

export function addGuestCommands(program: Command): void {
  const role = new Option(
    "--role <watch|drive|approve>",
    "watch; drive, which also clicks and types; or approve, which answers requests",
  );
  forwarded(
    program
      .command("invite")
      .description("make a single-use link and join code for a guest (the owner's)")
      .addOption(role.choices(["watch", "drive", "approve"]).makeOptionMandatory())
      .option("--tab <tabs...>", "the tabs to share, such as t1 t3")
      .addOption(new Option("--all-tabs", "share every tab that the project's agents open").conflicts("tab"))
      .option("--expires <duration>", "how long the invitation can be used (default: 1h)")
      .option("--stay <duration>", "how long the guest may stay once admitted (default: 12h)")
      .option("--name <name>", "the guest's name, instead of one that they choose"),
  );
  const guests = program.command("guests").description("list guests and open invitations");
  forwarded(guests.allowExcessArguments(false), NO_GUESTS);
  forwarded(guests.command("share <name> <tab...>").description("show a guest more tabs (the owner's)"));
  forwarded(guests.command("unshare <name> <tab...>").description("stop showing a guest these tabs"));
  forwarded(guests.command("remove <name>").description("remove a guest at once, or withdraw an invitation"));
}
