// Running a function so that the browser itself stops it at its first side effect.
import { type Protocol, ProtocolError, type Session } from "../cdp/connection.js";
import { Failure } from "../core/errors.js";
import { clip, tail } from "../core/text.js";
import type { Survey } from "../injected/reader/survey.js";
import type { Arming } from "../injected/reader/traps.js";
import { exceptionText } from "./console.js";
import { DocumentGone, ifGone, type PageDocument } from "./document.js";
import { inWorld, MAX_RESULT_CHARACTERS, tooLong, unparsed } from "./evaluate.js";
import type { Target } from "./locate.js";
import { READER_SCRIPT, SURVEY_FUNCTION } from "./scripts.js";
import type { Visit } from "./visit.js";

type Context = Protocol.Runtime.ExecutionContextDescription;

/** The result as JSON, or what stopped the function: cookies or storage, anything else that is more than reading, or the clock. */
export type Reading = { result: string } | { stoppedBy: "storage" | "effect" | "time" };

const WORLD_PREFIX = "tabwarden-reader ";
/** Under the time after which a page counts as hung. */
const RUN_LIMIT_MS = 5000;
const MAX_RUNS = 3;
const MAX_LOWERED_CHARACTERS = 30_000;

/** The contexts of a session's reader worlds. A script that enters another frame makes one there. */
const contextsBySession = new WeakMap<Session, Map<string, Context>>();
const installed = new WeakSet<Context>();

function contextsOf(session: Session): Map<string, Context> {
  const known = contextsBySession.get(session);
  if (known) return known;
  const contexts = new Map<string, Context>();
  contextsBySession.set(session, contexts);
  session.on("Runtime.executionContextCreated", ({ context }) => {
    if (context.name.startsWith(WORLD_PREFIX)) contexts.set(context.uniqueId, context);
  });
  session.on("Runtime.executionContextDestroyed", (event) => contexts.delete(event.executionContextUniqueId));
  session.on("Runtime.executionContextsCleared", () => contexts.clear());
  return contexts;
}

/**
 * An async function that returns a thenable has its `then` called after the check has ended. With an escape in it,
 * the word means the same in a string or a name, and can never be the keyword.
 */
function withoutAsync(source: string): string {
  return source.replaceAll("async", "a\\u0073ync");
}

class Reader {
  readonly #session: Session;
  readonly #name: string;

  constructor(
    readonly visit: Visit,
    readonly document: PageDocument,
    readonly target: Target | undefined,
  ) {
    this.#session = document.session;
    this.#name = WORLD_PREFIX + document.frame.id;
  }

  async read(source: string): Promise<Reading> {
    const context = await this.#open();
    const element = await this.#element(context);
    const load = (text: string): Promise<Protocol.Runtime.CallFunctionOnResponse> =>
      this.#call(context, "function(s,e){$tabwarden.load(s,e)}", [{ value: text }, ...element]);
    const { exceptionDetails } = await load(source);
    if (exceptionDetails?.exception?.className === "SyntaxError") throw unparsed(exceptionText(exceptionDetails));
    const lowered = source.length > MAX_LOWERED_CHARACTERS ? source : (await import("./lowering.js")).lower(source);
    if ((await load(withoutAsync(lowered))).exceptionDetails) return { stoppedBy: "effect" };

    const outcome = await this.#run(context, false);
    if (outcome === undefined)
      return { stoppedBy: (await this.#run(context, true)) === undefined ? "effect" : "storage" };
    const text = outcome.slice(1);
    if (outcome.startsWith("#")) throw tooLong(Number(text));
    if (outcome.startsWith("=")) return { result: text };
    throw new Failure("error", `the function threw ${tail(clip(text, 1000))}. It changed nothing.`);
  }

  #contexts(): Context[] {
    return [...contextsOf(this.#session).values()].filter(({ name }) => name === this.#name);
  }

  async #open(): Promise<Context> {
    contextsOf(this.#session);
    const { executionContextId } = await this.#session.send("Page.createIsolatedWorld", {
      frameId: this.document.frame.id,
      worldName: this.#name,
    });
    const context = this.#contexts().find(({ id }) => id === executionContextId);
    if (!context) throw new DocumentGone();
    await this.#install(context);
    return context;
  }

  async #install(context: Context): Promise<void> {
    if (installed.has(context)) return;
    const { exceptionDetails } = await this.#call(context, READER_SCRIPT);
    if (exceptionDetails) throw new Error(exceptionText(exceptionDetails));
    installed.add(context);
  }

  async #element({ id }: Context): Promise<Protocol.Runtime.CallArgument[]> {
    return this.target ? [await inWorld(this.document, this.target.handle, id)] : [];
  }

  #call(
    { uniqueId }: Context,
    functionDeclaration: string,
    args: Protocol.Runtime.CallArgument[] = [],
  ): Promise<Protocol.Runtime.CallFunctionOnResponse> {
    const { objectGroup } = this.document;
    const call = { functionDeclaration, arguments: args, uniqueContextId: uniqueId, objectGroup, silent: true };
    return this.#session.send("Runtime.callFunctionOn", call);
  }

  /** Sets one frame's traps for what its page has added. Returns whether it could. */
  async #arm(context: Context, storageThrows: boolean): Promise<boolean> {
    await this.#install(context);
    const { mainWorld } = this.visit.page.frames.get(String(context.auxData?.frameId)) ?? {};
    if (!mainWorld) return false;
    const element = mainWorld === this.document.frame.mainWorld ? await this.#element(mainWorld) : [];
    const [{ result }, { names }] = await Promise.all([
      this.#call(mainWorld, SURVEY_FUNCTION, element),
      this.#session.send("Runtime.globalLexicalScopeNames", { executionContextId: mainWorld.id }),
    ]);
    if (typeof result.value !== "string") return false;
    const arming: Arming = { ...(JSON.parse(result.value) as Survey), lexical: names, storageThrows };
    const armed = await this.#call(context, "function(a){$tabwarden.disarm();$tabwarden.arm(a)}", [{ value: arming }]);
    return !armed.exceptionDetails;
  }

  /** Gives `undefined` if the function was stopped. A run counts only if every frame that it could enter had its traps. */
  async #run({ uniqueId }: Context, storageThrows: boolean): Promise<string | undefined> {
    for (let runs = 0; runs < MAX_RUNS; runs++) {
      const contexts = this.#contexts();
      const armed = await Promise.all(contexts.map((one) => this.#arm(one, storageThrows).catch(ifGone)));
      if (contexts.some((one, index) => !armed[index] && this.#contexts().includes(one))) return undefined;
      // Not `callFunctionOn`, nor `returnByValue`: each runs some script before or after the check.
      const { result, exceptionDetails } = await this.#session.send("Runtime.evaluate", {
        expression: `$tabwarden.run(${MAX_RESULT_CHARACTERS})`,
        uniqueContextId: uniqueId,
        throwOnSideEffect: true,
        timeout: RUN_LIMIT_MS,
        silent: true,
        objectGroup: this.document.objectGroup,
      });
      if (this.#contexts().every((one) => contexts.includes(one)))
        return exceptionDetails ? undefined : String(result.value);
    }
    return undefined;
  }
}

export async function readOnly(
  visit: Visit,
  document: PageDocument,
  source: string,
  target?: Target,
): Promise<Reading> {
  visit.waitingFor = "the function to return";
  try {
    return await visit.step(() => document.whileHere(new Reader(visit, document, target).read(source)));
  } catch (error) {
    if (!(error instanceof ProtocolError && /terminated/.test(error.message))) throw error;
    return { stoppedBy: "time" };
  } finally {
    document.release();
  }
}
