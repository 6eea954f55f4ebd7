import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping.js";
import type { Message, Transport } from "./transport.js";

export type { Protocol } from "devtools-protocol";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

export class ProtocolError extends Error {}

/** The session's target, or the whole browser, went away before it answered. */
export class SessionClosed extends ProtocolError {}

interface Awaited {
  session: Session;
  method: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The commands and events of one target, or of the browser itself. */
export class Session {
  closed = false;
  readonly #listeners = new Map<string, Set<(params: unknown) => void>>();

  constructor(
    readonly connection: Connection,
    readonly id: string | undefined,
  ) {}

  send<M extends keyof Commands>(method: M, ...params: Commands[M]["paramsType"]): Promise<Commands[M]["returnType"]> {
    return this.connection.request(this, method, params[0]) as Promise<Commands[M]["returnType"]>;
  }

  /** Returns the function that removes the listener. */
  on<E extends keyof Events>(event: E, listener: (params: Events[E][0]) => void): () => void {
    const listeners = this.#listeners.get(event) ?? new Set();
    const untyped = listener as (params: unknown) => void;
    this.#listeners.set(event, listeners.add(untyped));
    return () => listeners.delete(untyped);
  }

  emit(event: string, params: unknown): void {
    for (const listener of this.#listeners.get(event) ?? []) listener(params);
  }
}

/** A DevTools connection with flat sessions. */
export class Connection {
  readonly browser = new Session(this, undefined);
  readonly closed: Promise<void>;
  /** Its end was asked for, and is no crash. */
  leaving = false;
  readonly #transport: Transport;
  readonly #sessions = new Map<string, { session: Session; parent: Session }>();
  readonly #awaited = new Map<number, Awaited>();
  #lastId = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
    this.closed = new Promise((resolve) => {
      transport.listen(
        (message) => this.#receive(message),
        () => {
          resolve();
          this.#drop(this.browser);
        },
      );
    });
  }

  /** The session that a `Target.attachedToTarget` event announced. */
  session(id: string): Session {
    const known = this.#sessions.get(id);
    if (!known) throw new SessionClosed("the target has closed");
    return known.session;
  }

  request(session: Session, method: string, params: unknown): Promise<unknown> {
    if (session.closed) return Promise.reject(new SessionClosed(`${method}: the target has closed`));
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#awaited.set(id, { session, method, resolve, reject });
      this.#transport.send({ id, method, params, sessionId: session.id });
    });
  }

  close(): void {
    this.#transport.close();
  }

  #receive({ id, sessionId, method, params, result, error }: Message): void {
    if (id !== undefined) {
      const awaited = this.#awaited.get(id);
      this.#awaited.delete(id);
      if (error) awaited?.reject(new ProtocolError(`${awaited.method}: ${error.message}`));
      else awaited?.resolve(result);
      return;
    }
    const session = sessionId === undefined ? this.browser : this.#sessions.get(sessionId)?.session;
    if (!session || !method) return;
    const childId = (params as { sessionId?: string } | undefined)?.sessionId ?? "";
    if (method === "Target.attachedToTarget") {
      this.#sessions.set(childId, { session: new Session(this, childId), parent: session });
    }
    session.emit(method, params);
    const detached = method === "Target.detachedFromTarget" && this.#sessions.get(childId);
    if (detached) this.#drop(detached.session);
  }

  #drop(session: Session): void {
    session.closed = true;
    if (session.id) this.#sessions.delete(session.id);
    for (const child of this.#sessions.values()) if (child.parent === session) this.#drop(child.session);
    for (const [id, awaited] of this.#awaited) {
      if (awaited.session !== session) continue;
      this.#awaited.delete(id);
      awaited.reject(new SessionClosed(`${awaited.method}: the target has closed`));
    }
  }
}
