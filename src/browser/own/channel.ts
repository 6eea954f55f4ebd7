// The daemon's end of the extension. It outlasts each connection, and so do its listeners.
import type { Duplex } from "node:stream";
import { ignore, LATE, within } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import {
  type CallArguments,
  type CallName,
  type CallResult,
  type EventArguments,
  type EventName,
  type FromExtension,
  type Greeting,
  type PanelEvents,
  RELAY_PROTOCOL,
} from "../../core/extension.js";
import { framesOf, splitFrames } from "./frames.js";

const GREETING_MS = 10_000;
const MAX_OPEN_CALLS = 10_000;
const MAX_UNSENT_BYTES = 256 * 1024 * 1024;

type Events = { [Name in EventName]: EventArguments<Name> } & PanelEvents & { connected: [Greeting]; disconnected: [] };
type Listener = (...args: unknown[]) => void;
export type Reply = (error: Error | undefined, result?: unknown) => void;

class ExtensionGone extends Failure {
  constructor() {
    const next = "Check that the browser is open, and try again.";
    super("crash", `the link to the owner's browser was lost, so what was begun may not have taken effect. ${next}`);
  }
}

export class Channel {
  /** Present while the extension is connected. */
  greeting: Greeting | undefined;
  /** The extension that is there, if it speaks another protocol. */
  mismatched: Greeting | undefined;
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #awaited = new Map<number, Reply>();
  #stream: Duplex | undefined;
  #lastId = 0;

  /** Takes a native host's stream, unless another browser's is in use. */
  accept(stream: Duplex): void {
    if (this.#stream) {
      stream.destroy();
      return;
    }
    this.#stream = stream;
    const split = splitFrames((json) => this.#receive(JSON.parse(json) as FromExtension));
    stream.on("data", (chunk: Buffer) => {
      try {
        split(chunk);
      } catch {
        stream.destroy();
      }
    });
    stream.once("close", () => this.#closed());
    void within(this.call("relay.hello"), GREETING_MS).then((greeting) => {
      if (greeting === LATE) stream.destroy();
      else if (greeting.protocol !== RELAY_PROTOCOL) this.mismatched = greeting;
      else {
        this.greeting = greeting;
        this.#emit("connected", [greeting]);
      }
    }, ignore);
  }

  /** Rejects with the browser's own message, or with `ExtensionGone`. */
  call<Name extends CallName>(name: Name, ...args: CallArguments<Name>): Promise<CallResult<Name>> {
    return new Promise((resolve, reject) => {
      this.send(name, args, (error, result) => (error ? reject(error) : resolve(result as CallResult<Name>)));
    });
  }

  /** Unlike a promise's, this reply keeps its place among the events. */
  send(call: CallName, args: unknown[], reply: Reply): void {
    const stream = this.#stream;
    if (!stream?.writable || this.#awaited.size >= MAX_OPEN_CALLS || stream.writableLength > MAX_UNSENT_BYTES) {
      const failure = stream?.writable
        ? new Failure("unresponsive", "the owner's browser does not keep up. Try again shortly.")
        : new ExtensionGone();
      queueMicrotask(() => reply(failure));
      return;
    }
    const id = ++this.#lastId;
    this.#awaited.set(id, reply);
    // Calls that are made together travel together.
    stream.cork();
    process.nextTick(() => stream.uncork());
    for (const frame of framesOf({ id, call, args })) stream.write(frame);
  }

  /** Returns the function that removes the listener. */
  on<Name extends keyof Events>(event: Name, listener: (...args: Events[Name]) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener as Listener));
    return () => listeners.delete(listener as Listener);
  }

  #receive(message: FromExtension): void {
    if ("event" in message) {
      if (this.greeting) this.#emit(message.event, message.args);
      return;
    }
    const reply = this.#awaited.get(message.id);
    this.#awaited.delete(message.id);
    reply?.(message.error === undefined ? undefined : new Error(message.error), message.result);
  }

  #emit(event: string, args: unknown[]): void {
    for (const listener of this.#listeners.get(event) ?? []) {
      try {
        listener(...args);
      } catch (error) {
        console.error(error);
      }
    }
  }

  #closed(): void {
    const wasConnected = this.greeting !== undefined;
    this.#stream = this.greeting = this.mismatched = undefined;
    if (wasConnected) this.#emit("disconnected", []);
    for (const reply of this.#awaited.values()) reply(new ExtensionGone());
    this.#awaited.clear();
  }
}
