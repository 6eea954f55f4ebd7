// What tabwarden's entry among a client's servers should hold.
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isOurProgram } from "../../core/program-name.js";
import { Home, realPathOrSelf } from "../../store/home.js";
import type { Client, Scope } from "./clients.js";
import { type Fields, isFields, valueAt } from "./format.js";

export interface Change {
  /** Within the entry. */
  path: string[];
  before: unknown;
  after: unknown;
}

/** Options for the server, such as `--profile`, with the values that `setup` was given. */
export type Flags = Record<string, string | undefined>;

/** Links that outlive an upgrade of Node, as a versioned folder does not. */
const LASTING_NODES = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/home/linuxbrew/.linuxbrew/bin/node"];
const NODE = /(?:^|[\\/])node(?:js|\.exe)?$/i;
const PACKAGE_RUNNER = /(?:^|[\\/])(?:npx|npm|pnpm|pnpx|yarn|bunx|cmd)(?:\.\w+)?$/i;

export const SCRIPT: string = join(__dirname, "..", "bin", "tabwarden.cjs");

/** A full path: a client started from the desktop has no shell's `PATH`. */
function nodePath(): string {
  return LASTING_NODES.find((link) => realPathOrSelf(link) === process.execPath) ?? process.execPath;
}

function environment(): Fields | undefined {
  const { TABWARDEN_HOME, TABWARDEN_BROWSER } = process.env;
  if (!TABWARDEN_HOME && !TABWARDEN_BROWSER) return undefined;
  return {
    ...(TABWARDEN_HOME && { TABWARDEN_HOME: new Home().path }),
    ...(TABWARDEN_BROWSER && { TABWARDEN_BROWSER }),
  };
}

function withFlags(args: unknown[], flags: Flags): unknown[] {
  return Object.entries(flags).reduce((list, [flag, value]) => {
    if (value === undefined) return list;
    const at = list.findIndex((word) => word === flag || String(word).startsWith(`${flag}=`));
    return at < 0 ? list.concat(flag, value) : list.toSpliced(at, list[at] === flag ? 2 : 1, flag, value);
  }, args);
}

export function newEntry({ defaults, forwards = [], projectArgs = [] }: Client, scope: Scope, flags: Flags): Fields {
  const env = environment();
  return {
    ...defaults,
    command: nodePath(),
    args: withFlags([SCRIPT, "mcp", ...(scope === "project" ? projectArgs : [])], flags),
    ...(forwards.length > 0 && { env_vars: forwards }),
    ...(env && { env }),
  };
}

/** With the user's own arguments, to Node and to tabwarden. Nothing, if the entry starts it in some way of their own. */
function argumentsFor({ command, args = [] }: Fields): unknown[] | undefined {
  if (typeof command !== "string" || !Array.isArray(args)) return undefined;
  const at = [command, ...args].findIndex((word) => isOurProgram(String(word)));
  if (at < 0 || (at > 0 && !NODE.test(command) && !PACKAGE_RUNNER.test(command))) return undefined;
  const own = args.slice(at);
  return [
    ...(NODE.test(command) ? args.slice(0, at - 1) : []),
    SCRIPT,
    ...(own.includes("mcp") ? [] : ["mcp"]),
    ...own,
  ];
}

/** What brings an entry up to date; nothing if that cannot be told. */
export function changesTo(entry: unknown, { forwards = [] }: Client, flags: Flags): Change[] | undefined {
  const args = isFields(entry) && argumentsFor(entry);
  if (!args) return undefined;
  const wanted: [string[], unknown][] = [
    [["command"], nodePath()],
    [["args"], withFlags(args, flags)],
  ];
  // A list of the user's own is their choice.
  if (forwards.length > 0 && !entry.env_vars) wanted.push([["env_vars"], forwards]);
  const env = environment();
  if (env && !isFields(entry.env)) wanted.push([["env"], env]);
  else for (const [name, value] of Object.entries(env ?? {})) wanted.push([["env", name], value]);
  return wanted
    .map(([path, after]) => ({ path, before: valueAt(entry, path), after }))
    .filter(({ before, after }) => !isDeepStrictEqual(before, after));
}
