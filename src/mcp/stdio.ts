// The SDK's own transport stops reading for good at a long message, and leaves its sender waiting.
import { PassThrough } from "node:stream";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { splitMessages } from "../core/framing.js";
import { MAX_MESSAGE_BYTES, TOO_LARGE } from "../wire/messages.js";

/** Up to here a call is read, and refused as a tool's error. A longer one is never held whole. */
const MAX_LINE_BYTES = 2 * MAX_MESSAGE_BYTES;
const INVALID_REQUEST = -32600;

const ID = String.raw`"id"\s*:\s*(-?\d+|"[^"\\]*")`;
const PLAIN_FIELD = String.raw`"\w+"\s*:\s*"[^"\\]*"`;
/** With only plain fields between it and the outermost brace, an id is the message's own. */
const LEADING_ID = new RegExp(String.raw`^\s*\{\s*(?:${PLAIN_FIELD}\s*,\s*)*${ID}`);
const TRAILING_ID = new RegExp(String.raw`,\s*${ID}(?:\s*,\s*${PLAIN_FIELD})*\s*\}\s*$`);

function refusal(start: string, end: string): string {
  const id = LEADING_ID.exec(start)?.[1] ?? TRAILING_ID.exec(end)?.[1] ?? "null";
  return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify({ code: INVALID_REQUEST, message: TOO_LARGE })}}\n`;
}

/** Standard input and output, where a message that is too long is answered, and the next is read. */
export function boundedStdio(): StdioServerTransport {
  const lines = new PassThrough();
  process.stdin.on(
    "data",
    splitMessages(10, MAX_LINE_BYTES, {
      message: (text) => void lines.write(`${text}\n`),
      skipped: (start, end) => void process.stdout.write(refusal(start, end)),
    }),
  );
  process.stdin.once("end", () => lines.end());
  process.stdin.on("error", () => lines.end());
  return new StdioServerTransport(lines, process.stdout, { maxBufferSize: Number.POSITIVE_INFINITY });
}
