// What was installed and where, for doctor to check.
import { readFileSync } from "node:fs";
import { Failure } from "../core/errors.js";
import type { Home } from "../store/home.js";
import { replaceFile } from "./files.js";
import type { Place } from "./places.js";

const VERSION = 1;

export interface SetupRecord {
  node: string;
  places: Place[];
}

function isPlace(place: unknown): place is Place {
  const { browser, manifest, registryKey = "", userDataDir = "" } = Object(place) as Record<string, unknown>;
  return [browser, manifest, registryKey, userDataDir].every((text) => typeof text === "string");
}

/** A damaged one reads as missing, since setting up again makes another. */
export function readSetupRecord(home: Home): SetupRecord | undefined {
  const path = home.file("extension.json");
  let stored: Record<string, unknown>;
  try {
    stored = Object(JSON.parse(readFileSync(path, "utf8")));
  } catch {
    return undefined;
  }
  const { version, node, places } = stored;
  if (typeof version === "number" && version > VERSION)
    throw new Failure(
      "unsupported",
      `${path} was written by a newer tabwarden (format ${version}). Upgrade tabwarden, or use another TABWARDEN_HOME.`,
    );
  const isSound = version === VERSION && typeof node === "string" && Array.isArray(places) && places.every(isPlace);
  return isSound ? { node, places } : undefined;
}

export function writeSetupRecord(home: Home, record: SetupRecord): void {
  replaceFile(home.file("extension.json"), `${JSON.stringify({ version: VERSION, ...record })}\n`);
}
