import { type Command, Option } from "commander";
import { Home } from "../store/home.js";
import { DaemonClient } from "../wire/client.js";
import { splitContinuation } from "../wire/continuation.js";
import { identityOf } from "./agent-options.js";
import { exitStatus, readStdin } from "./tool-commands.js";

interface SendOptions {
  provider: string[];
  newTab?: boolean;
  reuseTab?: boolean;
}

async function chat(command: Command, input: object, shape: (chats: unknown[]) => unknown): Promise<void> {
  const client = new DaemonClient(new Home(), identityOf(command, "cli", true));
  const result = await client.call("browser_chat", input);
  const chats = result.data as { state: string }[] | undefined;
  const { json } = command.opts<{ json?: boolean }>();
  if (json && chats) console.log(JSON.stringify(shape(chats)));
  if (json ? result.status !== "ok" : result.status === "error") console.error(result.text);
  else if (!json) await printPages(client, result.text);
  client.close();
  process.exitCode = exitStatus(result) || (chats?.some(({ state }) => state === "failed") ? 1 : 0);
}

/** A shell has room for a whole answer. */
async function printPages(client: DaemonClient, first: string): Promise<void> {
  for (let result = first; ; ) {
    const { text, next } = splitContinuation(result);
    console.log(text);
    if (!next) return;
    result = (await client.call(next.tool, next.input)).text;
  }
}

export function addChatCommands(program: Command): void {
  program
    .command("send")
    .description("type a prompt into web chat sites in parallel, and print an id for each")
    .argument("<prompt>", "the prompt, or - to read it from standard input")
    .requiredOption(
      "--provider <names>",
      "chatgpt, gemini, grok or your own, with commas",
      (names: string, earlier: string[] = []) => [...earlier, names],
    )
    .addOption(new Option("--new-tab", "open a tab for each, and take none from the pool").conflicts("reuseTab"))
    .option("--reuse-tab", "continue your last conversation with each, in its tab")
    .option("--json", "print [{id, provider, tab}]")
    .action(async (given: string, { provider: providers, newTab, reuseTab }: SendOptions, command: Command) => {
      const prompt = given === "-" ? (await readStdin()).trimEnd() : given;
      await chat(command, { action: "send", providers, prompt, new_tab: reuseTab ? false : newTab }, (chats) => chats);
    });
  program
    .command("poll <id>")
    .description("print a chat's state and its answer so far")
    .option("--wait", "until it is complete or needs the owner, within wait_budget")
    .option("--json", "print {id, state, text}; a list of those for several ids")
    .action((id: string, { wait }: { wait?: boolean }, command: Command) =>
      chat(command, { action: "poll", id, wait }, (chats) => (chats.length === 1 ? chats[0] : chats)),
    );
}
