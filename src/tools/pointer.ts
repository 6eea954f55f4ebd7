import * as z from "zod";
import { act } from "../page/action.js";
import { drag, permitDrag } from "../page/drag.js";
import { locate } from "../page/locate.js";
import { click, hover } from "../page/pointer.js";
import { scroll } from "../page/scroll.js";
import { defineTool, optionalTarget, type Tool, target } from "./define.js";

export const pointerTools: Tool[] = [
  defineTool({
    name: "browser_click",
    description: "Click an element, wait for what that causes, and report it with the lines that changed.",
    effect: "write",
    input: z.object({
      target,
      doubleClick: z.boolean().optional(),
      button: z.enum(["left", "right", "middle"]).optional(),
      modifiers: z.array(z.enum(["Alt", "Control", "ControlOrMeta", "Meta", "Shift"])).optional(),
    }),
    intent: (input) => ({ targets: [input.target] }),
    run: (input, { visit }) =>
      act(visit, async (action) => click(action, await locate(visit, input.target, "point"), input)),
  }),
  defineTool({
    name: "browser_hover",
    description: "Move the pointer over an element, and report what appeared.",
    effect: "write",
    input: z.object({ target }),
    intent: (input) => ({ targets: [input.target] }),
    run: (input, { visit }) => act(visit, async (action) => hover(action, await locate(visit, input.target, "point"))),
  }),
  defineTool({
    name: "browser_drag",
    description: "Drag one element onto another.",
    effect: "write",
    input: z.object({ startTarget: target, endTarget: target }),
    intent: ({ startTarget, endTarget }) => ({ targets: [startTarget, endTarget] }),
    async run({ startTarget, endTarget }, { visit, permits }) {
      const start = await locate(visit, startTarget, "point");
      const end = await locate(visit, endTarget, "point");
      await permitDrag(visit, permits, start, end);
      return act(visit, (action) => drag(action, start, end));
    },
  }),
  defineTool({
    name: "browser_scroll",
    description:
      "Scroll the page, or the scroller around a target; by default one view down. Waits for what loads, and gives the new lines and whether the end was reached.",
    effect: "write",
    input: z.object({
      target: optionalTarget,
      by: z.number().optional().describe("Pixels; negative goes back"),
      to: z.enum(["top", "bottom", "left", "right", "start", "end"]).optional(),
      until_text: z.string().trim().min(1).optional().describe("Keep scrolling until this appears"),
    }),
    cli: { positionals: ["target"] },
    intent: (input) => ({ targets: [input.target] }),
    run: ({ target: where, by, to, until_text: untilText }, { visit }) =>
      act(visit, async (action) =>
        scroll(action, where === undefined ? undefined : await locate(visit, where, "read"), { by, to, untilText }),
      ),
  }),
];
