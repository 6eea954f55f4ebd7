// A panel of bars for each time that has a target.
import type { Results, ToolResult } from "../benchmark.js";
import type { Line } from "../rounds.js";
import { FLOOR, SUBJECT } from "../tools/index.js";
import { isTime } from "./comparisons.js";
import { milliseconds } from "./format.js";
import { judgeTime } from "./verdicts.js";

const [MARGIN, TOP, COLUMNS, PANEL_WIDTH, GAP] = [20, 58, 2, 410, 30];
const [NAME_WIDTH, BAR_WIDTH, BAR_PITCH] = [140, 220, 18];

/** It has a background of its own, so that it is readable on a page of either theme. */
const STYLE = `svg { --paper: #fff; --ink: #1f2328; --soft: #59636e; --own: #0969da; --peer: #8c959f }
@media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #f0f6fc; --soft: #9198a1; --own: #4493f8; --peer: #656c76 } }
text { font: 12px system-ui, sans-serif; fill: var(--soft) }
.head { font-weight: 600; font-size: 13px; fill: var(--ink) }
.paper { fill: var(--paper) } .own { fill: var(--own); font-weight: 600 } rect.peer { fill: var(--peer) }
rect.floor { fill: none; stroke: var(--peer) }`;

function text(x: number, y: number, kind: string, words: string, anchor = "start"): string {
  const escaped = words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${Math.round(x)}" y="${y}" class="${kind}" text-anchor="${anchor}">${escaped}</text>`;
}

function panel(line: Line, tools: ToolResult[]): string {
  const longest = Math.max(...Object.values(line.tools).map(({ median }) => median));
  const bars = tools.map(({ id, label }, index) => {
    const [y, ms] = [10 + index * BAR_PITCH, line.tools[id]?.median];
    const kind = { [SUBJECT.id]: "own", [FLOOR.id]: "floor" }[id] ?? "peer";
    const name = text(NAME_WIDTH - 8, y + 10, kind, label, "end");
    if (ms === undefined) return name + text(NAME_WIDTH, y + 10, kind, "failed");
    const width = Math.max(1, Math.round((ms / longest) * BAR_WIDTH));
    const bar = `<rect x="${NAME_WIDTH}" y="${y}" width="${width}" height="12" class="${kind}"/>`;
    return name + bar + text(NAME_WIDTH + width + 6, y + 10, kind, milliseconds(ms));
  });
  const result = judgeTime(line, tools).replaceAll("*", "");
  return [text(0, 0, "head", line.label), text(PANEL_WIDTH, 0, "result", result, "end"), ...bars].join("\n");
}

export function toChart({ tools, lines }: Results): string {
  const shown = lines.filter((line) => isTime(line) && line.target !== undefined);
  const pitch = tools.length * BAR_PITCH + 40;
  const width = 2 * MARGIN + COLUMNS * (PANEL_WIDTH + GAP) - GAP;
  const height = TOP + Math.ceil(shown.length / COLUMNS) * pitch - MARGIN;
  const panels = shown.map((line, index) => {
    const [x, y] = [MARGIN + (index % COLUMNS) * (PANEL_WIDTH + GAP), TOP + Math.floor(index / COLUMNS) * pitch];
    return `<g transform="translate(${x} ${y})">\n${panel(line, tools)}\n</g>`;
  });
  const title = "Median milliseconds; shorter is better. Each panel has its own scale. The floor is the bare protocol.";
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${title}</title>
<style>${STYLE}</style>
<rect width="${width}" height="${height}" rx="8" class="paper"/>
${text(MARGIN, 26, "note", title)}
${panels.join("\n")}
</svg>
`;
}
