// Where scripting is off, as in a sandboxed frame, no callback ever runs; nothing can be waited for there.
const scripting = !matchMedia("(scripting: none)").matches;

function wait(schedule: (done: () => void) => void): Promise<void> {
  return scripting ? new Promise(schedule) : Promise.resolve();
}

export function pause(ms: number): Promise<void> {
  return wait((done) => setTimeout(done, ms));
}

/** After the tasks that are already queued, such as those of a framework's scheduler. */
export function nextTask(): Promise<void> {
  return wait((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      done();
    };
    port2.postMessage(0);
  });
}

/** After the next rendering update. A frame out of view gets none, hence the limit. */
export async function nextFrame(limitMs = 100): Promise<void> {
  await Promise.race([wait((done) => requestAnimationFrame(done)), pause(limitMs)]);
  await nextTask();
}

/** Until then, the screen may still show the document before this one. */
export function hasBeenDrawn(): boolean {
  return performance.getEntriesByType("paint").length > 0;
}
