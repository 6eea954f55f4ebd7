export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export function milliseconds(ms: number): string {
  return ms.toLocaleString("en", { maximumFractionDigits: ms < 100 ? 1 : 0, minimumFractionDigits: ms < 100 ? 1 : 0 });
}

export function size(bytes: number): string {
  if (bytes < 1e3) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function verdict(passes: boolean): string {
  return passes ? "pass" : "**miss**";
}
