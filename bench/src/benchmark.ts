import { findChromium } from "./chromium.js";
import { type CommandLine, runCommandLine } from "./command-line.js";
import { type Crowd, runCrowd } from "./crowd.js";
import { runExtension } from "./extension.js";
import { Instance, stopInstances } from "./instance.js";
import { type InputLag, runInputLag, runWatched, type Watched } from "./live.js";
import { describeMachine, type Machine } from "./machine.js";
import type { Options, Part } from "./options.js";
import type { Memory } from "./processes.js";
import { Entrant, type Line, runRow } from "./rounds.js";
import type { Row } from "./rows/row.js";
import { type Growth, runScaling } from "./scaling.js";
import { Site } from "./site/site.js";
import { FLOOR, SUBJECT } from "./tools/index.js";
import type { Tool } from "./tools/tool.js";

export interface ToolResult extends Pick<Tool, "id" | "label"> {
  version: string;
  toolListBytes?: number | undefined;
  daemonMemory?: Memory | undefined;
}

/** Of `Results`, as `--save` stores them. */
export const FORMAT = 1;

export interface Results {
  version: number;
  machine: Machine;
  /** How long the run took. */
  seconds: number;
  tools: ToolResult[];
  lines: Line[];
  cli?: CommandLine;
  crowd?: Crowd;
  scaling?: Growth[];
  input?: InputLag;
  watched?: Watched;
  extension?: Line[];
}

async function toolListBytes({ tool, chromium, mustWork }: Entrant): Promise<number | undefined> {
  if (tool === FLOOR) return undefined;
  const instance = new Instance(tool, chromium);
  try {
    await instance.start(tool.defaultArgs);
    return await instance.mcp.toolListBytes();
  } catch (error) {
    if (mustWork) throw error;
    return undefined;
  } finally {
    await instance.stop();
  }
}

async function describeTool(entrant: Entrant): Promise<ToolResult> {
  const { tool, running } = entrant;
  return {
    id: tool.id,
    label: tool.label,
    version: tool.version(),
    daemonMemory: running && (await tool.daemonMemory?.(running.server)),
    toolListBytes: await toolListBytes(entrant),
  };
}

async function announced<T>(id: string, run: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await run();
  console.error(`timed ${id} in ${Math.round((performance.now() - start) / 1000)} s`);
  return result;
}

export async function runBenchmark({ tools, rows, parts, runs }: Options): Promise<Results> {
  const start = performance.now();
  const chromium = findChromium();
  const results: Results = {
    version: FORMAT,
    machine: await describeMachine(chromium),
    seconds: 0,
    tools: [],
    lines: [],
  };
  const site = new Site();
  await site.listen();
  const entrants = tools.map((tool) => new Entrant(tool, chromium, tool === SUBJECT));
  const compare = async (some: Row[]): Promise<void> => {
    for (const row of some)
      results.lines.push(...(await announced(row.id, () => runRow(row, runs ?? row.runs, entrants, site))));
  };
  const alone = async <P extends Part>(part: P, run: () => Promise<Results[P]>): Promise<void> => {
    if (parts.includes(part)) results[part] = await announced(part, run);
  };
  try {
    await compare(rows.filter(({ fresh }) => !fresh));
    results.tools = await Promise.all(entrants.map(describeTool));
    // Browsers of one executable share pages of memory, so one left running would lower another's figure.
    await Promise.all(entrants.map((entrant) => entrant.stop()));
    await compare(rows.filter(({ fresh }) => fresh));
    await alone("cli", () => runCommandLine(chromium, site, runs));
    await alone("crowd", () => runCrowd(chromium, site));
    await alone("scaling", () => runScaling(chromium, site, results.crowd, runs));
    await alone("input", () => runInputLag(chromium, site, runs));
    await alone("watched", () => runWatched(chromium, site, runs));
    await alone("extension", () => runExtension(chromium, site, runs));
    return { ...results, seconds: (performance.now() - start) / 1000 };
  } finally {
    await stopInstances();
    site.close();
  }
}
