import { readFileSync, writeFileSync } from "node:fs";
import { FORMAT, type Results } from "./benchmark.js";

export function saveResults(file: string, results: Results): void {
  writeFileSync(file, `${JSON.stringify(results, null, 2)}\n`);
}

export function readResults(file: string): Results {
  const text = readFileSync(file, "utf8");
  try {
    const results = JSON.parse(text) as Results;
    if (results.version === FORMAT && Array.isArray(results.lines)) return results;
  } catch {
    // Reported as any other wrong file is.
  }
  throw new Error(`${file} does not hold results in format ${FORMAT}. Make one with --save.`);
}
