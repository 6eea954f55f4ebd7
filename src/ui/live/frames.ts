// Draws the daemon's frames straight into the pictures that are on screen, and asks for no others.
import type { Frame } from "../../dashboard/views.js";
import { link, rights } from "../store.js";

export interface Screen {
  tab: string;
  size: "small" | "full";
  draw(frame: Frame): Promise<void>;
}

const MAX_WATCHED = 64;

const screens = new Set<Screen>();
let isDue = false;

function ignore(): void {}

function sendWatchList(): void {
  if (isDue) return;
  isDue = true;
  setTimeout(() => {
    isDue = false;
    if (!rights.value.some((right) => right === "watch" || right === "see")) return;
    const tabs = document.hidden ? [] : [...screens].slice(0, MAX_WATCHED).map(({ tab, size }) => ({ tab, size }));
    link.ask("frame.watch", { tabs }).catch(ignore);
  });
}

/** Returns the function that stops it. */
export function watch(screen: Screen): () => void {
  screens.add(screen);
  sendWatchList();
  return () => {
    screens.delete(screen);
    sendWatchList();
  };
}

link.on("welcome", sendWatchList);
document.addEventListener("visibilitychange", sendWatchList);
link.on("frame", async (frame) => {
  await Promise.allSettled([...screens].filter(({ tab }) => tab === frame.tab).map((screen) => screen.draw(frame)));
  link.ask("frame.shown", { tab: frame.tab }).catch(ignore);
});
