import { ignore } from "../core/deadline.js";
import { describeError } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { type Link, LinkLost } from "./link.js";
import { type CallResult, type Identity, MAX_MESSAGE_BYTES, PROTOCOL, TOO_LARGE } from "./messages.js";
import { connectOrStart } from "./start-daemon.js";

/** An agent's way to a daemon. */
export interface AgentClient {
  call(tool: string, input: unknown, signal?: AbortSignal, prompts?: boolean): Promise<CallResult>;
  answerPrompt?(id: string, accepted: boolean): Promise<void>;
  promptOver?(id: string): Promise<void>;
  close?(): void;
}

/** The way to this home's daemon, which it starts when there is none. */
export class DaemonClient implements AgentClient {
  #link: Link | undefined;
  #connecting: Promise<Link> | undefined;

  constructor(
    readonly home: Home,
    readonly identity: Identity,
  ) {}

  /** `prompts`: this client can put a question to the owner itself. */
  async call(tool: string, input: unknown, signal?: AbortSignal, prompts = false): Promise<CallResult> {
    if (Buffer.byteLength(JSON.stringify(input ?? null)) > MAX_MESSAGE_BYTES - 1000) {
      return { status: "error", misuse: true, text: TOO_LARGE };
    }
    let link: Link;
    try {
      link = await this.#connected();
    } catch (error) {
      return { status: "error", text: describeError(error) };
    }
    try {
      return await link.request("call", { tool, input, prompts }, signal);
    } catch (error) {
      if (!(error instanceof LinkLost)) return { status: "error", text: describeError(error) };
      // Never sent again: it may already have been carried out.
      const next =
        "It may or may not have taken effect, and your tabs are lost. The next call starts a new daemon; check the site before repeating this one.";
      return { status: "error", text: `crash: ${error.message} during this call. ${next}` };
    }
  }

  async answerPrompt(id: string, accepted: boolean): Promise<void> {
    await this.#link?.request("answerPrompt", { id, accepted }).catch(ignore);
  }

  async promptOver(id: string): Promise<void> {
    await this.#link?.request("promptOver", { id }).catch(ignore);
  }

  close(): void {
    this.#link?.close();
  }

  /** Calls that come together share one check, and so keep their order. */
  #connected(): Promise<Link> {
    this.#connecting ??= this.#checkOrGreet().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  /** A call is never sent twice, so it must not be handed to a daemon that has just died. */
  async #checkOrGreet(): Promise<Link> {
    if (!this.#link?.alive) return this.#greet();
    try {
      await this.#link.request("ping", null);
      return this.#link;
    } catch (error) {
      if (error instanceof LinkLost) return this.#greet();
      throw error;
    }
  }

  async #greet(retries = 2): Promise<Link> {
    const link = await connectOrStart(this.home);
    try {
      await link.request("hello", { protocol: PROTOCOL, identity: this.identity });
    } catch (error) {
      link.close();
      // A daemon on its way out may still accept a connection.
      if (error instanceof LinkLost && retries > 0) return this.#greet(retries - 1);
      throw error;
    }
    this.#link = link;
    return link;
  }
}
