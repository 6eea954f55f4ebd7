import type { Protocol, Session } from "../cdp/connection.js";
import { pushBounded } from "../core/bounded.js";
import { ignore } from "../core/deadline.js";
import { excerpt } from "../core/text.js";

export const LEVELS = ["error", "warning", "info", "debug"] as const;
export type Level = (typeof LEVELS)[number];

export interface ConsoleMessage {
  level: Level;
  text: string;
  /** Script address and line. */
  source: string;
  uncaught: boolean;
  at: number;
  /** Which of the tab's documents it came from. */
  commit: number;
  told?: boolean;
}

const MAX_MESSAGES = 500;
const MAX_TEXT = 2000;
const LEVEL_OF: Record<string, Level | undefined> = {
  error: "error",
  assert: "error",
  warning: "warning",
  debug: "debug",
  verbose: "debug",
};

function preview({
  value,
  unserializableValue,
  description,
  preview: shape,
  type,
  subtype,
}: Protocol.Runtime.RemoteObject): string {
  if (value !== undefined) return String(value);
  if (!shape || (subtype && subtype !== "array")) return unserializableValue ?? description ?? type;
  const parts = shape.properties.map(({ name, value: shown, type: kind }) => {
    const text = kind === "string" ? JSON.stringify(shown) : (shown ?? kind);
    return subtype === "array" ? text : `${name}: ${text}`;
  });
  const inner = [...parts, ...(shape.overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${inner}]` : `{${inner}}`;
}

function format([first, ...rest]: Protocol.Runtime.RemoteObject[]): string {
  if (!first) return "";
  const values = rest.map(preview);
  const lead = preview(first).replace(/%[sdifoOc]/g, (slot) => {
    const value = values.shift();
    return value === undefined ? slot : slot === "%c" ? "" : value;
  });
  return [lead, ...values].join(" ");
}

export function exceptionText({ exception, text }: Protocol.Runtime.ExceptionDetails): string {
  return (exception ? preview(exception) : text).split(/\n\s+at /)[0] ?? text;
}

function place(url: string | undefined, line: number | undefined): string {
  return url ? `${url.slice(0, 300)}${line === undefined ? "" : `:${line + 1}`}` : "";
}

/** A tab's recent console messages and uncaught errors. */
export class ConsoleLog {
  readonly messages: ConsoleMessage[] = [];
  #added = 0;

  constructor(readonly currentCommit: () => number) {}

  get dropped(): number {
    return this.#added - this.messages.length;
  }

  listen(session: Session): void {
    const add = (level: string, text: string, source: string, uncaught = false): void => {
      const message = { level: LEVEL_OF[level] ?? "info", text: excerpt(text, MAX_TEXT), source, uncaught };
      pushBounded(this.messages, { ...message, at: performance.now(), commit: this.currentCommit() }, MAX_MESSAGES);
      // The browser keeps every logged object alive for as long as a debugger might ask for it.
      if (++this.#added % 200 === 0)
        session.send("Runtime.releaseObjectGroup", { objectGroup: "console" }).catch(ignore);
    };
    session.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => {
      const [top] = stackTrace?.callFrames ?? [];
      add(type, format(args), place(top?.url, top?.lineNumber));
    });
    session.on("Runtime.exceptionThrown", ({ exceptionDetails: details }) =>
      add("error", exceptionText(details), place(details.url, details.lineNumber), true),
    );
    session.on("Log.entryAdded", ({ entry: { level, text, url, lineNumber } }) => {
      if (!url?.endsWith("/favicon.ico")) add(level, text, place(url, lineNumber));
    });
  }
}
