// What one command costs over starting Node at all.
import { Instance } from "./instance.js";
import { execute } from "./processes.js";
import { expectShown } from "./rows/checks.js";
import { catalogPage } from "./site/pages.js";
import type { Site } from "./site/site.js";
import { type Summary, summarize, timeOf } from "./statistics.js";
import { cli, tabwarden } from "./tools/tabwarden.js";

const WARM_UPS = 2;

export interface CommandLine {
  call: Summary;
  node: Summary;
}

export async function runCommandLine(chromium: string, site: Site, runs = 21): Promise<CommandLine> {
  const instance = new Instance(tabwarden, chromium);
  const { server } = instance;
  try {
    const visit = site.visit(catalogPage);
    await cli(server, "navigate", visit.url);
    const [calls, nodes] = [[], []] as [number[], number[]];
    for (let run = 0; run < WARM_UPS + runs; run++) {
      calls.push(await timeOf(async () => expectShown(await cli(server, "find", "Offer k"), visit.code)));
      nodes.push(await timeOf(() => execute(process.execPath, ["-e", "0"], { cwd: server.cwd, env: server.env })));
    }
    const summary = (times: number[]): Summary =>
      summarize(times.slice(WARM_UPS).map((ms) => ({ ms, calls: 1, bytes: 0 })));
    return { call: summary(calls), node: summary(nodes) };
  } finally {
    await instance.stop();
  }
}
