import { constants } from "node:os";
import { runBenchmark } from "./benchmark.js";
import { stopInstances } from "./instance.js";
import { parseOptions } from "./options.js";
import { toChart } from "./report/chart.js";
import { writeResults } from "./report/document.js";
import { toMarkdown } from "./report/markdown.js";
import { readResults, saveResults } from "./saved.js";

const options = parseOptions();

// Daemons outlive their clients, so an interrupted run must stop them too.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => stopInstances().then(() => process.exit(128 + constants.signals[signal])));
}

try {
  const results = options.from ? readResults(options.from) : await runBenchmark(options);
  const markdown = toMarkdown(results);
  console.log(options.json ? JSON.stringify(results, null, 2) : markdown);
  if (options.save) saveResults(options.save, results);
  if (options.write) writeResults(markdown, toChart(results));
} catch (error) {
  console.error(`bench failed: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
