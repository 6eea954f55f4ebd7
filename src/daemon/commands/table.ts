// Every command, and the one place where the owner's proof is checked.

import { badInput } from "../../core/bad-input.js";
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { findProject } from "../../store/project.js";
import { ProjectFiles } from "../../store/project-files.js";
import type { CommandCall, CommandReply, Proof } from "../../wire/messages.js";
import { auditCommand, type Commander } from "../audit.js";
import type { Parts } from "../parts.js";
import { dashboardCommands } from "./dashboard.js";
import type { Command } from "./define.js";
import { flowCommands } from "./flows.js";
import { guestCommands } from "./guests.js";
import { ownerCommands } from "./owner.js";
import { policyCommands } from "./policy.js";
import { projectCommands } from "./projects.js";
import { recordCommands } from "./record.js";
import { requestCommands } from "./requests.js";
import { secretCommands } from "./secrets.js";
import { servingCommands } from "./serving.js";
import { sharePortCommands } from "./share-port.js";
import { tabCommands } from "./tabs.js";

export const COMMANDS: readonly Command[] = [
  ...requestCommands,
  ...secretCommands,
  ...ownerCommands,
  ...dashboardCommands,
  ...guestCommands,
  ...projectCommands,
  ...policyCommands,
  ...tabCommands,
  ...flowCommands,
  ...recordCommands,
  ...servingCommands,
  ...sharePortCommands,
];

async function missingProof(
  { ownerKey }: Parts,
  { key, confirmed }: Proof,
): Promise<"key" | "confirmation" | undefined> {
  if (!ownerKey.isSet) return confirmed === true ? undefined : "confirmation";
  if (typeof key !== "string") return "key";
  if (await ownerKey.matches(key)) return undefined;
  throw new Failure("denied", "that is not the owner's key. Nothing was changed. Try again with the right one.");
}

function commandNamed(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  throw new Failure(
    "unsupported",
    `the running daemon has no command ${quote(clip(String(name), 40))}. Run tabwarden stop, then try again.`,
  );
}

/** The dashboard has checked its user's rights, and needs no proof. */
async function run(
  parts: Parts,
  { name, input, identity, proof = {}, flags }: CommandCall,
  door: "command line" | "dashboard",
): Promise<CommandReply> {
  const command = commandNamed(name);
  const parsed = command.input.safeParse(input);
  if (!parsed.success) throw badInput(parsed.error, "Nothing was changed.", flags);
  let owners = command.owners === true;
  let by: Commander = door === "dashboard" ? door : "anyone";
  const audit = (outcome: string): void => {
    if (owners || command.audited) auditCommand(parts, { name, input: parsed.data }, by, outcome);
  };
  try {
    const files = new ProjectFiles(findProject(identity.cwd, identity.project, parts.home), parts.home);
    const context = {
      parts,
      files,
      project: files.project.root,
      profile: parts.profileChoice.of(identity),
      agent: identity.agent,
    };
    if (typeof command.owners === "function") owners = command.owners(parsed.data, context);
    if (owners && by === "anyone") {
      const needs = await missingProof(parts, proof);
      if (needs) return { needs, preview: command.preview?.(parsed.data, context) };
      by = "owner";
    }
    const outcome = await command.run(parsed.data, { ...context, isOwners: by !== "anyone" });
    if (owners && name !== "deny") parts.troubles.repeats.ownerActed();
    audit(outcome.status ? "error" : "ok");
    return outcome;
  } catch (error) {
    audit(error instanceof Failure ? error.code : "error");
    throw error;
  } finally {
    parts.dashboard.refresh();
  }
}

export function runCommand(parts: Parts, call: CommandCall): Promise<CommandReply> {
  return run(parts, call, "command line");
}

/** Gives what `--json` would print. */
export async function runForDashboard(parts: Parts, name: string, input: object, project?: string): Promise<unknown> {
  const identity = { agent: "owner", profile: "default", cwd: project ?? parts.home.path, project, lasting: true };
  const reply = await run(parts, { name, input, identity }, "dashboard");
  return "json" in reply ? reply.json : undefined;
}
