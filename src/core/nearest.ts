import { distance } from "fastest-levenshtein";

/** How unlike two spellings are, from 0 to 1. One that holds the other counts as near. */
function unlikeness(wanted: string, candidate: string): number {
  const a = wanted.toLowerCase();
  const b = candidate.toLowerCase();
  if (!a || !b) return 1;
  const longest = Math.max(a.length, b.length);
  const shortest = Math.min(a.length, b.length);
  if (b.includes(a) || (shortest > 2 && a.includes(b))) return 0.3 * (1 - shortest / longest);
  return longest > 200 ? 1 : distance(a, b) / longest;
}

/** Up to `limit` candidates, the nearest first, leaving out those more unlike than `tolerance`. */
export function nearest<T>(
  wanted: string,
  candidates: readonly T[],
  {
    spell = String,
    limit = 1,
    tolerance = 1,
  }: { spell?: (item: T) => string; limit?: number; tolerance?: number } = {},
): T[] {
  return candidates
    .map((item) => ({ item, score: unlikeness(wanted, spell(item)) }))
    .filter(({ score }) => score <= tolerance)
    .sort((a, b) => a.score - b.score)
    .slice(0, limit)
    .map(({ item }) => item);
}
