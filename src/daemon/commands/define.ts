import type * as z from "zod";
import type { ProjectFiles } from "../../store/project-files.js";
import type { CommandOutcome } from "../../wire/messages.js";
import type { Parts } from "../parts.js";

export interface CommandContext {
  parts: Parts;
  /** The root of the project that the command was given in. */
  project: string;
  files: ProjectFiles;
  profile: string;
  /** The name given with `--agent`, which proves nothing. */
  agent: string;
}

/** A command of the CLI that is no tool. The daemon does its work, and words its outcome. */
export interface Command<Input = unknown> {
  /** As it is typed: `project limit`. */
  name: string;
  /** It needs the owner's proof. */
  owners: boolean | ((input: Input, context: CommandContext) => boolean);
  /** It gets a line in the audit log, as the owner's commands do, though anyone may give it. */
  audited?: boolean;
  input: z.ZodType<Input>;
  /** Shown to the owner before they are asked for their proof. */
  preview?(input: NoInfer<Input>, context: CommandContext): string[];
  /** `isOwners` says that the owner has proved themselves. */
  run(input: Input, context: CommandContext & { isOwners: boolean }): CommandOutcome | Promise<CommandOutcome>;
}

export function defineCommand<Input>(command: Command<Input>): Command {
  return command as Command;
}
