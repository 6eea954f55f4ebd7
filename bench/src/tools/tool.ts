import type { Connection, ServerCommand } from "../connection.js";
import type { Memory } from "../processes.js";

/** What a row asks of a tool. Each step gives what the tool saw in the page, never an echo of the request. */
export interface Driver {
  navigate(url: string): Promise<string>;
  /** The first reply of a snapshot. */
  snapshot(): Promise<string>;
  /** For a tool that cuts its replies: the one after this, if there is one. */
  more?(reply: string): Promise<string | undefined>;
  /** `shownIn` is a CSS selector for where the change will appear, for tools that must be told where to look. */
  click(ref: string, shownIn: string): Promise<string>;
  fill(ref: string, value: string): Promise<string>;
  /** Fills and sends the widget form, and gives the page that follows. `scripted` lets a peer do it without looking. */
  apply(scripted: boolean): Promise<string>;
  /** Another look, when a click's change had not yet appeared. */
  look(shownIn: string): Promise<string>;
}

/** Where one running copy of a tool keeps everything. */
export interface Place {
  folder: string;
  chromium: string;
  /** Points temporary files and caches into the folder. */
  env: Record<string, string>;
}

export interface Tool {
  /** Its name in `--tools`. */
  id: string;
  label: string;
  version(): string;
  /** Whether the time targets are set against this tool. */
  baseline?: boolean;
  /** Writes the tool's configuration, and gives the command of its MCP server. */
  configure(place: Place): ServerCommand;
  /** The server's arguments for sizing `tools/list`, if the timed ones turn on more tools than it has by default. */
  defaultArgs?: string[];
  driver(mcp: Connection): Driver;
  /** Ends whatever outlives the MCP server. */
  stop?(server: ServerCommand): Promise<void>;
  daemonMemory?(server: ServerCommand): Promise<Memory | undefined>;
}
