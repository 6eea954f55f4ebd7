import * as z from "zod";
import { quote } from "../core/text.js";
import { act } from "../page/action.js";
import { keepOutOfChallenge } from "../page/challenge.js";
import { fill, fillAll } from "../page/fill.js";
import { stopIfMoved } from "../page/give-way.js";
import { pressKeys } from "../page/input.js";
import { gestureOf } from "../page/key-gate.js";
import { parseChord } from "../page/keys.js";
import { focused } from "../page/locate.js";
import { answerDialog } from "../page/navigate.js";
import { submit, typeAtCaret } from "../page/typing.js";
import { locateField } from "../page/widgets/explore.js";
import { defineTool, optionalTarget, type Tool, target } from "./define.js";

const MAX_FIELDS = 100;

/** Models send `true` and `7` unquoted. */
function asText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asText);
  return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
}

const field = z.strictObject({
  target: z.string().trim().min(1),
  value: z
    .preprocess(asText, z.union([z.string(), z.array(z.string())]))
    .describe("Text, an option, true/false, an ISO date, or a list"),
  name: z.string().optional(),
  type: z.string().optional(),
});

export const formTools: Tool[] = [
  defineTool({
    name: "browser_type",
    description: "Replace a field's text and read it back. Without a target, type at the caret and replace nothing.",
    effect: "write",
    input: z.object({
      target: optionalTarget.describe(target.description ?? ""),
      text: z.string(),
      submit: z.boolean().optional().describe("Then press Enter"),
      slowly: z.boolean().optional().describe("Key by key"),
    }),
    cli: { aliases: ["fill"], positionals: ["target", "text"] },
    intent: (input) => ({ targets: [input.target] }),
    run: ({ target: where, text, slowly = false, ...input }, { visit }) =>
      act(visit, async (action) => {
        if (input.submit) action.ifStopped = "note: Enter was not pressed";
        const setting =
          where === undefined
            ? await typeAtCaret(action, text, slowly)
            : await fill(action, await locateField(action, where), text, { literal: true, slowly });
        action.ifStopped = undefined;
        if (input.submit) await submit(action, setting);
      }),
  }),
  defineTool({
    name: "browser_fill_form",
    description:
      "Set fields of any kind (also custom selects, date pickers, tags, editors) by label or ref, reading each back. Stops at the first that fails.",
    effect: "write",
    input: z.object({ fields: z.array(field).min(1).max(MAX_FIELDS) }),
    intent: ({ fields }) => ({ targets: fields.map((one) => one.target) }),
    run: ({ fields }, { visit }) => act(visit, (action) => fillAll(action, fields)),
  }),
  defineTool({
    name: "browser_select_option",
    description: "Choose options of any select, combobox or group, by label or value.",
    effect: "write",
    input: z.object({ target, values: z.array(z.string()) }),
    cli: { aliases: ["select"] },
    intent: (input) => ({ targets: [input.target] }),
    run: (input, { visit }) =>
      act(visit, async (action) =>
        fill(action, await locateField(action, input.target), input.values, { choosing: true }),
      ),
  }),
  defineTool({
    name: "browser_press_key",
    description: "Press a key or chord, such as Enter, ArrowDown or Control+a, where the focus is.",
    effect: "write",
    input: z.object({ key: z.string().min(1) }),
    cli: { aliases: ["press"] },
    run: ({ key }, { visit }) =>
      act(visit, async (action) => {
        const keys = parseChord(key);
        stopIfMoved(visit, "focus");
        const main = await visit.mainDocument();
        await visit.ask(main, "firstPaint");
        const focus = await focused(visit, main, gestureOf(keys) !== undefined);
        if (!/^(Tab|Escape)$/.test(keys.at(-1)?.key ?? "")) await keepOutOfChallenge(visit, focus);
        const begin = (): void => action.begin(`pressed ${quote(key)}${focus ? ` in ${focus.mention}` : ""}`, focus);
        action.counts.focus = action.counts.scroll = true;
        action.start.needsFrame = /Arrow|Page|Home|End| /.test(keys.at(-1)?.key ?? "");
        await pressKeys(visit, keys, { focus, begin });
      }),
  }),
  defineTool({
    name: "browser_handle_dialog",
    description: "Accept or dismiss the open alert, confirm, prompt or leave-page dialog.",
    effect: "write",
    input: z.object({ accept: z.boolean(), promptText: z.string().optional() }),
    cli: { aliases: ["dialog"], positionals: ["accept", "promptText"] },
    intent: () => ({ need: "dialog" }),
    run: ({ accept, promptText }, { visit }) => act(visit, (action) => answerDialog(action, accept, promptText)),
  }),
];
