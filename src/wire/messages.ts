// What clients and the daemon say to each other: one JSON message a line.
import type { TunnelState } from "../core/tunnel-state.js";

/** Raised when a message changes so that an older peer would misread it. `status` and `stop` never change. */
export const PROTOCOL = 1;
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;
export const TOO_LARGE = "bad_input: the call is over 16 MB. Nothing was done. Send less at a time.";

export interface Identity {
  agent: string;
  profile: string;
  /** Nobody named the profile, so the one that the owner has picked takes its place. */
  anyProfile?: boolean | undefined;
  cwd: string;
  project?: string | undefined;
  /** The task outlasts the connection, as a CLI agent's does. */
  lasting: boolean;
}

export interface CallResult {
  text: string;
  status: "ok" | "error" | "pending";
  /** The call itself was malformed. */
  misuse?: boolean;
  image?: { data: string; mimeType: string };
  /** For a command that prints JSON. An MCP client never gets it. */
  data?: unknown;
  /** The id of a pending call. */
  request?: string;
  prompt?: Prompt | undefined;
}

/** A question for the owner, to be put in the client's own prompt. */
export interface Prompt {
  id: string;
  message: string;
}

export interface BrowserStatus {
  profile: string;
  /** The owner's everyday browser has none, and nor has a remote one. */
  pid: number | null;
  product: string;
  mode: string;
  remote?: true | undefined;
  /** How many tabs it has opened for agents, popups aside. */
  tabsCreated: number;
}

/** A listener for others. */
export interface ReachStatus {
  url: string;
  listen: string;
  tunnel?: TunnelState;
}

export interface SharedPortStatus extends ReachStatus {
  port: number;
  project: string;
}

export interface DaemonStatus {
  pid: number;
  version: string;
  paused?: boolean;
  pausedAgents?: { agent: string; project: string }[];
  browsers: BrowserStatus[];
  /** The remote profiles whose inventory is unknown. */
  unreachable?: string[];
  /** The one that has reached the daemon. It is unusable if it speaks another protocol. */
  extension?: { version: string; product: string; usable: boolean } | undefined;
  /** While it listens. */
  dashboard?: { port: number; viewers: number } | undefined;
  /** While remote agents or guests can connect. */
  serving?: ReachStatus | undefined;
  sharedPorts?: SharedPortStatus[];
  /** Those who wait or are admitted. */
  guests?: number;
  tabs: { id: string; agent: string; project: string; profile: string; url: string; borrowed?: boolean }[];
  /** The tasks with a borrowed tab that could not be returned. */
  unresolved?: { task: string; agent: string; state: "unresolved"; tabs: { tab: string; problem: string }[] }[];
}

/** What shows that a command is the owner's. */
export interface Proof {
  key?: string | undefined;
  /** They said yes at a terminal. That counts only in a home without a key. */
  confirmed?: boolean;
}

export interface CommandCall {
  /** How the input's fields are spelt on the command line, for an error to name them. */
  flags?: Record<string, string | undefined>;
  name: string;
  input: unknown;
  identity: Identity;
  proof?: Proof;
}

export interface CommandOutcome {
  json: unknown;
  lines: string[];
  /** The exit status, if not 0. */
  status?: number;
}

export interface ProofNeeded {
  needs: "key" | "confirmation";
  /** What the owner is about to agree to. */
  preview?: string[] | undefined;
}

export type CommandReply = CommandOutcome | ProofNeeded;

/** What a recorded tab shows now. A frame is a JPEG in base64, with its size in pixels. */
export interface Footage {
  state: "new" | "same" | "withheld" | "over";
  frame?: { data: string; width: number; height: number };
}

export interface Methods {
  hello: { params: { protocol: number; identity: Identity }; result: { version: string } };
  call: { params: { tool: string; input: unknown; prompts?: boolean }; result: CallResult };
  answerPrompt: { params: { id: string; accepted: boolean }; result: null };
  promptOver: { params: { id: string }; result: null };
  cancel: { params: { id: number }; result: null };
  /** From the native host. If it is taken, the connection carries the frames of native messaging from then on. */
  relay: { params: { token: string }; result: null };
  ping: { params: null; result: null };
  command: { params: CommandCall; result: CommandReply };
  footage: { params: { recording: string }; result: Footage };
  launch: {
    params: Pick<Identity, "profile" | "anyProfile"> & { ownerKey?: string | undefined };
    result: { hasKey: boolean; note?: string | undefined } | null;
  };
  status: { params: null; result: DaemonStatus };
  stop: { params: null; result: null };
}

export type Request = { [M in keyof Methods]: { id: number; method: M; params: Methods[M]["params"] } }[keyof Methods];

export type Response = { id: number; result: unknown } | { id: number; error: string };

/** The line that a starting daemon writes to its starter. */
export type StartReport = { ready: true } | { error: string };
