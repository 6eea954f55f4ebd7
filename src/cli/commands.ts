import type { Command } from "commander";
import { addChatCommands } from "./chat-commands.js";
import { addDaemonCommands } from "./daemon-commands.js";
import { addDashboardCommand } from "./dashboard-command.js";
import { addFlowCommands } from "./flow-commands.js";
import { addGuestCommands } from "./guest-commands.js";
import { addHookCommand } from "./hook-command.js";
import { addJoinCommand } from "./join-command.js";
import { addLogCommand } from "./log-command.js";
import { addOwnerCommands } from "./owner-commands.js";
import { addPolicyCommands } from "./policy-commands.js";
import { addProjectCommands } from "./project-commands.js";
import { addRecordCommand } from "./record-command.js";
import { addSecretCommands } from "./secret-commands.js";
import { addServingCommands } from "./serving-commands.js";
import { addSetupClients } from "./setup-clients.js";
import { addSetupExtension } from "./setup-extension.js";
import { addTabCommands } from "./tab-commands.js";

/** All but those with which agents call tools. */
export function addCommands(program: Command): void {
  addDaemonCommands(program);
  addDashboardCommand(program);
  addGuestCommands(program);
  addRecordCommand(program);
  addOwnerCommands(program);
  addFlowCommands(program, async (request) => (await import("../replay/replay.js")).replay(request));
  addSecretCommands(program);
  addServingCommands(program);
  addJoinCommand(program);
  addChatCommands(program);
  addPolicyCommands(program);
  addLogCommand(program);
  const setup = program.command("setup").description("connect tabwarden to other programs").showHelpAfterError();
  addSetupClients(setup);
  addSetupExtension(setup);
  addHookCommand(program);
  const project = program.command("project").description("the project's state, report and tab limit");
  addProjectCommands(project);
  addTabCommands(program, project);
  program
    .command("doctor")
    .description("check the set-up, and say how to mend what is wrong")
    .option("--report [file]", "write a bug report without private details, to standard output or a new file")
    .option("--json", "print {ok, checks}; a report adds versions, settings and log")
    .action(async (options: { json?: boolean; report?: string | true }) => {
      process.exitCode = (await (await import("../doctor/doctor.js")).runDoctor(options)) ? 0 : 1;
    });
  program
    .command("demo")
    .description("watch several scripted agents work at once on a bundled site, in a throwaway home")
    .option("--dashboard", "show it in the dashboard (the default at a terminal)")
    .option("--no-dashboard", "only tell it here")
    .option("--json", "print {ok, agents, checks}")
    .action(async (options: { json?: boolean; dashboard?: boolean }) => {
      process.exitCode = (await (await import("../demo/demo.js")).runDemo(options)) ? 0 : 1;
    });
}
