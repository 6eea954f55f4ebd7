import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The lines of a world's first audit file. */
export function auditOf(world) {
  return readFileSync(join(world.home, "audit", "000001.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
