// `call`, and a short form for each tool of the manifest.
import { type Command, Option } from "commander";
import { messageOf } from "../core/errors.js";
import type { AgentClient } from "../wire/client.js";
import type { ManifestTool, PropertySchema } from "../wire/manifest.js";
import type { CallResult } from "../wire/messages.js";
import { identityOf } from "./agent-options.js";
import { clientFor, isJoined } from "./clients.js";
import { printOutcome, sendCommand } from "./send-command.js";

type Input = Record<string, unknown>;

export function exitStatus({ status, misuse }: CallResult): number {
  return status === "ok" ? 0 : status === "pending" ? 3 : misuse ? 2 : 1;
}

async function inNewTab(client: AgentClient, tool: string, input: Input): Promise<CallResult> {
  if (/^(browser_)?navigate$/.test(tool) && input.url && !input.find)
    return client.call("browser_tabs", { ...input, action: "new" });
  if (/^(browser_)?chat$/.test(tool)) return client.call(tool, { ...input, new_tab: true });
  if (/^(browser_)?tabs$/.test(tool)) return client.call(tool, input);
  const opened = await client.call("browser_tabs", { action: "new" });
  if (opened.status === "ok") return client.call(tool, input);
  return {
    ...opened,
    text: `${opened.text}\nnote: ${tool} was not sent; once you have the tab, run it without --new-tab`,
  };
}

async function callTool(command: Command, tool: string, input: Input): Promise<void> {
  const { tab, json, newTab } = command.opts<{ tab?: string; json?: boolean; newTab?: boolean }>();
  const client = await clientFor(identityOf(command, "cli", true), "shell");
  const result = await (newTab
    ? inNewTab(client, tool, input)
    : client.call(tool, tab === undefined ? input : { ...input, tab }));
  client.close?.();
  const { text, status, image } = result;
  const unseen =
    image && /^screenshot: inline /m.test(text)
      ? "\nnote: a shell cannot show an inline image; pass --json for its data, or leave inline out for a file"
      : "";
  process.stdout.write(
    json ? `${JSON.stringify({ status, isError: status === "error", text, image })}\n` : `${text}${unseen}\n`,
  );
  process.exitCode = exitStatus(result);
}

function withCallOptions(command: Command): Command {
  return command
    .option("--tab <id>", "the tab to use (default: your current one)")
    .addOption(
      new Option("--new-tab", "use a further tab, which becomes your current one").conflicts(["tab", "reuseTab"]),
    )
    .option("--reuse-tab", "use your current tab, or else one from the pool (the default)")
    .option("--json", "print {status, isError, text}");
}

export async function readStdin(): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) text += chunk;
  return text;
}

export function addCallCommand(program: Command): void {
  withCallOptions(program.command("call"))
    .description("call a tool with its arguments as JSON")
    .argument("<tool>", "such as browser_navigate")
    .argument("[json]", "the arguments, or - to read them from standard input", "{}")
    .action(async (tool: string, json: string, _options: unknown, command: Command) => {
      let input: unknown;
      try {
        input = JSON.parse((json === "-" ? await readStdin() : json).trim());
      } catch (error) {
        command.error(
          `bad_input: the arguments are not JSON (${messageOf(error)}). Nothing was done. Pass them like '{"url":"example.com"}'.`,
        );
      }
      if (typeof input !== "object" || input === null || Array.isArray(input))
        command.error("bad_input: the arguments must be a JSON object. Nothing was done.");
      await callTool(command, tool, input as Input);
    });
}

function isWordList({ type, items }: PropertySchema): boolean {
  return type === "array" && items?.type === "string";
}

function help(property: PropertySchema): string {
  const values = (property.enum ?? property.anyOf?.[0]?.enum)?.join(", ");
  const json = property.type === "object" || property.items?.type === "object" ? "as JSON" : undefined;
  return [property.description, values, json].filter(Boolean).join(": ");
}

function optionFor(key: string, property: PropertySchema): Option {
  const flag = `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`).replaceAll("_", "-")}`;
  return new Option(
    property.type === "boolean" ? flag : `${flag} <value${isWordList(property) ? "..." : ""}>`,
    help(property),
  );
}

/** The values given by position. Too few of them go to the required arguments first, as in `type TEXT`. */
function byPosition(keys: string[], required: string[], values: unknown[]): Input {
  const given = values.filter((value) => value !== undefined && !(Array.isArray(value) && value.length === 0));
  const takers =
    given.length < keys.length && given.length === keys.filter((key) => required.includes(key)).length
      ? keys.filter((key) => required.includes(key))
      : keys;
  return Object.fromEntries(given.map((value, index) => [takers[index], value]));
}

export function addShortForm(program: Command, { name, description, inputSchema, cli }: ManifestTool): void {
  const { properties, required = [] } = inputSchema;
  const [short = name, ...aliases] = cli.names;
  const command = program
    .command(short)
    .aliases(aliases)
    .description(description)
    .summary(description.split(/[.:;] /)[0]?.replace(/\.$/, "") ?? "");
  for (const key of cli.positionals)
    command.argument(`[${key}${isWordList(properties[key] ?? {}) ? "..." : ""}]`, help(properties[key] ?? {}));
  const options = Object.entries(properties)
    .filter(([key]) => !["tab", "agent", "profile", "new_tab"].includes(key))
    .map(([key, property]) => ({ key, option: optionFor(key, property).hideHelp(cli.positionals.includes(key)) }));
  for (const { option } of options) command.addOption(option);
  if (name === "browser_tabs") {
    command
      .summary("Explain the project's tabs and its queue, or manage your own")
      .description(`Without an action, explain each of the project's tabs and its queue. With one: ${description}`)
      .option("--all", "without an action: those of every project");
  }
  withCallOptions(command).action(async () => {
    const flags = options
      .map(({ key, option }) => [key, command.getOptionValue(option.attributeName())])
      .filter(([, value]) => value !== undefined);
    const input: Input = {
      ...byPosition(cli.positionals, required, command.processedArgs),
      ...Object.fromEntries(flags),
    };
    if (name === "browser_tabs" && Object.keys(input).length === 0)
      return (await isJoined(identityOf(command, "cli", true)))
        ? callTool(command, name, { action: "list" })
        : printOutcome(command, await sendCommand(command, "tabs", command.opts()));
    // `tabs close t3` reads better than `tabs close --tab t3`.
    if (name === "browser_tabs" && input.action !== undefined && input.action !== "new" && input.url !== undefined) {
      if (input.action === "list" || !/^t\d+$/i.test(String(input.url)))
        command.error(
          `bad_input: ${short} ${input.action} cannot take ${input.url}. Nothing was done. A tab's id is like t3.`,
        );
      return callTool(command, name, { ...input, tab: input.url, url: undefined });
    }
    return callTool(command, name, input);
  });
}
