// `tabwarden setup CLIENT`: plans the change, proves on the parsed text that it is the only one, and writes it.
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure } from "../../core/errors.js";
import { Home } from "../../store/home.js";
import { findProject } from "../../store/project.js";
import { CLIENTS, type Client, type ClientName, type Scope } from "./clients.js";
import { type Change, changesTo, type Flags, newEntry, SCRIPT } from "./entry.js";
import { BrokenText, type Format, isFields, valueAt, withValue } from "./format.js";
import { SettingsFile } from "./settings-file.js";

const NAME = "tabwarden";

export interface Wish {
  client: ClientName;
  scope: Scope;
  project?: string | undefined;
  flags: Flags;
  remove?: boolean;
  print?: boolean;
}

export interface Registration {
  client: ClientName;
  scope: Scope;
  file: string;
  action: "add" | "update" | "remove" | "none";
  written: boolean;
  /** The change, for a person. It shows nothing else of the file, which may hold tokens. */
  change: string[];
  notes: string[];
}

type Plan = Pick<Registration, "action" | "change"> & { edits: Omit<Change, "before">[] };

function settingsIn({ path, text }: SettingsFile, { format, servers }: Client): unknown {
  const refuse = (where: string, problem: string): Failure =>
    new Failure("bad_input", `${where}: ${problem}. Nothing was changed. Mend the file, and try again.`);
  try {
    const settings = format.parse(text);
    if (!isFields(settings)) throw refuse(`${path}:1`, "the file holds no map of settings");
    if (isFields(settings[servers] ?? {})) return settings;
    const line = text.slice(0, Math.max(0, text.indexOf(servers))).split("\n").length;
    throw refuse(`${path}:${line}`, `${servers} is no map of names to servers`);
  } catch (error) {
    throw error instanceof BrokenText ? refuse(`${path}:${error.line}`, error.message) : error;
  }
}

function describe({ path, before, after }: Change): string[] {
  const line = (sign: string, value: unknown): string => `${sign} ${path.join(".")}: ${JSON.stringify(value)}`;
  return [...(before === undefined ? [] : [line("-", before)]), line("+", after)];
}

function plan(wish: Wish, client: Client, entry: unknown, file: string): Plan {
  if (wish.remove)
    return entry === undefined
      ? { action: "none", change: [], edits: [] }
      : { action: "remove", change: [`- ${client.servers}.${NAME}`], edits: [{ path: [], after: undefined }] };
  if (entry === undefined) {
    const after = newEntry(client, wish.scope, wish.flags);
    const alone = client.format.set("", [client.servers, NAME], after);
    return { action: "add", change: alone.trimEnd().split("\n"), edits: [{ path: [], after }] };
  }
  const edits = changesTo(entry, client, wish.flags);
  if (edits) return { action: edits.length > 0 ? "update" : "none", change: edits.flatMap(describe), edits };
  throw new Failure(
    "bad_input",
    `${file} has a server named ${NAME} that is reached by an address or a command of your own. Nothing was changed. To replace it, run this with --remove first.`,
  );
}

/** An emptied TOML table may have no text left. */
function comparable(settings: unknown, servers: string): unknown {
  return structuredClone(withValue(settings, [servers], valueAt(settings, [servers]) ?? {}));
}

function parsedOrNothing(format: Format, text: string): unknown {
  try {
    return format.parse(text);
  } catch {
    return undefined;
  }
}

function edited(file: SettingsFile, { format, servers }: Client, settings: unknown, { edits }: Plan): string {
  let [text, expected] = [file.text, settings];
  for (const { path: inner, after } of edits) {
    const path = [servers, NAME, ...inner];
    text = after === undefined ? format.remove(text, path) : format.set(text, path, after);
    expected = withValue(expected, path, after);
    const result = parsedOrNothing(format, text);
    if (!result || !isDeepStrictEqual(comparable(result, servers), comparable(expected, servers)))
      throw new Failure(
        "unsupported",
        `${file.path} is laid out in a way that cannot be edited safely. Nothing was changed. Add --print, and make that change by hand.`,
      );
  }
  return text;
}

function fileFor({ scope, project }: Wish, client: Client): string {
  if (scope === "user") return resolve(client.userFile());
  return join(findProject(process.cwd(), project, new Home()).root, client.projectFile);
}

function notesOn({ scope, remove }: Wish, client: Client, entry: unknown): string[] {
  if (remove) return [];
  return [
    client.notes[scope],
    scope === "project" && "The entry holds this machine's paths, so think before you commit it.",
    /[\\/]_npx[\\/]/.test(SCRIPT) &&
      "This copy is in npx's cache, which may be cleared. Install it, and run this again.",
    valueAt(entry, ["env", "TABWARDEN_OWNER_KEY"]) !== undefined &&
      "The entry holds TABWARDEN_OWNER_KEY, where agents can read it. The server never uses it: take it out.",
    (valueAt(entry, ["enabled"]) === false || valueAt(entry, ["disabled"]) === true) &&
      "The entry is turned off, and was left so.",
  ].filter((note) => typeof note === "string");
}

export function register(wish: Wish): Registration {
  const client = CLIENTS[wish.client];
  const file = new SettingsFile(fileFor(wish, client));
  const settings = settingsIn(file, client);
  const entry = valueAt(settings, [client.servers, NAME]);
  const planned = plan(wish, client, entry, file.path);
  const { action, change } = planned;
  const written = action !== "none" && !wish.print;
  if (written) file.write(edited(file, client, settings, planned), wish.scope === "user" ? 0o600 : 0o644);
  const notes = notesOn(wish, client, entry);
  return { client: wish.client, scope: wish.scope, file: file.path, action, written, change, notes };
}
