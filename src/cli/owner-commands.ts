import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { Failure } from "../core/errors.js";
import type { CommandOutcome } from "../wire/messages.js";
import { CommandSession, forwarded, printOutcome, sendCommand } from "./send-command.js";
import { stepThrough } from "./step-through.js";

async function newKey(session: CommandSession): Promise<string> {
  const terminal = process.stdin.isTTY ? session.terminal : undefined;
  if (!terminal) return (await text(process.stdin)).replace(/\r?\n$/, "");
  const key = (await terminal.ask("The new key: ", { hidden: true })) ?? "";
  if (key === (await terminal.ask("The new key again: ", { hidden: true }))) return key;
  throw new Failure("bad_input", "the two keys differ. Nothing was changed. Try again.");
}

async function setKey(session: CommandSession): Promise<CommandOutcome> {
  await session.send("key check");
  return session.send("key set", { key: await newKey(session) });
}

function addRequestCommands(program: Command): void {
  forwarded(program.command("requests").description("list what waits for the owner; starts nothing"), {
    json: [],
    lines: ["nothing waits for you"],
  });
  program
    .command("approve [id]")
    .description("allow a request, or step through all that wait (the owner's)")
    .addOption(new Option("--scope <scope>", "what the yes covers").choices(["once", "task", "always"]))
    .option("--with-actions", "on a sensitive site, allow clicks and submissions as well as reading")
    .option("--json", "print JSON")
    .action(
      async (
        id: string | undefined,
        { scope, withActions }: { scope?: string; withActions?: boolean },
        command: Command,
      ) => {
        const outcome = await CommandSession.run(command, (session) =>
          id === undefined ? stepThrough(session, scope) : session.send("approve", { id, scope, withActions }),
        );
        printOutcome(command, outcome);
      },
    );
  forwarded(
    program
      .command("deny <id>")
      .description("refuse a request (the owner's)")
      .option("--note <text>", "a word for the agent or guest who asked"),
  );
  const grants = forwarded(program.command("grants").description("list what is approved for always"));
  forwarded(grants.command("revoke <id>").description("take such an approval back (the owner's)"));
}

export function addOwnerCommands(program: Command): void {
  addRequestCommands(program);
  program
    .command("key")
    .description("the key that proves the owner")
    .command("set")
    .description("set the key, typed twice or on standard input (the owner's)")
    .option("--json", "print JSON")
    .action(async (_options: unknown, command: Command) =>
      printOutcome(command, await CommandSession.run(command, setKey)),
    );
  forwarded(
    program.command("pause [name]").description("stop every agent, or the one of this name, before its next input"),
  );
  forwarded(
    program
      .command("resume [name]")
      .description("let every agent, or one, go on after a pause or a login (the owner's)"),
  );
  program
    .command("login [url]")
    .description("open the profile as a plain browser to sign in, with agents paused (the owner's)")
    .option("--json", "print JSON")
    .action(async (url: string | undefined, _options: unknown, command: Command) => {
      // The window belongs on the owner's desktop, which whoever started the daemon may not have had.
      const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR, XDG_SESSION_TYPE, SSH_CONNECTION } = process.env;
      const desktop = { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR, XDG_SESSION_TYPE, SSH_CONNECTION };
      printOutcome(command, await sendCommand(command, "login", { url, desktop }));
    });
}
