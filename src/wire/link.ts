import { connect, type Socket } from "node:net";
import { Failure, systemCode } from "../core/errors.js";
import { splitMessages } from "../core/framing.js";
import type { Home } from "../store/home.js";
import type { Methods, Response } from "./messages.js";

const MAX_RESPONSE_BYTES = 64 * 1024 * 1024;
/** The daemon is asked for a sign of life this often while a request is open, and given up on after two silences. */
const SILENCE_MS = 10_000;

export class LinkLost extends Error {}

/** The daemon is there but frozen, so connecting again would not help. */
class DaemonSilent extends Failure {
  constructor() {
    const next =
      "A call under way may yet take effect. End the process named in the home's daemon.log, then try again.";
    super("unresponsive", `the daemon does not answer. ${next}`);
  }
}

/** What to tell a user about an error from the daemon's socket. */
export function socketProblem(error: unknown, path: string): Error {
  const code = systemCode(error);
  const mend =
    code === "EPERM" || code === "EACCES"
      ? "A sandbox or the file's permissions forbid it. Allow this socket in the sandbox, run the command outside it, or use tabwarden as an MCP server, which clients start outside their sandbox."
      : "Check that TABWARDEN_HOME is a folder on a local disk, and run tabwarden doctor.";
  return new Error(`the daemon's socket ${path} cannot be used (${code}). ${mend}`);
}

/** One connection to the daemon. */
export class Link {
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #silences = 0;

  private constructor(socket: Socket) {
    this.#socket = socket;
    let reason: Error | undefined;
    const giveUp = (why: Error): void => {
      reason = why;
      socket.destroy();
    };
    const oversized = (): void => giveUp(new Error("the daemon's answer was over 64 MB. Ask for less, or for a file."));
    socket.on(
      "data",
      splitMessages(10, MAX_RESPONSE_BYTES, {
        message: (text) => this.#receive(JSON.parse(text) as Response),
        oversized,
      }),
    );
    socket.on("error", () => socket.destroy());
    const watchdog = setInterval(() => {
      if (this.#open.size === 0) return;
      if (++this.#silences > 2) giveUp(new DaemonSilent());
      else socket.write(`${JSON.stringify({ id: 0, method: "ping", params: null })}\n`);
    }, SILENCE_MS).unref();
    this.closed = new Promise((resolve) => {
      socket.once("close", () => {
        clearInterval(watchdog);
        for (const { reject } of this.#open.values()) reject(reason ?? new LinkLost("the daemon stopped"));
        resolve();
      });
    });
  }

  /** `undefined` if no daemon is listening. */
  static connect(home: Home): Promise<Link | undefined> {
    const path = home.socket;
    return new Promise((resolve, reject) => {
      const socket = connect(path, () => resolve(new Link(socket)));
      socket.once("error", (error) => {
        if (["ENOENT", "ECONNREFUSED", "ENOTSOCK", "ECONNRESET"].includes(systemCode(error) ?? "")) resolve(undefined);
        else reject(socketProblem(error, path));
      });
    });
  }

  get alive(): boolean {
    return this.#socket.writable;
  }

  request<M extends keyof Methods>(
    method: M,
    params: Methods[M]["params"],
    signal?: AbortSignal,
  ): Promise<Methods[M]["result"]> {
    if (!this.alive) return Promise.reject(new LinkLost("the daemon stopped"));
    const id = ++this.#lastId;
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => this.request("cancel", { id }).catch(() => undefined), { once: true });
    return new Promise((resolve, reject) => {
      this.#open.set(id, { resolve: (result) => resolve(result as Methods[M]["result"]), reject });
      this.#socket.write(`${JSON.stringify({ id, method, params })}\n`);
    });
  }

  close(): void {
    this.#socket.destroy();
  }

  #receive(response: Response): void {
    this.#silences = 0;
    const open = this.#open.get(response.id);
    this.#open.delete(response.id);
    if ("error" in response) open?.reject(new Error(response.error));
    else open?.resolve(response.result);
  }
}
