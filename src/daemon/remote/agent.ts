// Whoever holds one key. HTTP has no connection to lose, so the agent counts as connected until it has long been silent.
import { join } from "node:path";
import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { Rate } from "../../core/rate.js";
import type { CallResult } from "../../wire/messages.js";
import type { Parts } from "../parts.js";
import type { Caller, Remote } from "../tasks.js";
import { NoFiles } from "./no-files.js";

const MAX_OPEN_REQUESTS = 32;
/** Longer than any call, whatever `idle_after` is. */
const MIN_SILENCE_MS = 60_000;

export interface Standing {
  agent: string;
  project: string;
  profile: string;
  remote: Remote;
}

export class RemoteAgent {
  readonly caller: Caller;
  readonly #life = new Deadline();
  readonly #rate = new Rate(200, 50);
  #openRequests = 0;
  #silence: NodeJS.Timeout | undefined;

  constructor(
    readonly parts: Parts,
    { agent, project, profile, remote }: Standing,
  ) {
    this.caller = { agent, profile, remote, lasting: false, files: new NoFiles(project, parts.home) };
  }

  /** Returns the function that ends the request, or nothing if the agent asks too much. */
  beginRequest(): (() => void) | undefined {
    if (this.#openRequests >= MAX_OPEN_REQUESTS || !this.#rate.take()) return undefined;
    this.#openRequests++;
    if (this.caller.remote?.guest?.state !== "waiting") this.#connect();
    return () => this.#openRequests--;
  }

  #connect(): void {
    const { tasks, config } = this.parts;
    if (!this.#silence) tasks.connected(this.caller);
    clearTimeout(this.#silence);
    this.#silence = setTimeout(
      () => this.#disconnect(),
      Math.max(config.lastGood.browser.tabs.idle_after, MIN_SILENCE_MS),
    );
  }

  async call(tool: string, input: unknown, signal: AbortSignal): Promise<CallResult> {
    const cancelled = new Deadline(this.#life);
    const withdraw = (): void => cancelled.abort(new Failure("timeout", "the client withdrew this call."));
    if (signal.aborted) withdraw();
    signal.addEventListener("abort", withdraw);
    try {
      if (this.#life.aborted) return { status: "error", text: "denied: your key is no longer good. Nothing was done." };
      const result = await this.parts.calls.call(this.caller, tool, input, cancelled);
      return { ...result, text: this.#withoutHostPaths(result.text) };
    } finally {
      signal.removeEventListener("abort", withdraw);
      cancelled.dispose();
    }
  }

  async dismiss(why: string): Promise<void> {
    const { tasks } = this.parts;
    this.#life.abort(new Failure("denied", `${why}. Input already sent may have taken effect.`));
    const own = tasks.all().filter(({ remote }) => remote === this.caller.remote);
    const endings = own.map((task) => tasks.end(task));
    this.#disconnect();
    await Promise.all(endings);
  }

  #disconnect(): void {
    clearTimeout(this.#silence);
    this.#silence = undefined;
    this.parts.tasks.disconnected(this.caller);
  }

  /** Messages about rules and playbooks name their files. */
  #withoutHostPaths(text: string): string {
    const { root } = this.caller.files.project;
    const shortened = text.replaceAll(this.parts.home.path, "HOME");
    return [".tabwarden", ".aiwg"].reduce((left, folder) => left.replaceAll(join(root, folder), folder), shortened);
  }
}
