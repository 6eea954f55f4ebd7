import { type Command, InvalidArgumentError } from "commander";
import { parseDuration } from "../core/duration.js";
import { forwarded } from "./send-command.js";

function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,6}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Pass a whole number of at least ${least}.`);
  };
}

function duration(text: string): string {
  if (parseDuration(text) !== undefined) return text;
  throw new InvalidArgumentError("Pass a duration with a unit, such as 0s, 45s, 30m or 2h.");
}

export function addTabCommands(program: Command, project: Command): void {
  forwarded(
    program
      .command("tab-cleanup")
      .description("close the project's idle tabs that nothing protects, and say why each was closed or kept")
      .option("--idle-after <duration>", "close those idle for this long (default: idle_after in the config)", duration)
      .option("--max-tabs <n>", "then close the longest idle until no more than this many are open", wholeNumber(0))
      .option("--include-untracked", "also the tabs in managed profiles that no agent opened (the owner's)")
      .option("--all", "of every project")
      .option("--dry-run", "close nothing"),
  );
  forwarded(program.command("tab-close <id>").description("close one tab, whatever protects it (the owner's)"));
  forwarded(
    program
      .command("take-back <tab>")
      .description("end an agent's loan of one of your tabs, and put it back; or retry a return that failed")
      .option("--forget", "give up on a tab that cannot be returned (the owner's)"),
  );
  forwarded(
    project
      .command("limit")
      .description("set how many tabs this project may have (the owner's)")
      .argument("<tabs>", "a number, or default", (text) => (text === "default" ? text : wholeNumber(1)(text))),
  );
}
