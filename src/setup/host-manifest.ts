// What tells a browser how to start the host, and for which extension.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { EXTENSION_ID, HOST_NAME } from "../core/extension.js";
import { readJsonObject } from "../core/json-file.js";
import { replaceFile } from "./files.js";
import type { Place } from "./places.js";

const ORIGIN = `chrome-extension://${EXTENSION_ID}/`;
const REGISTRY_MS = 10_000;

/** Gives what went wrong, if anything did. */
function reg(...args: string[]): string | undefined {
  const { status, stderr, error } = spawnSync("reg.exe", args, { encoding: "utf8", timeout: REGISTRY_MS });
  return status === 0 ? undefined : (error?.message ?? stderr.trim());
}

export function writeHostManifest({ manifest, registryKey }: Place, launcher: string): void {
  const content = {
    name: HOST_NAME,
    description: "Joins the tabwarden extension to its daemon",
    path: launcher,
    type: "stdio",
    allowed_origins: [ORIGIN],
  };
  replaceFile(manifest, `${JSON.stringify(content, null, 2)}\n`, 0o644);
  const refusal = registryKey && reg("add", registryKey, "/ve", "/t", "REG_SZ", "/d", manifest, "/f");
  if (refusal !== undefined) throw new Error(`${registryKey} was not written: ${refusal}`);
}

export function launcherNamedIn({ manifest }: Place): string | undefined {
  const { path } = readJsonObject(manifest);
  return typeof path === "string" ? path : undefined;
}

/** Why the browser would not start this launcher for the extension, and for it alone. */
export function faultOfHostManifest({ manifest, registryKey }: Place, launcher: string): string | undefined {
  if (!existsSync(manifest)) return `${manifest} is missing`;
  const { name, type, path, allowed_origins: origins } = readJsonObject(manifest);
  if (name !== HOST_NAME || type !== "stdio" || typeof path !== "string") return `${manifest} is damaged`;
  if (path !== launcher) return `${manifest} starts ${path}, which is not this home's host`;
  if (JSON.stringify(origins) !== JSON.stringify([ORIGIN])) return `${manifest} is not for this extension alone`;
  // The search is left to reg.exe, whose output is in the console's code page.
  if (registryKey && reg("query", registryKey, "/f", manifest, "/d", "/e") !== undefined)
    return `${registryKey} does not name ${manifest}`;
  return undefined;
}
