import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { clip, quote, tail } from "../../core/text.js";
import type { Tab } from "../tabs/tab.js";
import { type Command, type CommandContext, defineCommand } from "./define.js";

const input = z.object({
  tab: z.string().max(64).optional(),
  /** An absolute path. */
  file: z.string().max(4096),
  /** The command has the owner's key at hand. */
  hasKey: z.boolean(),
});
type Wish = z.output<typeof input>;

function isCallers({ task, free }: Tab, { agent, project }: CommandContext): boolean {
  return !free && task.project === project && task.agent.split("/")[0] === agent;
}

function tabMeant({ tab: id }: Wish, context: CommandContext): Tab {
  const { tabs } = context.parts;
  const inProject = tabs.all(context.project);
  const open = inProject.length > 0 ? inProject : tabs.all();
  const own = context.agent === "cli" ? [] : open.filter((tab) => isCallers(tab, context));
  const [only, another] = own.length > 0 ? own : open;
  const tab = id === undefined ? !another && only : tabs.get(id.toLowerCase().replace(/^(?=\d)/, "t"));
  if (tab) return tab;
  if (!only) throw new Failure("not_found", "no tab is open. Nothing was recorded. Open a page first.");
  const list = open.map(({ id, free, task }) => `${id} (${free ? "free" : quote(task.agent)})`).join(", ");
  const problem = id === undefined ? "several tabs are open" : `there is no tab ${quote(clip(id, 20))}`;
  throw new Failure(
    id === undefined ? "bad_input" : "not_found",
    `${problem}. Nothing was recorded. Name one of: ${list}.`,
  );
}

/** An agent needs no proof to save its own tab in its own project, and gets only what it may see. */
function needsOwner(wish: Wish, context: CommandContext): boolean {
  if (!isCallers(tabMeant(wish, context), context) || (wish.hasKey && context.parts.ownerKey.isSet)) return true;
  try {
    context.files.writable(wish.file);
    return false;
  } catch {
    return true;
  }
}

export const recordCommands: Command[] = [
  defineCommand({
    name: "record",
    owners: needsOwner,
    audited: true,
    input,
    preview(wish, context) {
      const { id, task } = tabMeant(wish, context);
      return [`record ${id}, of ${quote(task.agent)}, to ${tail(wish.file)}, with nothing masked`];
    },
    run(wish, context) {
      const tab = tabMeant(wish, context);
      const recording = context.parts.recordings.begin(tab, context.isOwners ? undefined : tab.task);
      return { json: { tab: tab.id, recording }, lines: [] };
    },
  }),
];
