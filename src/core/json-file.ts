import { readFileSync } from "node:fs";

/** For another program's file. Empty if it is missing or broken. */
export function readJsonObject(path: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return {};
  }
}
