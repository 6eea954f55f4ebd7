import { Argument, type Command } from "commander";

export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("answer a hook of Claude Code or Codex, given as JSON on standard input; the plugin runs it")
    .addArgument(new Argument("<event>").choices(["session-start", "pre-tool-use"]))
    .action(async (event: string) => (await import("../hook/hook.js")).runHook(event, program));
}
