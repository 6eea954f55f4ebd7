import type { Results, ToolResult } from "../benchmark.js";
import { OVER_PIPE, THROUGH_EXTENSION } from "../extension.js";
import { type Costs, FACTOR } from "../scaling.js";
import { FLOOR, SUBJECT } from "../tools/index.js";
import { atOnce, costs, failures, ratios, replies, times } from "./comparisons.js";
import { labelOf, milliseconds, multiple, size, spread, table, verdict } from "./format.js";

const MAX_CLI_MS = 30;
const MAX_DAEMON_BYTES = 100e6;
const MAX_TOOL_LIST_BYTES = 20e3;
const MAX_TABS_CREATED = 10;
const MAX_INPUT_LAG_MS = 100;
const MAX_SLOWDOWN = 0.15;
const MAX_EXTENSION_RATIO = 2;

function commandLine({ cli }: Results): string | undefined {
  if (!cli) return undefined;
  const more = cli.call.median - cli.node.median;
  const judged = `${milliseconds(more)} ${verdict(more <= MAX_CLI_MS)}`;
  return table(
    ["Milliseconds: median (quartiles)", "Runs", SUBJECT.label, "`node -e 0`", `Difference (target ≤ ${MAX_CLI_MS})`],
    [["One CLI call to a running daemon", String(cli.call.times.length), spread(cli.call), spread(cli.node), judged]],
  );
}

function growth({ scaling = [] }: Results): string | undefined {
  const rows = scaling.flatMap(({ of, amount, small, large }) => {
    const work = `${(amount / FACTOR).toLocaleString("en")} → ${amount.toLocaleString("en")} ${of}`;
    const rowsOf = (kind: keyof Costs, show: (value: number) => string): string[][] =>
      Object.entries(small[kind]).flatMap(([label, before]) => {
        const after = large[kind][label];
        if (before === undefined || after === undefined) return [];
        const judged = `${multiple(after / before)} ${verdict(after / before <= FACTOR)}`;
        return [[work, label, `${show(before)} → ${show(after)}`, judged]];
      });
    return [...rowsOf("times", (ms) => `${milliseconds(ms)} ms`), ...rowsOf("memory", size)];
  });
  return table(["Ten times the work", "Measured", SUBJECT.label, `Growth (target ≤ ${FACTOR}×)`], rows);
}

function footprint(results: Results): string | undefined {
  const tools = results.tools.filter(({ id }) => id !== FLOOR.id);
  const row = (label: string, limit: number, read: (tool: ToolResult) => number | undefined): string[] => [
    label,
    `< ${size(limit)}`,
    ...tools.map((tool) => {
      const bytes = read(tool);
      if (bytes === undefined) return "–";
      return tool.id === SUBJECT.id ? `${size(bytes)} ${verdict(bytes < limit)}` : size(bytes);
    }),
  ];
  return table(
    ["Footprint", "Target", ...tools.map(labelOf)],
    [
      row("`tools/list`", MAX_TOOL_LIST_BYTES, (tool) => tool.toolListBytes),
      row("Daemon's resident memory after the run", MAX_DAEMON_BYTES, (tool) => tool.daemonMemory?.resident),
      row("Daemon's peak resident memory", MAX_DAEMON_BYTES, (tool) => tool.daemonMemory?.peak),
    ],
  );
}

function sharing({ crowd }: Results): string | undefined {
  if (!crowd) return undefined;
  const { agents, jobs, seconds, longestJobSeconds, tabsCreated, daemonMemory } = crowd;
  return table(
    [`${agents} agents on 4 tabs`, SUBJECT.label],
    [
      ["Jobs finished", `${jobs} in ${seconds.toFixed(1)} s`],
      ["Longest job, its wait included", `${longestJobSeconds.toFixed(1)} s`],
      [
        `Browser tabs created (target ≤ ${MAX_TABS_CREATED})`,
        `${tabsCreated} ${verdict(tabsCreated <= MAX_TABS_CREATED)}`,
      ],
      ["Daemon's resident memory afterwards", daemonMemory ? size(daemonMemory.resident) : "–"],
    ],
  );
}

function liveView({ input, watched }: Results): string | undefined {
  const lag = (label: string, ms: number): string[] => [
    `Input to changed frame, ${label}`,
    `< ${MAX_INPUT_LAG_MS} ms`,
    `${milliseconds(ms)} ms ${verdict(ms < MAX_INPUT_LAG_MS)}`,
  ];
  const slower = (label: string, share: number): string[] => [
    `Four agents' slowdown, ${label}`,
    `< ${MAX_SLOWDOWN * 100}%`,
    `${(share * 100).toFixed(1)}% ${verdict(share < MAX_SLOWDOWN)}`,
  ];
  const rows: string[][] = [];
  if (input) rows.push(lag("median", input.median), lag("95th percentile", input.p95));
  if (watched)
    rows.push(
      slower("their four tabs watched in the overview", watched.slowdown.overview),
      slower("one of the four at full size", watched.slowdown.opened),
    );
  return table(["Live view", "Target", SUBJECT.label], rows);
}

function transports({ extension }: Results): string | undefined {
  if (!extension) return undefined;
  const rows = extension.flatMap(({ label, runs, tools: { [OVER_PIPE]: pipe, [THROUGH_EXTENSION]: own } }) => {
    if (!pipe || !own) return [];
    const ratio = own.median / pipe.median;
    const judged = `${ratio.toFixed(2)}× ${verdict(ratio <= MAX_EXTENSION_RATIO)}`;
    return [[label, String(runs), spread(pipe), spread(own), judged]];
  });
  const head = ["Milliseconds: median (quartiles)", "Runs", "Over the pipe", "Through the extension"];
  return table([...head, `Ratio (target ≤ ${MAX_EXTENSION_RATIO}×)`], rows);
}

function conditions({ machine, tools, seconds }: Results): string {
  const { date, cpu, cores, memoryGiB, system, load, node, browser } = machine;
  const versions = tools.filter(({ version }) => version).map(({ label, version }) => `${label} ${version}`);
  return [
    `- Hardware: ${cpu}, ${cores} cores, ${memoryGiB} GiB, ${system}.`,
    `- Versions: ${[...versions, browser, `Node ${node}`].join(", ")}.`,
    `- Measured on ${date} in ${(seconds / 60).toFixed(1)} minutes, with a load average of ${load.toFixed(2)} before the run.`,
  ].join("\n");
}

export function toMarkdown(results: Results): string {
  const compared = [times, ratios, replies, costs, atOnce, failures];
  return [...compared, commandLine, growth, footprint, sharing, liveView, transports, conditions]
    .flatMap((part) => part(results) ?? [])
    .join("\n\n");
}
