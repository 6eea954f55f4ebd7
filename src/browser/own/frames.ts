// Native messaging: JSON, after its length in four bytes.
import type { RelayCall, ToExtension } from "../../core/extension.js";

const HEADER = 4;
/** The browser sends no longer message. */
const MAX_FRAME_BYTES = 64 * 1024 * 1024;
/** At three bytes a character, this stays under the 1 MB that the browser takes. */
const PART_CHARACTERS = 300_000;

function frame(json: string): Buffer {
  const length = Buffer.byteLength(json);
  const bytes = Buffer.allocUnsafe(HEADER + length);
  bytes.writeUInt32LE(length);
  bytes.write(json, HEADER);
  return bytes;
}

export function framesOf(call: RelayCall): Buffer[] {
  const json = JSON.stringify(call);
  if (json.length <= PART_CHARACTERS) return [frame(json)];
  const frames: Buffer[] = [];
  for (let from = 0, to = 0; from < json.length; from = to) {
    to = from + PART_CHARACTERS;
    // The browser would mend half of a surrogate pair into another character.
    if (/[\ud800-\udbff]/.test(json.charAt(to - 1))) to--;
    frames.push(frame(JSON.stringify({ part: json.slice(from, to), last: to >= json.length } satisfies ToExtension)));
  }
  return frames;
}

/** The function throws at a length that no browser sends. */
export function splitFrames(onMessage: (json: string) => void): (chunk: Buffer) => void {
  let parts: Buffer[] = [];
  let size = 0;
  let needed = HEADER;
  return (chunk) => {
    parts.push(chunk);
    size += chunk.length;
    if (size < needed) return;
    let rest = parts.length === 1 ? chunk : Buffer.concat(parts);
    for (;;) {
      needed = rest.length < HEADER ? HEADER : HEADER + rest.readUInt32LE();
      if (needed > HEADER + MAX_FRAME_BYTES) throw new Error("the frame is too long");
      if (rest.length < needed) break;
      onMessage(rest.toString("utf8", HEADER, needed));
      rest = rest.subarray(needed);
    }
    parts = rest.length > 0 ? [rest] : [];
    size = rest.length;
  };
}
