// From a tool's report, or its failure, to the text that the agent gets.
import { ProtocolError, SessionClosed } from "../cdp/connection.js";
import { LATE, within } from "../core/deadline.js";
import { Failure, messageOf } from "../core/errors.js";
import { clip, count, tail } from "../core/text.js";
import { EngineRefusal } from "../page/document.js";
import type { ToolReport } from "../tools/define.js";
import { MAX_RESULT_BYTES } from "../tools/pager.js";
import { Misuse } from "../tools/parse.js";
import type { CallResult } from "../wire/messages.js";
import type { Envelope } from "./call.js";
import { checkMayReadOn } from "./remote/confine.js";
import type { Task } from "./tasks.js";
import type { Mail } from "./team/mail.js";

const NEXT_PAGE_MS = 9000;
/** For the note about further messages, and for masks that are longer than what they hide. */
const SPARE_BYTES = 1000;

type Lines = AsyncIterable<string> | Iterable<string>;

async function* redacted({ task }: Envelope, ...parts: Lines[]): AsyncGenerator<string> {
  for (const part of parts) for await (const line of part) yield task.redactor.apply(line).toWellFormed();
}

function asides({ task, tab, since, mail }: Envelope): string[] {
  const happened = since.length > 0 ? ["since:", ...since.map((line) => `  ${line}`)] : [];
  const touched = tab?.task === task ? tab.presence.takeNotice() : [];
  return [...task.takeNotices(), ...touched, ...mail(), ...happened];
}

/** Adds messages to a result that was made without them, as far as it has room. */
export function withMail(result: CallResult, task: Task, mail: Mail): CallResult {
  const lines = mail.take(task, () => MAX_RESULT_BYTES - SPARE_BYTES - Buffer.byteLength(result.text));
  return lines.length === 0
    ? result
    : withLines(
        result,
        lines.map((line) => task.redactor.apply(line)),
      );
}

/** A note for which a finished result has no room comes with the next. */
export function withNote(result: CallResult, task: Task, note: string): CallResult {
  if (Buffer.byteLength(result.text + note) < MAX_RESULT_BYTES) return withLines(result, [note]);
  task.tell(note.replace("this is", "your last result was"));
  return result;
}

function withLines(result: CallResult, lines: readonly string[]): CallResult {
  return { ...result, text: result.text.replace(/(\nmore: .*)?$/, (more) => `\n${lines.join("\n")}${more}`) };
}

function firstPage(call: Envelope, lines: AsyncIterable<string>): Promise<string> {
  const tool = call.name.endsWith("read") ? "browser_read" : "browser_snapshot";
  const { task, tab } = call;
  return task.pager.first(lines, {
    heading: tab?.heading,
    check: () => tab && checkMayReadOn(task, tab),
    call: (cursor) => `${tool} ${JSON.stringify({ cursor, agent: call.subagent })}`,
  });
}

export async function nextPage({ task }: Envelope, cursor: string): Promise<CallResult> {
  const text = await within(task.pager.next(cursor), NEXT_PAGE_MS);
  if (text !== LATE) return { status: "ok", text };
  throw new Failure(
    "unresponsive",
    "the page did not give its next lines; a dialog may be open. Take a browser_snapshot.",
  );
}

async function saved(call: Envelope, name: string, body: Lines): Promise<string[]> {
  let text = "";
  for await (const line of redacted(call, body)) text += `${line}\n`;
  return [`saved: ${await call.caller.files.save(name, "", text)} (${count(Buffer.byteLength(text), "byte")})`];
}

export async function success(call: Envelope, { lines, body = [], saveAs, image }: ToolReport): Promise<CallResult> {
  const rest = saveAs === undefined ? body : await saved(call, saveAs, body);
  const text = await firstPage(call, redacted(call, call.tab ? [call.tab.heading] : [], asides(call), lines, rest));
  return {
    status: "ok",
    text,
    ...(image && { image: { data: image.data.toString("base64"), mimeType: image.mimeType } }),
  };
}

export function isCrash(error: unknown): boolean {
  return error instanceof SessionClosed || (error instanceof Failure && error.code === "crash");
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof EngineRefusal)
    return new Failure(error.refused.code, `${error.message}. Take a new browser_snapshot and go on from it.`);
  const next = "The call may have been carried out in part; check with browser_snapshot before repeating it.";
  if (error instanceof SessionClosed)
    return new Failure("crash", `the tab or the browser went away during this call. ${next}`);
  if (!(error instanceof ProtocolError)) console.error(error);
  return new Failure("error", `${tail(clip(messageOf(error).split("\n")[0] ?? "", 300))}. ${next}`);
}

export async function failure(call: Envelope, error: unknown): Promise<CallResult> {
  const { code, message, details } = toFailure(error);
  const where = call.tab?.page ? [call.tab.heading] : [];
  const text = await firstPage(call, redacted(call, [`${code}: ${message}`], details, where, asides(call)));
  return { status: "error", text, ...(error instanceof Misuse && { misuse: true }) };
}

export function outcomeOf({ status, text }: CallResult): string {
  return status === "error" ? text.slice(0, text.indexOf(":")) : status;
}
