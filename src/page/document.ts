import { type Protocol, ProtocolError, type Session } from "../cdp/connection.js";
import { Deadline, ignore, LATE, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Methods } from "../injected/engine.js";
import type { Answer, Outline, Refused } from "../injected/protocol.js";
import type { Frame } from "./frames.js";
import { LOAD_WIDGETS } from "./scripts.js";

export type Method = keyof Methods;
export type Arguments<M extends Method> = Parameters<Methods[M]>;
export type Returned<M extends Method> = Awaited<ReturnType<Methods[M]>>;

export class DocumentGone extends Failure {
  constructor() {
    super("stale_ref", "the page or frame navigated away during this call. Take a browser_snapshot and go on from it.");
  }
}

/** The engine said no. Whoever knows what was being tried turns this into a `Failure`. */
export class EngineRefusal extends Error {
  constructor(
    readonly refused: Refused,
    readonly document: PageDocument,
  ) {
    super(refused.message);
  }
}

const FRAME_PATIENCE_MS = 2000;
const CONTEXT_LOST = /context|navigated or closed|target has closed|was collected/i;

/** One document of one frame, and the engine inside it. A navigation replaces it. */
export class PageDocument {
  /** The refs given to its elements, by the engine's numbers. */
  readonly refs = new Map<number, number>();
  /** The nodes and frames that the engine has been told about. */
  readonly introduced = new Set<number | string>();
  /** An earlier question is still unanswered, so the frame's process is busy or stuck. */
  stalled = false;
  /** About how many bytes its lines took when last observed. */
  size: number | undefined;
  /** What it showed when last observed. */
  outline: Outline | undefined;
  /** Where in the tab this frame was last known to have been drawn. */
  drawnAt = "";
  /** What its texts were last screened against. */
  screened: { redactor: object; edition: number } | undefined;
  readonly #life = new Deadline();
  #inPageWorld: Promise<string | undefined> | undefined;

  constructor(
    readonly frame: Frame,
    readonly session: Session,
    readonly context: Protocol.Runtime.ExecutionContextDescription,
  ) {}

  get gone(): boolean {
    return this.#life.aborted;
  }

  end(): void {
    this.#life.abort(new DocumentGone());
    this.refs.clear();
    this.introduced.clear();
  }

  async ask<M extends Method>(method: M, ...args: Arguments<M>): Promise<Returned<M>> {
    const { value } = await this.run("function(m,a){return engine().call(m,a)}", [
      { value: method },
      { value: JSON.stringify(args) },
    ]);
    const answer = JSON.parse(String(value)) as Answer<Returned<M>>;
    if ("needsWidgets" in answer) {
      await this.run(LOAD_WIDGETS);
      return this.ask(method, ...args);
    }
    if ("refused" in answer) throw new EngineRefusal(answer.refused, this);
    return answer.value;
  }

  /** Runs a function in the engine's world. An object result is kept until `release`. */
  async run(source: string, args: Protocol.Runtime.CallArgument[] = []): Promise<Protocol.Runtime.RemoteObject> {
    const { result, exceptionDetails } = await this.whileHere(
      this.session.send("Runtime.callFunctionOn", {
        functionDeclaration: source,
        arguments: args,
        uniqueContextId: this.context.uniqueId,
        awaitPromise: true,
        silent: true,
        objectGroup: this.objectGroup,
      }),
    );
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }

  /** The `document` object as the page's own world has it. Being in no object group, it lasts as long as that world. */
  async inPageWorld(): Promise<string | undefined> {
    const uniqueContextId = this.frame.mainWorld?.uniqueId;
    if (!uniqueContextId) return undefined;
    this.#inPageWorld ??= this.session
      .send("Runtime.evaluate", { expression: "document", uniqueContextId })
      .then(({ result }) => result.objectId, ifGone);
    return this.#inPageWorld;
  }

  async elementObject(handle: number): Promise<string> {
    const { objectId = "" } = await this.run("function(h){return engine().element(h)}", [{ value: handle }]);
    return objectId;
  }

  get objectGroup(): string {
    return this.context.uniqueId;
  }

  release(): void {
    this.session.send("Runtime.releaseObjectGroup", { objectGroup: this.objectGroup }).catch(ifGone);
  }

  /** The answer of an inner frame, whose process may be stuck while the page is fine. One that has gone gives none. */
  async unlessStalled<T>(ask: () => Promise<T>, ms = FRAME_PATIENCE_MS): Promise<T | undefined> {
    if (this.stalled) return undefined;
    const answer = ask();
    const result = await within(answer, ms).catch(ifGone);
    if (result !== LATE) return result;
    this.stalled = true;
    void answer.catch(ignore).then(() => {
      this.stalled = false;
    });
    return undefined;
  }

  /** The work's result, unless the document goes first. */
  async whileHere<T>(work: Promise<T>): Promise<T> {
    try {
      return await this.#life.race(work);
    } catch (error) {
      throw error instanceof ProtocolError && CONTEXT_LOST.test(error.message) ? new DocumentGone() : error;
    }
  }
}

/** For `catch`: a document or node that has gone yields nothing, and any other failure stands. */
export function ifGone(error: unknown): undefined {
  if (error instanceof DocumentGone || error instanceof ProtocolError) return undefined;
  throw error;
}
