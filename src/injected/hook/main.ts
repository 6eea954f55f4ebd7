// Runs in the page's own world before its scripts, to see what an isolated world cannot.
import { answerEngine } from "../hook-channel.js";
import { intercept, retire } from "./intercept.js";
import { takePrompts } from "./prompts.js";
import { beginEpoch, currentCause, pendingWork } from "./work.js";

let closedRoots = 0;
let observesLayout = false;

for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
  intercept(prototype, "observe", (call, args) => {
    observesLayout = true;
    return call(args);
  });
}

intercept(Element.prototype, "attachShadow", (call, args) => {
  if (Object(args[0]).mode === "closed") closedRoots++;
  return call(args);
});

answerEngine((command) => {
  const status = { cause: currentCause(), ...pendingWork(), closedRoots, observesLayout };
  if (command === "status") return { ...status, prompts: [] };
  beginEpoch(command === "begin");
  return { ...status, prompts: takePrompts() };
}, retire);
