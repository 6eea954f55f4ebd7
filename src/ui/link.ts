// The page's one connection to the daemon. It comes back by itself.
import type { ActionName, Asked, Events, FromPage, Result, ToPage } from "../dashboard/table.js";
import { type Credential, loadCredential } from "./credential.js";
import { type Line, type Transport, webSocket } from "./transport.js";

/** `spent` is `signed out` after an address that was used before, or has expired. */
export type LinkState = "connecting" | "open" | "reconnecting" | "signed out" | "spent";

type Heard = Events & { state: LinkState };

const SIGNED_OUT = 4401;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 2000;

/** Takes the one-time code out of an address such as `#/tab/t3?code=…`, so that it stays in no history. */
function takeCode(): string | undefined {
  const [, place = "", code] = /^(.*?)\??code=([\w-]+)$/.exec(location.hash) ?? [];
  if (code) history.replaceState(null, "", place.length > 1 ? place : "/");
  return code;
}

export class Link {
  state: LinkState = "connecting";
  readonly #listeners = new Map<keyof Heard, Set<(data: never) => void>>();
  readonly #open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  readonly #credential = loadCredential();
  #transport = webSocket;
  #line: Line | undefined;
  #lastId = 0;
  #retryMs = FIRST_RETRY_MS;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #wasRefused = false;

  /** To be called before anything reads the address. */
  start(transport: Transport = webSocket): void {
    this.#transport = transport;
    void this.enter(takeCode());
    // A new address that is pasted over this one loads no new page.
    addEventListener("hashchange", () => {
      const code = takeCode();
      if (code) void this.enter(code);
    });
  }

  /** Returns the function that removes the listener. */
  on<E extends keyof Heard>(event: E, listener: (data: Heard[E]) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    this.#listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  /** Rejects with a message for the owner, which starts with its code: `not_found: …`. */
  ask<A extends ActionName>(action: A, input: Asked<A>): Promise<Result<A>> {
    return new Promise((resolve, reject) => {
      if (this.state !== "open") return reject(new Error("network: not connected. Nothing was done."));
      this.#open.set(++this.#lastId, { resolve, reject });
      this.#send({ id: this.#lastId, action, input });
    });
  }

  /** Spends a code, and gives the status of the answer. */
  async enrol(code: string, name?: string): Promise<number | undefined> {
    const body = JSON.stringify({ code, name, publicKey: (await this.#credential).publicKey });
    const answer = await fetch("/session", { method: "POST", body }).catch(() => undefined);
    this.#wasRefused = !answer?.ok;
    return answer?.status;
  }

  async enter(code?: string): Promise<void> {
    if (code) await this.enrol(code);
    this.#connect(await this.#credential);
  }

  #connect(credential: Credential): void {
    clearTimeout(this.#retry);
    const onClose = (code?: number) => {
      if (line !== this.#line) return;
      if (code === SIGNED_OUT) return this.#lose(this.#wasRefused ? "spent" : "signed out");
      this.#lose("reconnecting");
      this.#retry = setTimeout(() => this.#connect(credential), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    };
    const last = this.#line;
    const line = this.#transport.open((text) => void this.#receive(JSON.parse(text), credential), onClose);
    this.#line = line;
    last?.close();
    if (this.state === "open") this.#lose("reconnecting");
  }

  async #receive(message: ToPage, { publicKey, sign }: Credential): Promise<void> {
    if ("challenge" in message)
      return this.#send({ publicKey, signature: await sign(`${this.#transport.audience} ${message.challenge}`) });
    if ("event" in message) {
      if (message.event === "welcome") {
        this.#retryMs = FIRST_RETRY_MS;
        this.#wasRefused = false;
        this.#become("open");
      }
      return this.#tell(message.event, message.data);
    }
    const waiter = this.#open.get(message.id);
    this.#open.delete(message.id);
    if ("error" in message) waiter?.reject(new Error(message.error));
    else waiter?.resolve(message.result);
  }

  #send(message: FromPage): void {
    this.#line?.send(JSON.stringify(message));
  }

  #lose(state: LinkState): void {
    for (const { reject } of this.#open.values())
      reject(new Error("network: the connection was lost, so this may or may not have been done."));
    this.#open.clear();
    this.#become(state);
  }

  #become(state: LinkState): void {
    if (state === this.state) return;
    this.state = state;
    this.#tell("state", state);
  }

  #tell<E extends keyof Heard>(event: E, data: Heard[E]): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(data as never);
  }
}
