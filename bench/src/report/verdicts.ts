// Each target is a ratio to the best peer on its line.
import type { ToolResult } from "../benchmark.js";
import type { Line } from "../rounds.js";
import type { Summary } from "../statistics.js";
import { FLOOR, SUBJECT } from "../tools/index.js";
import { verdict } from "./format.js";

/** A time passes within this many times the floor, whatever the peers take. */
export const NEAR_FLOOR = 1.5;

type Cost = keyof Pick<Summary, "median" | "calls" | "bytes" | "memory">;

export const isPeer = ({ id }: ToolResult): boolean => id !== SUBJECT.id && id !== FLOOR.id;

/** tabwarden's cost over that tool's, if both have one. */
export function over(line: Line, id: string, cost: Cost): number | undefined {
  const [own, other] = [line.tools[SUBJECT.id]?.[cost], line.tools[id]?.[cost]];
  return own === undefined || other === undefined ? undefined : own / other;
}

export interface Comparison {
  peer: string;
  ratio: number;
}

export function overBest(line: Line, tools: ToolResult[], cost: Cost): Comparison | undefined {
  const all = tools.filter(isPeer).flatMap(({ id, label }) => {
    const ratio = over(line, id, cost);
    return ratio === undefined ? [] : [{ peer: label, ratio }];
  });
  return all.sort((a, b) => b.ratio - a.ratio)[0];
}

/** Passes if any of the comparisons is within the target. */
export function judge(target: number | undefined, ...comparisons: (Comparison | undefined)[]): string {
  const made = comparisons.filter((comparison) => comparison !== undefined);
  return target === undefined || made.length === 0 ? "–" : verdict(made.some(({ ratio }) => ratio <= target));
}

export function judgeTime(line: Line, tools: ToolResult[]): string {
  const byPeer = judge(line.target, overBest(line, tools, "median"));
  const nearFloor = (over(line, FLOOR.id, "median") ?? Number.POSITIVE_INFINITY) <= NEAR_FLOOR;
  return line.target !== undefined && byPeer !== verdict(true) && nearFloor ? "pass by the floor" : byPeer;
}
