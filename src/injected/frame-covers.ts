// Hiding inner frames while a picture is taken, without changing the DOM or the layout.
import { ownerOf } from "./registry.js";

const GONE = { opacity: 0 };
/** If the daemon never asks for it, they must not stay hidden. */
const LAPSES_AFTER_MS = 150_000;

const covers: Animation[] = [];

export function showFrames(): void {
  for (const cover of covers.splice(0)) cover.cancel();
}

/** Returns false if the page's styles defeat it. */
export function hideFrames(frameIds: string[]): boolean {
  const owners = frameIds.flatMap((id) => ownerOf(id) ?? []).filter(({ isConnected }) => isConnected);
  covers.push(...owners.map((owner) => owner.animate([GONE, GONE], LAPSES_AFTER_MS)));
  return owners.every((owner) => !owner.checkVisibility({ opacityProperty: true }));
}
