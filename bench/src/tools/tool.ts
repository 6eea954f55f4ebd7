import type { Connection, Endpoint, ServerCommand } from "../connection.js";
import type { Memory } from "../processes.js";

/** What a row asks of a tool. Each step gives what the tool saw in the page, never an echo of the request. */
export interface Driver {
  /** For the floor, which has no MCP server to connect to. */
  open?(): Promise<void>;
  navigate(url: string): Promise<string>;
  /** The first reply of a snapshot. */
  snapshot(): Promise<string>;
  /** For a tool that cuts its replies: the one after this, if there is one. */
  more?(reply: string): Promise<string | undefined>;
  /** The tool's handle for a control such as `button "Save"`, if its snapshots do not write it as `ref=`. */
  refOf?(snapshot: string, control: string): string;
  /** `shownIn` is a CSS selector for where the change will appear, for tools that can be told where to look. */
  click(ref: string, shownIn: string): Promise<string>;
  fill(ref: string, value: string): Promise<string>;
  /** Opens, fills and sends the widget form, and gives the page that follows. `scripted`: without looking. */
  apply(url: string, scripted: boolean): Promise<string>;
  /** Goes through the checkout, and gives the receipt's page. Unless `scripted`, it sees each page before it acts there. */
  checkOut(url: string, scripted: boolean): Promise<string>;
  /** Opens a page and gives the passages that have the phrase. `scripted`: by any means, not only a search tool. */
  find(url: string, phrase: string, scripted: boolean): Promise<string>;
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
  /** Writes the tool's configuration, and gives the command of its MCP server. */
  configure(place: Place): ServerCommand;
  /** The server's arguments for sizing `tools/list`, if the timed ones turn on more tools than it has by default. */
  defaultArgs?: string[];
  driver(mcp: Connection, server: ServerCommand): Driver;
  /**
   * Where the agent of this index connects, when several share one browser. The one before it has a page by then.
   * A tool without this shares its browser unasked.
   */
  share?(server: ServerCommand, index: number): Promise<Endpoint>;
  /** Ends whatever outlives the MCP server. */
  stop?(server: ServerCommand): Promise<void>;
  daemonMemory?(server: ServerCommand): Promise<Memory | undefined>;
}

export function refIn(snapshot: string, control: string): string {
  const ref = new RegExp(`${control}.*\\bref=(\\w+)`).exec(snapshot)?.[1];
  if (!ref) throw new Error(`no ref for ${control} in:\n${snapshot.slice(0, 1000)}`);
  return ref;
}
