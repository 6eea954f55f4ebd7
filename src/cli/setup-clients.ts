import { type Command, Option } from "commander";
import type { ClientName } from "../setup/clients/clients.js";
import type { Registration, Wish } from "../setup/clients/register.js";
import type { AgentOptions } from "./agent-options.js";

const TITLES: Record<ClientName, string> = {
  claude: "Claude Code",
  codex: "Codex",
  cursor: "Cursor",
  vscode: "VS Code",
};

type Options = AgentOptions & Partial<Pick<Wish, "scope" | "print" | "remove">> & { json?: boolean };

function explain({ client, file, action, written, change }: Registration, isRemoval: boolean): string[] {
  if (action === "none") return [`${file} ${isRemoval ? "has no entry for tabwarden" : "is up to date"}.`];
  const verb = { add: ["Added", "to"], update: ["Updated", "in"], remove: ["Removed", "from"] }[action];
  if (!written) return [`Would ${action} tabwarden ${verb[1]} ${file}:`, ...change];
  return [`${verb[0]} tabwarden ${verb[1]} ${file}. Restart ${TITLES[client]} for that to take effect.`];
}

async function run(client: ClientName, command: Command): Promise<void> {
  const { json, agent, profile, scope, ...options } = command.optsWithGlobals<Options>();
  if (scope === "user" && options.project) command.error("error: --project goes with --scope project");
  const wish = { ...options, client, scope: scope ?? (options.project ? "project" : "user") };
  const flags = { "--agent": agent, "--profile": profile };
  const registration = (await import("../setup/clients/register.js")).register({ ...wish, flags });
  if (json) return console.log(JSON.stringify(registration));
  console.log(explain(registration, wish.remove === true).join("\n"));
  for (const note of registration.notes) console.error(`note: ${note}`);
}

export function addSetupClients(setup: Command): void {
  for (const [client, title] of Object.entries(TITLES))
    setup
      .command(client)
      .description(`add tabwarden to ${title}'s MCP servers, and leave its other settings as they are`)
      .addOption(new Option("--scope <scope>", "whose settings (default: user)").choices(["user", "project"]))
      .option("--print", "show the change, and write nothing")
      .option("--remove", "take the entry out")
      .option("--json", "print {client, scope, file, action, written, change, notes}")
      .action((_options: unknown, command: Command) => run(client as ClientName, command));
}
