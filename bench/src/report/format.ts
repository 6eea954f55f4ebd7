import type { Summary } from "../statistics.js";

export const labelOf = ({ label }: { label: string }): string => label;

export function table(head: string[], rows: string[][]): string | undefined {
  if (rows.length === 0) return undefined;
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function milliseconds(ms: number): string {
  return ms.toLocaleString("en", { maximumFractionDigits: ms < 100 ? 1 : 0, minimumFractionDigits: ms < 100 ? 1 : 0 });
}

export function spread({ median, quartiles }: Summary): string {
  return `${milliseconds(median)} (${quartiles.map(milliseconds).join("–")})`;
}

export function multiple(ratio: number | undefined): string {
  return ratio === undefined ? "–" : `${ratio.toFixed(2)}×`;
}

export function size(bytes: number): string {
  if (bytes < 1e3) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function verdict(passes: boolean): string {
  return passes ? "pass" : "**miss**";
}
