// The call that each kind of step makes: a tool of the catalog wherever there is one, so that its rules apply.
import * as z from "zod";
import { listOf, type Step } from "../../flows/steps.js";
import { expectShown } from "../../page/expect.js";
import { focusOn } from "../../page/focus.js";
import { reviewForm, reviewLines } from "../../page/form-review.js";
import { locate } from "../../page/locate.js";
import { defineTool, optionalTarget, type Tool } from "../define.js";
import { fileTools } from "../files.js";
import { formTools } from "../forms.js";
import { navigationTools } from "../navigation.js";
import { pointerTools } from "../pointer.js";
import { readingTools } from "../reading.js";
import { secondsIn } from "./check.js";

const EXPECT_MS = 5000;
const WAIT_MS = 30_000;
const VIEW_PIXELS = 600;

export interface StepCall {
  tool: Tool;
  input: object;
}

function single(name: Tool["name"]): Tool {
  const families = [navigationTools, readingTools, pointerTools, formTools, fileTools];
  const tool = families.flat().find((one) => one.name === name);
  if (!tool) throw new Error(`there is no tool ${name}`);
  return tool;
}

const expectation = defineTool({
  name: "browser_expect",
  description: "Wait until the page, or one element, shows a text.",
  effect: "read",
  input: z.object({ target: optionalTarget, text: z.string().optional(), limitMs: z.number() }),
  intent: ({ target }) => ({ targets: [target] }),
  run: async ({ target, text, limitMs }, { visit }) => ({ lines: [await expectShown(visit, target, text, limitMs)] }),
});

const review = defineTool({
  name: "browser_review",
  description: "List every field as the page holds it.",
  effect: "read",
  input: z.object({ target: optionalTarget }),
  intent: ({ target }) => ({ targets: [target] }),
  async run({ target }, { visit }) {
    const fields = await reviewForm(visit, target === undefined ? undefined : await locate(visit, target, "fill"));
    return {
      lines: [fields.length > 0 ? "review: the form holds" : "review: there are no fields"],
      body: reviewLines(fields),
    };
  },
});

function pressCall(target: string | undefined, key: string): StepCall {
  const press = single("browser_press_key");
  if (target === undefined) return { tool: press, input: { key } };
  const tool: Tool = {
    ...press,
    intent: (input) => ({ ...press.intent?.(input), targets: [target] }),
    async run(input, context) {
      await focusOn(context.visit, await locate(context.visit, target, "fill"));
      return press.run(input, context);
    },
  };
  return { tool, input: { key } };
}

function scrollInput(text: string): object {
  if (/^-?\d+$/.test(text)) return { by: Number(text) };
  if (/^(top|bottom|left|right|start|end)$/i.test(text)) return { to: text.toLowerCase() };
  if (/^up$/i.test(text)) return { by: -VIEW_PIXELS };
  return /^(down)?$/i.test(text) ? {} : { until_text: text };
}

export function callOf({ do: kind, target, value }: Step): StepCall {
  const text = value === undefined ? undefined : String(value);
  const call = (name: Tool["name"], input: object): StepCall => ({ tool: single(name), input });
  switch (kind) {
    case "goto":
      return call("browser_navigate", { url: text });
    case "fill":
      return call("browser_fill_form", { fields: [{ target, value }] });
    case "click":
      return call("browser_click", { target });
    case "doubleclick":
      return call("browser_click", { target, doubleClick: true });
    case "hover":
      return call("browser_hover", { target });
    case "press":
      return pressCall(target, String(value));
    case "scroll":
      return call("browser_scroll", { target, ...scrollInput(text?.trim() ?? "") });
    case "upload":
      return call("browser_file_upload", { target, paths: listOf(value) });
    case "wait": {
      if (target !== undefined) return { tool: expectation, input: { target, text, limitMs: WAIT_MS } };
      const time = secondsIn(value);
      return call("browser_wait_for", time === undefined ? { text } : { time });
    }
    case "expect":
      return { tool: expectation, input: { target, text, limitMs: EXPECT_MS } };
    case "read":
      return call("browser_read", { target });
    case "review":
      return { tool: review, input: { target } };
    case "dialog":
      return call("browser_handle_dialog", { accept: /^(accept|true)$/i.test(String(value).trim()) });
  }
}
