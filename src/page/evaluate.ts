import type { Protocol } from "../cdp/connection.js";
import { Failure } from "../core/errors.js";
import { clip, tail } from "../core/text.js";
import { exceptionText } from "./console.js";
import { DocumentGone, type PageDocument } from "./document.js";
import type { Target } from "./locate.js";
import type { Visit } from "./visit.js";

export const MAX_RESULT_CHARACTERS = 5_000_000;

/** Runs in the page. It writes what JSON cannot: cycles, nodes, errors, maps and sets. */
const TO_TEXT = `function () {
  "use strict";
  const holders = [];
  const text = JSON.stringify(this, function (key, value) {
    if (typeof value === "bigint" || typeof value === "function" || value instanceof Error || value instanceof RegExp) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof Node) return "<" + value.nodeName.toLowerCase() + (value.id ? "#" + value.id : "") + ">";
    if (value === window) return "<window>";
    holders.length = holders.indexOf(this) + 1;
    if (holders.includes(value)) return "[circular]";
    const listed = value instanceof Set || value instanceof Map || value instanceof NodeList || value instanceof HTMLCollection;
    holders.push(listed ? [...value] : value);
    return holders.at(-1);
  });
  return text?.length > ${MAX_RESULT_CHARACTERS} ? text.length : text;
}`;

export async function inWorld(
  document: PageDocument,
  handle: number,
  contextId: number,
): Promise<Protocol.Runtime.CallArgument> {
  const { session, objectGroup } = document;
  const { node } = await session.send("DOM.describeNode", { objectId: await document.elementObject(handle) });
  const { object } = await session.send("DOM.resolveNode", {
    backendNodeId: node.backendNodeId,
    executionContextId: contextId,
    objectGroup,
  });
  return { objectId: object.objectId ?? "" };
}

export function tooLong(length: number): Failure {
  return new Failure(
    "unsupported",
    `the function ran, but its result has ${length} characters and the limit is ${MAX_RESULT_CHARACTERS}. Return less.`,
  );
}

export function unparsed(problem: string): Failure {
  return new Failure(
    "bad_input",
    `the function does not parse: ${tail(clip(problem, 300))}. It did not run. Pass one like () => document.title`,
  );
}

function thrown(details: Protocol.Runtime.ExceptionDetails): Failure {
  const text = exceptionText(details);
  if (details.exception?.className === "SyntaxError" && !/\n\s+at /.test(details.exception.description ?? ""))
    return unparsed(text);
  return new Failure("error", `the function threw ${tail(clip(text, 1000))}. What it did before that stands.`);
}

async function run(document: PageDocument, source: string, target: Target | undefined): Promise<string> {
  const { session, objectGroup, frame } = document;
  // Taken once, so that a script allowed for this document cannot run in the next.
  const { mainWorld } = frame;
  if (!mainWorld || document.gone) throw new DocumentGone();
  const args = target ? [await inWorld(document, target.handle, mainWorld.id)] : [];
  const { result, exceptionDetails } = await session.send("Runtime.callFunctionOn", {
    // A bare expression is taken too: agents often send one.
    functionDeclaration: `async function (element) { return (given => typeof given === "function" ? given(element) : given)((${source}\n)) }`,
    arguments: args,
    uniqueContextId: mainWorld.uniqueId,
    awaitPromise: true,
    userGesture: true,
    objectGroup,
  });
  if (exceptionDetails) throw thrown(exceptionDetails);
  if (typeof result.value === "string" && result.value.length > MAX_RESULT_CHARACTERS)
    throw tooLong(result.value.length);
  if (!result.objectId) return result.unserializableValue ?? JSON.stringify(result.value) ?? "undefined";
  const written = await session.send("Runtime.callFunctionOn", {
    functionDeclaration: TO_TEXT,
    objectId: result.objectId,
  });
  if (written.exceptionDetails) throw thrown(written.exceptionDetails);
  if (written.result.type === "number") throw tooLong(written.result.value);
  return String(written.result.value);
}

/** The function's result as JSON, or `undefined` if the page navigated away before there was one. */
export async function evaluate(
  visit: Visit,
  document: PageDocument,
  source: string,
  target: Target | undefined,
): Promise<string | undefined> {
  visit.waitingFor = "the function to return";
  try {
    return await visit.step(() => document.whileHere(run(document, source, target)));
  } catch (error) {
    if (error instanceof DocumentGone) return undefined;
    throw error;
  } finally {
    document.release();
  }
}
