import { type Command, Option } from "commander";
import { Failure } from "../core/errors.js";
import { forwarded, printOutcome, sendCommand } from "./send-command.js";
import { Terminal } from "./terminal.js";

const MAX_INPUT = 100_000;
const PROMPTS = { text: "The value", totp: "The key or otpauth:// address", basic: "USER:PASSWORD" };

interface SetOptions {
  domain: string[];
  kind: keyof typeof PROMPTS;
}

async function piped(): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    text += chunk;
    if (text.length > MAX_INPUT) throw new Failure("bad_input", "that is too long for a secret. Nothing was stored.");
  }
  // `echo` adds a line ending, and PowerShell a byte-order mark.
  return text.replace(/^\ufeff|\r?\n$/g, "");
}

async function typed(prompt: string): Promise<string> {
  const terminal = Terminal.open();
  try {
    return (await terminal?.ask(`${prompt} (not shown): `, { hidden: true })) ?? "";
  } finally {
    terminal?.close();
  }
}

export function addSecretCommands(program: Command): void {
  const secret = program.command("secret").description("keep passwords and keys that agents may type but not read");
  secret
    .command("set <name>")
    .description("store the value on standard input, or ask for it (the owner's)")
    .requiredOption(
      "--domain <host>",
      "where it may be typed, such as example.com or *.example.com; repeat for more",
      (hosts: string, earlier: string[] = []) => [...earlier, ...hosts.split(",")],
    )
    .addOption(
      new Option("--kind <kind>", "totp types the current code; basic, USER:PASSWORD, answers HTTP prompts")
        .choices(Object.keys(PROMPTS))
        .default("text"),
    )
    .option("--json", "print JSON")
    .action(async (name: string, { domain: domains, kind }: SetOptions, command: Command) => {
      const value = process.stdin.isTTY ? await typed(PROMPTS[kind]) : await piped();
      printOutcome(command, await sendCommand(command, "secret set", { name, domains, kind, value }));
    });
  forwarded(secret.command("list").description("list their names, kinds and domains"));
  forwarded(secret.command("remove <name>").description("forget one (the owner's)"));
}
