// The world in which a read-only function runs. The daemon calls `run` under the browser's check for side effects.
import { standInForDom } from "./dom.js";
import { halt } from "./halt.js";
import { assign, awaited, standInForLanguage } from "./language.js";
import { arm, disarm, setTraps } from "./traps.js";

/** `=` and the result, `!` and what was thrown, or `#` and the length of a result that is too long. */
export type Outcome = `${"=" | "!" | "#"}${string}`;

let loaded: ((element: unknown, $await: typeof awaited, $assign: typeof assign) => unknown) | undefined;

function toText(result: unknown): string {
  if (typeof result === "bigint") return `${result}n`;
  if (typeof result === "number") return String(result);
  const holders: unknown[] = [];
  const text = JSON.stringify(result, function (this: unknown, _key, value: unknown) {
    if (typeof value === "bigint" || typeof value === "function" || value instanceof Error || value instanceof RegExp)
      return String(value);
    if (typeof value !== "object" || value === null) return value;
    const { nodeType, nodeName, id } = value as Element;
    // One from another frame is no instance of this frame's classes.
    const tag = Object.prototype.toString.call(value);
    if (nodeType && tag !== "[object Object]") return `<${nodeName.toLowerCase()}${id ? `#${id}` : ""}>`;
    if (tag === "[object Window]") return "<window>";
    holders.length = holders.indexOf(this) + 1;
    if (holders.includes(value)) return "[circular]";
    const listed = /^\[object (Set|Map|NodeList|HTML\w*Collection)\]$/.test(tag);
    holders.push(listed ? Array.from(value as Iterable<unknown>) : value);
    return holders.at(-1);
  });
  return text ?? "undefined";
}

let target: unknown;

/** Makes this world in each frame that a script could reach by its index, so that the daemon prepares those too. */
function enterFrames(view: Window): void {
  for (let index = 0; index < view.length; index++) enterFrames(view[index] as Window);
}

/** Compiles, and runs nothing. The constructor refuses a source that would reach out of its function. */
export function load(source: string, element?: unknown): void {
  disarm();
  loaded = new Function("element", "$await", "$assign", `return (${source}\n)`) as typeof loaded;
  target = element;
  enterFrames(top ?? window);
}

/** Nothing but a string may leave: the browser would call an object's getters, unchecked, to describe it. */
export function run(maxLength: number): Outcome {
  try {
    try {
      const given = loaded?.(target, awaited, assign);
      const text = toText(awaited(typeof given === "function" ? given(target) : given));
      return text.length > maxLength ? `#${text.length}` : `=${text}`;
    } catch (error) {
      // The page may have added the missing method, to an array or a string.
      if (error instanceof TypeError && /is not a (function|constructor)/.test(error.message)) halt();
      return `!${String(error)}`;
    }
  } catch {
    return "!something that cannot be shown";
  }
}

export { arm, disarm };

standInForDom();
standInForLanguage();
setTraps();
