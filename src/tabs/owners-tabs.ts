// Where a borrowed tab belongs among the owner's tabs, and which of those they used last.

/** A tab's place in its window if all that are away from it were back. `away` are their places, counted the same way. */
export function homeIndex(index: number, away: readonly number[]): number {
  return away.toSorted((a, b) => a - b).reduce((place, other) => (other <= place ? place + 1 : place), index);
}

/** Where it goes while those others are still away. */
export function indexNow(home: number, away: readonly number[]): number {
  return home - away.filter((other) => other < home).length;
}

export interface Usage {
  active: boolean;
  windowId: number;
  lastAccessed?: number | undefined;
}

/** Most recently used first. Going to another window leaves no mark on its tab, so `focusedAt` has each window's time. */
export function lastUsedFirst<T extends Usage>(tabs: readonly T[], focusedAt: ReadonlyMap<number, number>): T[] {
  const usedAt = ({ active, windowId, lastAccessed = 0 }: T): number =>
    Math.max(lastAccessed, (active && focusedAt.get(windowId)) || 0);
  const fronts = new Map(tabs.filter(({ active }) => active).map((tab) => [tab.windowId, usedAt(tab)]));
  // A tab that opens in the background counts as accessed, though the owner has stayed on the one in front.
  const rank = (tab: T): number => Math.min(usedAt(tab), fronts.get(tab.windowId) ?? Number.POSITIVE_INFINITY);
  return tabs.toSorted((a, b) => rank(b) - rank(a) || Number(b.active) - Number(a.active));
}
