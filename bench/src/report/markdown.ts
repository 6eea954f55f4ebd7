import type { Results, ToolResult } from "../benchmark.js";
import { OVER_PIPE, THROUGH_EXTENSION } from "../extension.js";
import type { Line } from "../rounds.js";
import type { Summary } from "../statistics.js";
import { SUBJECT } from "../tools/index.js";
import { milliseconds, size, table, verdict } from "./format.js";

const MAX_DAEMON_BYTES = 100e6;
const MAX_TOOL_LIST_BYTES = 20e3;
const MAX_TABS_CREATED = 10;
const MAX_INPUT_LAG_MS = 100;
const MAX_SLOWDOWN = 0.15;
const MAX_EXTENSION_RATIO = 2;

const labelOf = ({ label }: ToolResult): string => label;

function cells(line: Line, tools: ToolResult[], cell: (summary: Summary, tool: ToolResult) => string): string[] {
  return tools.map((tool) => {
    const summary = line.tools[tool.id];
    return summary ? cell(summary, tool) : "";
  });
}

function spread({ median, quartiles }: Summary): string {
  return `${milliseconds(median)} (${quartiles.map(milliseconds).join("–")})`;
}

function times({ tools, lines }: Results): string {
  const rows = lines.map((line) => [line.label, String(line.runs), ...cells(line, tools, spread)]);
  return table(["Milliseconds: median (quartiles)", "Runs", ...tools.map(labelOf)], rows);
}

function ratios({ tools, lines }: Results): string | undefined {
  const peers = tools.filter(({ id }) => id !== SUBJECT.id);
  if (peers.length === 0 || peers.length === tools.length) return undefined;
  const rows = lines.map((line) => {
    const { label, target } = line;
    const cell = ({ median }: Summary, { baseline }: ToolResult): string => {
      const ratio = (line.tools[SUBJECT.id]?.median ?? Number.NaN) / median;
      return `${ratio.toFixed(2)}×${baseline && target !== undefined ? ` ${verdict(ratio <= target)}` : ""}`;
    };
    return [label, target === undefined ? "none" : `≤ ${target}×`, ...cells(line, peers, cell)];
  });
  return table([`${SUBJECT.label}'s time over the peer's`, "Target", ...peers.map(labelOf)], rows);
}

function replies({ tools, lines }: Results): string {
  const cell = ({ calls, bytes }: Summary): string => `${Number(calls.toFixed(1))} × ${size(bytes / calls)}`;
  const rows = lines.map((line) => [line.label, ...cells(line, tools, cell)]);
  return table(["Calls × text per reply (means)", ...tools.map(labelOf)], rows);
}

function footprint({ tools }: Results): string {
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
  return rows.length > 0 ? table(["Live view", "Target", SUBJECT.label], rows) : undefined;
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

function conditions({ machine, tools }: Results): string {
  const { date, cpu, cores, memoryGiB, system, load, node, browser } = machine;
  // Two settings of one tool differ only after the comma.
  const versions = new Set(tools.map(({ label, version }) => `${label.split(",")[0]} ${version}`));
  return [
    `- Hardware: ${cpu}, ${cores} cores, ${memoryGiB} GiB, ${system}.`,
    `- Versions: ${[...versions, browser, `Node ${node}`].join(", ")}.`,
    `- Measured on ${date}, with a load average of ${load.toFixed(2)} before the run.`,
  ].join("\n");
}

export function toMarkdown(results: Results): string {
  const compared = results.lines.length > 0 ? [times, ratios, replies] : [];
  return [...compared, footprint, sharing, liveView, transports, conditions]
    .flatMap((part) => part(results) ?? [])
    .join("\n\n");
}
