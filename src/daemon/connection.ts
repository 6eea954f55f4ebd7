// One client's connection: the handshake, and its requests.
import type { Socket } from "node:net";
import { Deadline } from "../core/deadline.js";
import { describeError, Failure } from "../core/errors.js";
import { splitMessages } from "../core/framing.js";
import { VERSION } from "../core/version.js";
import { findProject } from "../store/project.js";
import { ProjectFiles } from "../store/project-files.js";
import { isRelayToken } from "../store/relay-token.js";
import { MAX_MESSAGE_BYTES, type Methods, PROTOCOL, type Request, type Response } from "../wire/messages.js";
import type { Daemon } from "./daemon.js";
import { Prompts } from "./owner/prompts.js";
import { localName } from "./remote/names.js";
import type { Caller } from "./tasks.js";

const MAX_OPEN_CALLS = 500;

export class ClientConnection {
  #caller: Caller | undefined;
  readonly #open = new Map<number, Deadline>();
  readonly #prompts: Prompts;

  constructor(
    readonly socket: Socket,
    readonly daemon: Daemon,
  ) {
    this.#prompts = new Prompts(daemon.parts);
    socket.on(
      "data",
      splitMessages(10, MAX_MESSAGE_BYTES, {
        // A turn of the event loop each, so that calls which came together reach their tab in that order.
        message: (text) => void setImmediate(() => this.#receive(text)),
        oversized: () => socket.destroy(),
      }),
    );
    socket.on("error", () => socket.destroy());
    socket.once("close", () => {
      // Nobody is left to read their results, and they would hold their tabs.
      for (const call of this.#open.values())
        call.abort(new Failure("timeout", "the client went away during this call."));
      if (this.#caller) daemon.parts.tasks.disconnected(this.#caller);
    });
  }

  async #receive(text: string): Promise<void> {
    let request: Request;
    try {
      request = Object(JSON.parse(text)) as Request;
    } catch {
      return void this.socket.destroy();
    }
    if (request.method === "relay") return this.#relay(request.params?.token);
    const { id } = request;
    const response: Response = await this.#handle(request).then(
      (result) => ({ id, result: result ?? null }),
      (error: unknown) => ({ id, error: describeError(error) }),
    );
    if (this.socket.writable) this.socket.write(`${JSON.stringify(response)}\n`);
  }

  async #handle({ id, method, params }: Request): Promise<unknown> {
    switch (method) {
      case "hello":
        return this.#greet(params);
      case "call":
        return this.#call(id, params);
      case "cancel":
        return this.#open.get(params.id)?.abort(new Failure("timeout", "the client withdrew this call."));
      case "answerPrompt":
        return this.#prompts.answer(params.id, params.accepted === true);
      case "promptOver":
        return this.#prompts.over(params.id);
      case "ping":
        return null;
      case "launch":
        return this.daemon.launch(this.daemon.parts.profileChoice.of(params), params.ownerKey);
      case "command":
        return (await import("./commands/table.js")).runCommand(this.daemon.parts, params);
      case "footage":
        return this.daemon.parts.recordings.next(params.recording);
      case "status":
        return this.daemon.status();
      case "stop":
        return void this.daemon.stop();
      default:
        throw new Failure(
          "unsupported",
          `the running daemon (${VERSION}) is older than this command. Run tabwarden stop, then try again.`,
        );
    }
  }

  #relay(token: unknown): void {
    const { home, profiles } = this.daemon.parts;
    if (this.#caller || this.socket.destroyed || this.daemon.stopping || !isRelayToken(home, token))
      this.socket.destroy();
    else profiles.extension.accept(this.socket.removeAllListeners("data"));
  }

  #greet({ protocol, identity }: Methods["hello"]["params"]): Methods["hello"]["result"] {
    if (protocol !== PROTOCOL) {
      const mend =
        "Run tabwarden stop when no agent is at work, restart clients that run an older tabwarden, then try again.";
      throw new Failure(
        "unsupported",
        `the running daemon (${VERSION}) speaks protocol ${PROTOCOL} and this client ${protocol}. ${mend}`,
      );
    }
    const { cwd, project, lasting } = identity;
    const agent = localName(identity.agent);
    const { home, tasks, profileChoice } = this.daemon.parts;
    const profile = profileChoice.of(identity);
    this.#caller ??= { agent, profile, lasting, files: new ProjectFiles(findProject(cwd, project, home), home) };
    tasks.connected(this.#caller);
    return { version: VERSION };
  }

  async #call(id: number, { tool, input, prompts }: Methods["call"]["params"]): Promise<Methods["call"]["result"]> {
    if (!this.#caller) throw new Failure("bad_input", "a call must follow hello.");
    if (this.daemon.stopping)
      throw new Failure("crash", "the daemon is stopping. Nothing was done. Call again in a moment.");
    if (this.#open.size >= MAX_OPEN_CALLS)
      throw new Failure(
        "queue_full",
        `${MAX_OPEN_CALLS} calls are under way. Nothing was done. Let some finish first.`,
      );
    const cancelled = new Deadline();
    this.#open.set(id, cancelled);
    try {
      const result = await this.daemon.parts.calls.call(this.#caller, String(tool), input, cancelled);
      return prompts && result.request ? { ...result, prompt: this.#prompts.offer(this.#caller, result) } : result;
    } finally {
      this.#open.delete(id);
    }
  }
}
