// The tables that set tabwarden beside its peers.
import type { Results, ToolResult } from "../benchmark.js";
import type { Line } from "../rounds.js";
import type { Summary } from "../statistics.js";
import { FLOOR, SUBJECT } from "../tools/index.js";
import { labelOf, multiple, size, spread, table } from "./format.js";
import { type Comparison, isPeer, judge, judgeTime, NEAR_FLOOR, over, overBest } from "./verdicts.js";

export const isTime = ({ actions }: Line): boolean => actions === undefined;

function cells(line: Line, tools: ToolResult[], cell: (summary: Summary) => string): string[] {
  return tools.map(({ id }) => {
    const summary = line.tools[id];
    return summary ? cell(summary) : "failed";
  });
}

const atMost = (target?: number): string => (target === undefined ? "none" : `≤ ${target}×`);
const against = (best?: Comparison): string => (best ? `${multiple(best.ratio)} ${best.peer}` : "–");

export function times({ tools, lines }: Results): string | undefined {
  const rows = lines.filter(isTime).map((line) => [line.label, String(line.runs), ...cells(line, tools, spread)]);
  return table(["Milliseconds: median (quartiles)", "Runs", ...tools.map(labelOf)], rows);
}

export function ratios({ tools, lines }: Results): string | undefined {
  const rows = lines
    .filter((line) => isTime(line) && line.tools[SUBJECT.id] && tools.length > 1)
    .map((line) => [
      line.label,
      atMost(line.target),
      against(overBest(line, tools, "median")),
      multiple(over(line, FLOOR.id, "median")),
      judgeTime(line, tools),
    ]);
  const head = ["Target", "Over the best peer's", `Over the floor (passes at ≤ ${NEAR_FLOOR}×)`, "Result"];
  return table([`${SUBJECT.label}'s time`, ...head], rows);
}

export function replies({ tools, lines }: Results): string | undefined {
  const servers = tools.filter(({ id }) => id !== FLOOR.id);
  const cell = ({ calls, bytes }: Summary): string => `${Number(calls.toFixed(1))}, ${size(bytes)}`;
  const rows = lines.filter(isTime).map((line) => [line.label, ...cells(line, servers, cell)]);
  return table(["Calls, and the text of all replies (means)", ...servers.map(labelOf)], rows);
}

export function costs({ tools, lines }: Results): string | undefined {
  const rows = lines
    .filter(({ costTarget }) => costTarget !== undefined && tools.some(isPeer))
    .map((line) => {
      const [calls, bytes] = [overBest(line, tools, "calls"), overBest(line, tools, "bytes")];
      return [
        line.label,
        atMost(line.costTarget),
        against(calls),
        against(bytes),
        judge(line.costTarget, calls, bytes),
      ];
    });
  const head = ["Target, for either", "Calls over the best peer's", "Bytes over the best peer's", "Result"];
  return table([`${SUBJECT.label}'s calls and bytes`, ...head], rows);
}

export function atOnce({ tools, lines }: Results): string | undefined {
  const rows = lines.flatMap((line) => {
    const { label, actions, target, memoryTarget } = line;
    if (actions === undefined) return [];
    const [time, memory] = [overBest(line, tools, "median"), overBest(line, tools, "memory")];
    return [
      [
        `Actions a second, ${label}`,
        ...cells(line, tools, ({ median }) => ((actions * 1000) / median).toFixed(1)),
        target === undefined ? "none" : `≥ ${1 / target}×`,
        against(time && { ...time, ratio: 1 / time.ratio }),
        judge(target, time),
      ],
      [
        `Memory (PSS), ${label}`,
        ...cells(line, tools, (summary) => (summary.memory === undefined ? "–" : size(summary.memory))),
        atMost(memoryTarget),
        against(memory),
        judge(memoryTarget, memory),
      ],
    ];
  });
  return table(["Four agents at once", ...tools.map(labelOf), "Target", "Over the best peer's", "Result"], rows);
}

export function failures({ tools, lines }: Results): string | undefined {
  const notes = lines.flatMap((line) =>
    tools.flatMap(({ id, label }) => {
      const reason = line.failures[id]?.replace(/[\s`]+/g, " ").slice(0, 160);
      return reason === undefined
        ? []
        : [`- ${label} failed on \`${line.row}\`, and is not compared there: \`${reason}\``];
    }),
  );
  return [...new Set(notes)].join("\n") || undefined;
}
