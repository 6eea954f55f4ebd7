import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout. The bundle in bench/dist lies as deep in it as this file. */
export const ROOT: string = fileURLToPath(new URL("../..", import.meta.url));

export function peerFolder(name: string): string {
  return join(ROOT, "bench", "node_modules", name);
}

export function packageVersion(folder: string): string {
  return (JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { version: string }).version;
}
