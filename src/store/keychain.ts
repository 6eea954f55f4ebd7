// The OS keychain, where there is one.
import { join } from "node:path";
import { clip } from "../core/text.js";
import { type Home, realPathOrSelf } from "./home.js";

export interface KeychainJob {
  service: string;
  write?: { name: string; value: string };
  remove?: string;
  read?: string[];
}

export type KeychainAnswer = { values: (string | null)[] } | { problem: string };

type Job = Omit<KeychainJob, "service">;

/** Long enough for the owner to unlock it. */
const PATIENCE_MS = 25_000;
const BRIEF_MS = 5000;

function parse(output: string): KeychainAnswer {
  try {
    const answer = JSON.parse(output) as KeychainAnswer;
    return "problem" in answer ? { problem: clip(answer.problem, 160) } : answer;
  } catch {
    return { problem: "it did not answer; it may be locked" };
  }
}

export class Keychain {
  readonly #script = join(__dirname, "keychain.cjs");

  constructor(readonly home: Home) {}

  async ask(job: Job, timeout = PATIENCE_MS): Promise<KeychainAnswer> {
    if (process.env.TABWARDEN_KEYCHAIN === "off") return { problem: "TABWARDEN_KEYCHAIN is off" };
    const { execFile } = process.getBuiltinModule("node:child_process");
    return new Promise((resolve) => {
      const options = { timeout, killSignal: "SIGKILL", windowsHide: true } as const;
      const child = execFile(process.execPath, [this.#script], options, (_, output) => resolve(parse(output)));
      child.stdin?.on("error", () => child.kill()).end(this.#input(job));
    });
  }

  /** Blocks the process, for use before it serves anyone. */
  readNow(read: string[]): KeychainAnswer {
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const options = {
      timeout: BRIEF_MS,
      killSignal: "SIGKILL",
      windowsHide: true,
      input: this.#input({ read }),
    } as const;
    return parse(String(spawnSync(process.execPath, [this.#script], options).stdout));
  }

  /** Why it cannot be used, if it cannot. */
  async problem(): Promise<string | undefined> {
    const answer = await this.ask({ read: ["(check)"] }, BRIEF_MS);
    return "problem" in answer ? answer.problem : undefined;
  }

  /** Sent on standard input, since arguments are visible to other processes. */
  #input(job: Job): string {
    return JSON.stringify({ ...job, service: `tabwarden:${realPathOrSelf(this.home.path)}` });
  }
}
