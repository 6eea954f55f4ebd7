/** Splits a byte stream into messages at a delimiter. A message past `maxBytes` is dropped and reported. */
export function splitMessages(
  delimiter: number,
  maxBytes: number,
  handlers: { message(text: string): void; oversized(start: string): void },
): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;

  function append(part: Buffer): void {
    const wasWithin = size <= maxBytes;
    size += part.length;
    if (!wasWithin) return;
    parts.push(part);
    if (size <= maxBytes) return;
    const start = Buffer.concat(parts, Math.min(size, 100)).toString();
    parts = [];
    handlers.oversized(start);
  }

  return (chunk) => {
    let from = 0;
    for (let end = chunk.indexOf(delimiter); end >= 0; end = chunk.indexOf(delimiter, from)) {
      append(chunk.subarray(from, end));
      const text = size <= maxBytes ? Buffer.concat(parts).toString() : undefined;
      parts = [];
      size = 0;
      from = end + 1;
      if (text !== undefined) handlers.message(text);
    }
    if (from < chunk.length) append(chunk.subarray(from));
  };
}
