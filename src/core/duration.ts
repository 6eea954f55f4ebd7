const UNIT_MS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
/** Timers overflow a little past this. */
export const LONGEST_MS = 24 * 86_400_000;

/** `45s` in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)$/.exec(text.trim().toLowerCase()) ?? [];
  const ms = Math.round(Number(amount) * (UNIT_MS[unit] ?? Number.NaN));
  return ms <= LONGEST_MS ? ms : undefined;
}

/** In its largest unit, rounded down. */
export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNIT_MS).find(([, one]) => ms >= one) ?? ["ms", 1];
  return `${Math.floor(Math.max(0, ms) / size)}${unit}`;
}
