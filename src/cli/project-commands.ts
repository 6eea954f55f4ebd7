import { type Command, Option } from "commander";
import { forwarded } from "./send-command.js";

export function addProjectCommands(project: Command): void {
  forwarded(project.command("status").description("show its state, its monitoring and its latest checks"));
  forwarded(project.command("report").description("export its tabs, checkpoints, URLs, failures and checks"));
  forwarded(project.command("pause").description("stop its agents and its schedule, and release its tabs"));
  forwarded(project.command("resume").description("let its agents and its queue go on"));
  forwarded(
    project
      .command("end")
      .description("end its tasks and its schedule, release its tabs, and say what remains")
      .addOption(new Option("--outcome <outcome>", "how it went").choices(["done", "failed", "cancelled"])),
  );
}
