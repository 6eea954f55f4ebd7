/** How much of each end of a dropped message is reported. */
const EDGE_BYTES = 100;

interface Handlers {
  message(text: string): void;
  /** As soon as a message passes the bound. */
  oversized?(start: string): void;
  /** Once such a message has ended. */
  skipped?(start: string, end: string): void;
}

/** Splits a byte stream into messages at a delimiter. A message past `maxBytes` is dropped and reported. */
export function splitMessages(delimiter: number, maxBytes: number, handlers: Handlers): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  let start = "";

  function append(part: Buffer): void {
    const wasWithin = size <= maxBytes;
    size += part.length;
    parts.push(part);
    if (size <= maxBytes) return;
    if (wasWithin) start = Buffer.concat(parts, Math.min(size, EDGE_BYTES)).toString();
    parts = [Buffer.concat(parts.slice(-EDGE_BYTES).map((one) => one.subarray(-EDGE_BYTES))).subarray(-EDGE_BYTES)];
    if (wasWithin) handlers.oversized?.(start);
  }

  return (chunk) => {
    let from = 0;
    for (let end = chunk.indexOf(delimiter); end >= 0; end = chunk.indexOf(delimiter, from)) {
      append(chunk.subarray(from, end));
      const text = Buffer.concat(parts).toString();
      const isWhole = size <= maxBytes;
      parts = [];
      size = 0;
      from = end + 1;
      if (isWhole) handlers.message(text);
      else handlers.skipped?.(start, text);
    }
    if (from < chunk.length) append(chunk.subarray(from));
  };
}
