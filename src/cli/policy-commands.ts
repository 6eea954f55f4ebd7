import type { Command } from "commander";
import { CommandSession, forwarded, printOutcome } from "./send-command.js";

export function addPolicyCommands(program: Command): void {
  const policy = program.command("policy").description("the rules on where agents go");
  forwarded(policy.command("check <url>").description("say whether agents may open an address, and by which rule"));
  program
    .command("trust")
    .description("accept what this project's policy files loosen (the owner's)")
    .option("--json", "print JSON")
    .action(async (_options: unknown, command: Command) => {
      const outcome = await CommandSession.run(command, async (session) => {
        const { lines: shown } = await session.send("trust check");
        return session.send("trust", { shown });
      });
      printOutcome(command, outcome);
    });
}
