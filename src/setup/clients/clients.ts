// Where each MCP client keeps its servers, and what it wants in an entry.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Fields, Format } from "./format.js";
import { jsonFormat } from "./json.js";
import { tomlFormat } from "./toml.js";

export type ClientName = "claude" | "codex" | "cursor" | "vscode";
export type Scope = "user" | "project";

export interface Client {
  format: Format;
  /** The key that holds the servers. */
  servers: string;
  userFile(): string;
  /** Relative to the project. */
  projectFile: string;
  /** What a new entry starts with. */
  defaults: Fields;
  /** Variables that the client withholds from a server unless its entry names them. */
  forwards?: string[];
  /** Arguments of a new entry in a project's file. */
  projectArgs?: string[];
  notes: Partial<Record<Scope, string>>;
}

function claudeFile(): string {
  const folder = process.env.CLAUDE_CONFIG_DIR;
  // Claude Code still prefers the file of its early versions, where there is one.
  const early = join(folder || join(homedir(), ".claude"), ".config.json");
  return existsSync(early) ? early : join(folder || homedir(), ".claude.json");
}

function vscodeData(): string {
  const { VSCODE_PORTABLE, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (VSCODE_PORTABLE) return join(VSCODE_PORTABLE, "user-data");
  if (process.platform === "win32") return join(APPDATA || join(homedir(), "AppData", "Roaming"), "Code");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "Code");
  return join(XDG_CONFIG_HOME || join(homedir(), ".config"), "Code");
}

/** Without these, a daemon that Codex starts on Linux has no window, keychain or notifications. */
const DESKTOP = ["DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"];

export const CLIENTS: Record<ClientName, Client> = {
  claude: {
    format: jsonFormat({ comments: false }),
    servers: "mcpServers",
    userFile: claudeFile,
    projectFile: ".mcp.json",
    defaults: { type: "stdio" },
    notes: { project: "Claude Code asks once before it uses a project's server." },
  },
  codex: {
    format: tomlFormat,
    servers: "mcp_servers",
    userFile: () => join(process.env.CODEX_HOME || join(homedir(), ".codex"), "config.toml"),
    projectFile: join(".codex", "config.toml"),
    defaults: {},
    forwards: process.platform === "linux" ? DESKTOP : [],
    notes: { project: "Codex reads a project's file only once you trust the project there." },
  },
  cursor: {
    format: jsonFormat({ comments: true }),
    servers: "mcpServers",
    userFile: () => join(homedir(), ".cursor", "mcp.json"),
    projectFile: join(".cursor", "mcp.json"),
    defaults: { type: "stdio" },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills it in
    projectArgs: ["--project", "${workspaceFolder}"],
    notes: {
      user: "Cursor may start this server in your home folder, where no project's files or policy apply. For those, add --scope project.",
    },
  },
  vscode: {
    format: jsonFormat({ comments: true }),
    servers: "servers",
    userFile: () => join(vscodeData(), "User", "mcp.json"),
    projectFile: join(".vscode", "mcp.json"),
    defaults: { type: "stdio" },
    notes: {
      user: "VS Code may start this server in your home folder, where no project's files or policy apply. For those, add --scope project.",
    },
  },
};
