import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import type { Home } from "../store/home.js";

const MAX_BYTES = 32_000;
const MAX_LINES = 60;
const MAX_LINE = 400;
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z /;
const OUR_FRAME = /^\s+at (?:async |new )?(?:([\w$.#<>]+) )?.*[\\/]dist[\\/]([a-z-]+\.cjs:\d+:\d+)\)?(?: \{)?$/;

function lastLines(path: string): string[] {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const start = Math.max(0, fstatSync(file).size - MAX_BYTES);
    const buffer = Buffer.alloc(MAX_BYTES);
    const lines = buffer.toString("utf8", 0, readSync(file, buffer, 0, MAX_BYTES, start)).split(/\r?\n/);
    // A line without its start could not be told for what it is.
    return lines.slice(start > 0 ? 1 : 0).filter((line) => line.trim());
  } catch {
    return [];
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

/** The end of the daemon's log. Times, and the places in tabwarden's code, are kept whole. */
export function logTail(home: Home, scrub: (text: string) => string): string[] {
  return lastLines(home.file("daemon.log"))
    .slice(-MAX_LINES)
    .map((line) => {
      const [, name, place] = (line.length < MAX_LINE && OUR_FRAME.exec(line)) || [];
      if (place) return `    at ${name ? `${name.split(".").map(scrub).join(".")} ` : ""}(${place})`;
      const time = TIME.exec(line)?.[0] ?? "";
      return time + scrub(line.slice(time.length, MAX_LINE * 10)).slice(0, MAX_LINE);
    });
}
