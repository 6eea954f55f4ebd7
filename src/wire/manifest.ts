import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface PropertySchema {
  type?: string;
  description?: string;
  enum?: unknown[];
  items?: PropertySchema;
  anyOf?: PropertySchema[];
}

export interface ManifestTool {
  name: string;
  description: string;
  readOnly: boolean;
  inputSchema: { type: "object"; properties: Record<string, PropertySchema>; required?: string[] };
  /** The short form: its names, and the arguments that it takes by position. */
  cli: { names: string[]; positionals: string[] };
}

/** The tool catalog as the build wrote it, so that thin clients need load neither the engine nor its schemas. */
export interface Manifest {
  instructions: string;
  tools: ManifestTool[];
}

export function readManifest(): Manifest {
  return JSON.parse(readFileSync(join(__dirname, "manifest.json"), "utf8")) as Manifest;
}
