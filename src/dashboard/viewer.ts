// One page's socket, once it has proved itself: the one place where its rights are checked.
import * as z from "zod";
import { badInput } from "../core/bad-input.js";
import { Deadline } from "../core/deadline.js";
import { describeError, Failure } from "../core/errors.js";
import { VERSION } from "../core/version.js";
import {
  ACTIONS,
  type ActionName,
  EVENTS,
  type Events,
  type Parsed,
  type Result,
  type Right,
  ROLES,
  type Role,
  type ToPage,
} from "./table.js";

export type Handlers = { [A in ActionName]: (input: Parsed<A>, viewer: Viewer) => Result<A> | Promise<Result<A>> };

/** A WebSocket, or the side panel's stand-in for one. */
export interface ViewerSocket {
  readonly bufferedAmount: number;
  send(text: string): void;
  ping(): void;
  close(code: number): void;
  terminate(): void;
  on(event: "message" | "pong", listener: (data: unknown) => void): unknown;
  once(event: "close", listener: () => void): unknown;
}

/** The close code for a page that has no session, and so need not try again. */
export const SIGNED_OUT = 4401;

const MAX_UNSENT_BYTES = 16 * 1024 * 1024;
const MAX_OPEN_ACTIONS = 200;
/** Each action that is within the pace makes up for one. */
const MAX_REFUSALS = 200;
/** Reading a long message takes the time of many short ones. */
const CHARACTERS_PER_ACTION = 1000;
const PING_MS = 15_000;

const envelope = z.object({ id: z.number(), action: z.string(), input: z.unknown().optional() });

export class Viewer {
  /** Aborted when its socket closes. */
  readonly life = new Deadline();
  #role: Role;
  #openActions = 0;
  #refusals = 0;

  constructor(
    readonly socket: ViewerSocket,
    readonly publicKey: string,
    role: Role,
    readonly handlers: Partial<Handlers>,
    /** Counts that many actions, and says whether they are within the page's allowance. */
    readonly keepsPace: (cost: number) => boolean = () => true,
  ) {
    this.#role = role;
    let answered = true;
    const pings = setInterval(() => {
      if (!answered) return socket.terminate();
      answered = false;
      socket.ping();
    }, PING_MS);
    socket.on("pong", () => {
      answered = true;
    });
    socket.on("message", (text) => void this.#receive(String(text)));
    socket.once("close", () => {
      clearInterval(pings);
      this.life.abort(new Error("the dashboard's page has gone"));
    });
    this.become(role);
  }

  become(role: Role): void {
    this.#role = role;
    this.send("welcome", { rights: ROLES[role], version: VERSION });
  }

  /** Whether it has any of these rights. */
  may(...rights: readonly Right[]): boolean {
    return !this.life.aborted && ROLES[this.#role].some((one) => rights.includes(one));
  }

  /** Sends nothing to a page without the event's right. */
  send<E extends keyof Events>(event: E, data: Events[E]): void {
    if (this.may(...EVENTS[event])) this.#write({ event, data } as ToPage);
  }

  signOut(): void {
    this.life.abort(new Error("the dashboard's session has ended"));
    // After the answer to the action that ended it.
    setImmediate(() => this.socket.close(SIGNED_OUT));
  }

  async #receive(text: string): Promise<void> {
    if (this.#refusals > MAX_REFUSALS) return;
    let id: number;
    let asked: { action: string; input?: unknown };
    try {
      ({ id, ...asked } = envelope.parse(JSON.parse(text)));
    } catch {
      return this.socket.close(1008);
    }
    const cost = Math.ceil(text.length / CHARACTERS_PER_ACTION);
    if (!this.keepsPace(cost)) return this.#refuseFlood(id, cost);
    this.#refusals = Math.max(0, this.#refusals - cost);
    this.#openActions++;
    try {
      this.#write({ id, result: (await this.#perform(asked.action, asked.input ?? {})) ?? null });
    } catch (error) {
      if (!(error instanceof Failure)) console.error(error);
      this.#write({ id, error: describeError(error) });
    } finally {
      this.#openActions--;
    }
  }

  #refuseFlood(id: number, cost: number): void {
    this.#refusals += cost;
    if (this.#refusals > MAX_REFUSALS) this.socket.terminate();
    else
      this.#write({ id, error: "rate_limit: this page is asking too much at once. Nothing was done. Wait a moment." });
  }

  #perform(name: string, input: unknown): unknown {
    if (!Object.hasOwn(ACTIONS, name))
      throw new Failure("unsupported", "the daemon has no such action. Nothing was done. Reload this page.");
    const action = ACTIONS[name as ActionName];
    const handle = this.handlers[name as ActionName] as ((input: unknown, viewer: Viewer) => unknown) | undefined;
    if (!handle || !this.may(...action.rights))
      throw new Failure("denied", `that needs the right "${action.rights.join('" or "')}". Nothing was done.`);
    if (this.#openActions > MAX_OPEN_ACTIONS)
      throw new Failure("queue_full", "too many actions are under way. Nothing was done. Try again in a moment.");
    const parsed = action.input.safeParse(input);
    if (!parsed.success) throw badInput(parsed.error, "Nothing was done.");
    return handle(parsed.data, this);
  }

  #write(message: ToPage): void {
    // It gets everything afresh when it comes back.
    if (this.socket.bufferedAmount > MAX_UNSENT_BYTES) this.socket.terminate();
    else this.socket.send(JSON.stringify(message));
  }
}
