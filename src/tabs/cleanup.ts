import { formatDuration } from "../core/duration.js";
import { isSpare, longestIdleFirst, protectionsOf, type Seat } from "./board.js";

export interface CleanupChoice {
  closed: { id: string; reason: string }[];
  kept: { id: string; reason: string }[];
}

/** Closes the unprotected tabs that have idled too long, and then the longest idle while there are over `maxTabs`. */
export function chooseCleanup(
  seats: readonly Seat[],
  now: number,
  idleAfterMs: number,
  maxTabs: number,
): CleanupChoice {
  const choice: CleanupChoice = { closed: [], kept: [] };
  for (const seat of longestIdleFirst(seats)) {
    const { id } = seat;
    const idleMs = now - seat.lastActiveAt;
    const idle = `idle for ${formatDuration(idleMs)}`;
    if (!isSpare(seat)) choice.kept.push({ id, reason: `protected: ${protectionsOf(seat).join(", ")}` });
    else if (idleMs >= idleAfterMs) choice.closed.push({ id, reason: idle });
    else if (seats.length - choice.closed.length > maxTabs)
      choice.closed.push({ id, reason: `over the maximum of ${maxTabs}, and ${idle}` });
    else choice.kept.push({ id, reason: `${idle}, which is under ${formatDuration(idleAfterMs)}` });
  }
  return choice;
}
