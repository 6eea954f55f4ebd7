import { findChromium } from "./chromium.js";
import { type Crowd, runCrowd } from "./crowd.js";
import { runExtension } from "./extension.js";
import { Instance, stopInstances } from "./instance.js";
import { type InputLag, runInputLag, runWatched, type Watched } from "./live.js";
import { describeMachine, type Machine } from "./machine.js";
import type { Options } from "./options.js";
import type { Memory } from "./processes.js";
import { type Line, runRow } from "./rounds.js";
import { timeNavigation } from "./rows/navigate.js";
import { Site } from "./site/site.js";
import type { Tool } from "./tools/tool.js";

export interface ToolResult extends Pick<Tool, "id" | "label" | "baseline"> {
  version: string;
  toolListBytes: number;
  daemonMemory?: Memory;
}

export interface Results {
  machine: Machine;
  tools: ToolResult[];
  lines: Line[];
  crowd?: Crowd;
  input?: InputLag;
  watched?: Watched;
  extension?: Line[];
}

async function toolListBytes(tool: Tool, chromium: string): Promise<number> {
  const instance = new Instance(tool, chromium);
  await instance.start(tool.defaultArgs);
  return instance.mcp.toolListBytes().finally(() => instance.stop());
}

async function describeTool({ tool, server, chromium }: Instance): Promise<ToolResult> {
  return {
    id: tool.id,
    label: tool.label,
    baseline: tool.baseline,
    version: tool.version(),
    daemonMemory: await tool.daemonMemory?.(server),
    toolListBytes: await toolListBytes(tool, chromium),
  };
}

export async function runBenchmark({ tools, rows, runs, crowd, input, watched, extension }: Options): Promise<Results> {
  const chromium = findChromium();
  const machine = await describeMachine(chromium);
  const site = new Site();
  await site.listen();
  try {
    const instances = tools.map((tool) => new Instance(tool, chromium));
    for (const instance of instances) {
      console.error(`starting ${instance.tool.id}`);
      await timeNavigation(instance, site, () => instance.start());
    }
    const lines: Line[] = [];
    for (const row of rows) {
      console.error(`timing ${row.id}`);
      lines.push(...(await runRow(row, runs ?? row.runs, instances, site)));
    }
    const results: Results = { machine, tools: await Promise.all(instances.map(describeTool)), lines };
    await Promise.all(instances.map((instance) => instance.stop()));
    const timed = <T>(id: string, run: () => Promise<T>): Promise<T> => {
      console.error(`timing ${id}`);
      return run();
    };
    if (crowd) results.crowd = await timed("crowd", () => runCrowd(chromium, site));
    if (input) results.input = await timed("input", () => runInputLag(chromium, site, runs));
    if (watched) results.watched = await timed("watched", () => runWatched(chromium, site, runs));
    if (extension) results.extension = await timed("extension", () => runExtension(chromium, site, runs));
    return results;
  } finally {
    await stopInstances();
    site.close();
  }
}
