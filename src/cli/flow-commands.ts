// Facts, playbooks and saved runs.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Replay, ReplayOptions } from "../wire/replay.js";
import { type AgentOptions, identityOf } from "./agent-options.js";
import { CommandSession, forwarded, printOutcome } from "./send-command.js";

function lineNumbers(text: string, earlier: number[] = []): number[] {
  if (/^\d+(,\d+)*$/.test(text)) return [...earlier, ...text.split(",").map(Number)];
  throw new InvalidArgumentError("Pass line numbers, such as 3,7.");
}

function pairs(text: string, earlier: string[] = []): string[] {
  if (text.indexOf("=") > 0) return [...earlier, text];
  throw new InvalidArgumentError("Pass NAME=VALUE.");
}

function addRunCommand(playbook: Command, replay: Replay): void {
  playbook
    .command("run <name>")
    .description("replay a playbook with no model: once, or once for each row of a CSV file")
    .option("--var <name=value>", "a variable; give a name twice for a list", pairs)
    .option("--csv <file>", "rows, under a header that names the variables")
    .option("--resume", "run only the rows of which nothing has been sent")
    .option("--retry <lines>", "with --resume: send the rows on these lines again", lineNumbers)
    .addOption(new Option("--again", "submit every row, even those submitted before").conflicts(["resume", "retry"]))
    .option("--out <file>", "where the results go (default: FILE.results.csv)")
    .option("--encoding <name>", "the file's encoding, if not UTF-8, UTF-16 or Windows-1252")
    .option("--dry-run", "check the steps and rows, and run nothing")
    .option("--json", "print JSON")
    .action(async (name: string, options: ReplayOptions, command: Command) => {
      const stray = (["resume", "retry", "again", "out", "encoding"] as const).find((key) => key in options);
      if (stray && options.csv === undefined) command.error(`bad_input: --${stray} needs --csv. Nothing was done.`);
      const outcome = await CommandSession.run(command, (session) =>
        replay({
          name,
          options,
          identity: identityOf(command, "cli", true),
          isNamed: command.optsWithGlobals<AgentOptions>().agent !== undefined,
          send: (called, input) => session.send(called, input),
        }),
      );
      printOutcome(command, outcome);
    });
}

export function addFlowCommands(program: Command, replay: Replay): void {
  const fact = program.command("fact").description("keep the owner's details, to be typed as {{fact:NAME}}");
  forwarded(fact.command("set <name> <value>").description("store a fact"));
  forwarded(fact.command("list").description("list the facts"));
  forwarded(fact.command("remove <name>").description("forget a fact"));

  const playbook = program.command("playbook").description("list, show and replay saved steps");
  forwarded(playbook.command("list").description("list the playbooks, with their sites and variables"));
  forwarded(playbook.command("show <name>").description("print a playbook"));
  forwarded(playbook.command("remove <name>").description("delete a playbook"));
  addRunCommand(playbook, replay);

  forwarded(program.command("runs").description("list the project's saved runs, which browser_task resume carries on"));
}
