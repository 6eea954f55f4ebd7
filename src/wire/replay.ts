// What the command hands to the bundle that replays playbooks. Only types live here.
import type { CommandOutcome, Identity } from "./messages.js";

export interface ReplayOptions {
  var?: string[];
  csv?: string;
  out?: string;
  encoding?: string;
  resume?: boolean;
  retry?: number[];
  again?: boolean;
  dryRun?: boolean;
}

export interface ReplayRequest {
  name: string;
  options: ReplayOptions;
  identity: Identity;
  /** `--agent` was given. */
  isNamed: boolean;
  send(command: string, input: object): Promise<CommandOutcome>;
}

export type Replay = (request: ReplayRequest) => Promise<CommandOutcome>;
