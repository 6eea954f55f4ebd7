// A frame that may not be read stays out of pictures too. In a tab of the owner's it has loaded, ungated, long before.
import { ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { PageDocument } from "./document.js";
import type { Frames } from "./frames.js";
import { introduceFrames } from "./probe.js";
import type { Visit } from "./visit.js";

/** The outermost ones, by the document that holds them. */
function barredIn(frames: Frames): Map<PageDocument, string[]> {
  const barred = new Map<PageDocument, string[]>();
  for (const frame of frames.all()) {
    const holder = frame.parent && frames.readable(frame.parent.id);
    if (holder && frames.barOn(frame)) barred.set(holder, [...(barred.get(holder) ?? []), frame.id]);
  }
  return barred;
}

export function hasBarredFrames({ page }: Visit): boolean {
  return barredIn(page.frames).size > 0;
}

function notHidden(): Failure {
  return new Failure(
    "policy",
    "the page has a frame of a site that is not allowed, which could not be hidden. No picture was kept. Use browser_snapshot.",
  );
}

export async function withoutBarredFrames<T>(visit: Visit, take: () => Promise<T>): Promise<T> {
  const { frames, host } = visit.page;
  const barred = barredIn(frames);
  try {
    for (const [holder, ids] of barred) {
      await visit.step(() => introduceFrames(holder, frames.all()));
      if (!(await visit.ask(holder, "hideFrames", ids))) throw notHidden();
      // A cross-site frame is pictured as it was last drawn.
      for (let drawn = 0; drawn < 2; drawn++) await visit.ask(holder, "nextFrame");
    }
    const picture = await take();
    const hidden = [...barred.values()].flat();
    // In any other tab, the gate has kept a new one empty.
    if (host.isOnlyRead && [...barredIn(frames).values()].flat().some((id) => !hidden.includes(id))) throw notHidden();
    return picture;
  } finally {
    for (const holder of barred.keys()) holder.ask("showFrames").catch(ignore);
  }
}
