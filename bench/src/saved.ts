import { readFileSync, writeFileSync } from "node:fs";
import { parseJson } from "../../src/core/json.js";
import { FORMAT, type Results } from "./benchmark.js";

export function saveResults(file: string, results: Results): void {
  writeFileSync(file, `${JSON.stringify(results, null, 2)}\n`);
}

export function readResults(file: string): Results {
  const results = parseJson(readFileSync(file, "utf8")) as Results | null | undefined;
  if (results?.version === FORMAT && Array.isArray(results.lines)) return results;
  throw new Error(`${file} does not hold results in format ${FORMAT}. Make one with --save.`);
}
