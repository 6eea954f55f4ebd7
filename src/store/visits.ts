// The profile names that stand for other people's daemons. The command line reads this, so it loads no schema.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { Failure } from "../core/errors.js";
import type { Home } from "./home.js";

export function joinedNames(home: Home): string[] {
  const files = existsSync(home.folder("joined")) ? readdirSync(home.folder("joined")) : [];
  return files.flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []).sort();
}

/** `null` if its file is damaged, which the next call under that name explains. */
export function joinedHost(home: Home, profile: string): string | null {
  try {
    return new URL(JSON.parse(readFileSync(home.membership(profile), "utf8")).origin).origin;
  } catch {
    return null;
  }
}

export function notJoined(profile: string): Failure {
  return new Failure("not_found", `nothing is joined as ${profile}. Run tabwarden join with a code from its owner.`);
}
