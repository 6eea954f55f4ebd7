import * as z from "zod";
import { messageOf } from "../../core/errors.js";
import { clip, count, quote } from "../../core/text.js";
import { defaultsNote, variableList, variablesFor, variablesOf } from "../../flows/playbooks.js";
import { recordPlaybook } from "../../flows/recording.js";
import { KINDS, MAX_STEPS, toValue, type Value } from "../../flows/steps.js";
import type { Variables } from "../../flows/variables.js";
import { defineTool, type Tool, type ToolContext } from "../define.js";
import { Misuse } from "../parse.js";
import { checkSteps } from "./check.js";
import { Recorder } from "./recorder.js";
import { Sequence } from "./sequence.js";

const scalars = [{ type: "string" }, { type: "number" }, { type: "boolean" }];
const value = { anyOf: [...scalars, { type: "array", items: { type: "string" } }] };

/** Clients are told the shape, but it is checked with the rest, so that one answer lists every fault. */
const step = z.unknown().meta({
  type: "object",
  properties: { do: { type: "string", enum: [...KINDS] }, target: { type: "string" }, value },
  required: ["do"],
});

export const varsInput = z.record(z.string(), z.unknown());

export function toVariables(given: Record<string, unknown> = {}): Map<string, Value> {
  const entries = Object.entries(given).filter(([, one]) => one !== null && one !== undefined);
  return new Map(
    entries.map(([name, one]) => {
      const read = toValue(one);
      if (read !== undefined) return [name, read];
      throw new Misuse(
        `the variable ${quote(clip(name, 60))} must be text, a number, true, false or a list. Nothing was done.`,
      );
    }),
  );
}

function save(name: string, recorder: Recorder, vars: Variables, { memory }: ToolContext): string {
  // The steps were carried out, and must not read as a run to be sent again.
  const unsaved = (why: string): string => `note: the playbook was not saved: ${why}`;
  if (recorder.obstacle) return unsaved(recorder.obstacle);
  const playbook = recordPlaybook(recorder.steps, vars, (text) => memory.redact(text) !== text);
  try {
    const { path, replaced } = memory.playbooks.write(name, playbook);
    const takes = variableList(variablesOf(playbook));
    return `saved: playbook ${name} in ${path}${takes && ` (vars: ${takes})`}${replaced ? "; the one before is kept as .bak" : ""}`;
  } catch (error) {
    return unsaved(messageOf(error));
  }
}

export const runTool: Tool = defineTool({
  name: "browser_run",
  description:
    "Do many steps in one call, such as a whole form. fill sets any control by its label. value is also the URL for goto, the key for press, the text for wait and expect, the path for upload. Stops at the first failure; reads fields back. Values may hold {{fact:NAME}}, {{secret:NAME}}, {{var:NAME}}.",
  effect: "write",
  input: z
    .object({
      steps: z.array(step).min(1).max(MAX_STEPS).optional(),
      playbook: z.string().trim().min(1).optional().describe("Replay this in place of steps"),
      vars: varsInput.optional(),
      save_as: z.string().trim().min(1).optional().describe("Keep as a playbook if it succeeds"),
    })
    .refine(
      ({ steps, playbook }) => (steps === undefined) !== (playbook === undefined),
      "pass either steps or playbook",
    ),
  cli: { positionals: ["steps"] },
  intent: () => ({ need: "steps", keepsTab: true }),
  async run({ steps = [], playbook: name, save_as: saveAs, tab, ...input }, context) {
    const { playbooks } = context.memory;
    if (saveAs !== undefined) playbooks.files.checkRoom(saveAs);
    const playbook = name === undefined ? undefined : playbooks.read(name);
    const given = toVariables(input.vars);
    const checked = checkSteps(playbook?.steps ?? steps, playbook ? variablesFor(playbook, given) : given, context);
    const recorder = saveAs === undefined ? undefined : new Recorder(checked);
    const sequence = new Sequence(
      checked.map((one) => one.step),
      context,
      tab,
      recorder ?? { isWhole: playbook !== undefined },
    );
    const { lines, body = [] } = await sequence.run();
    const saved = saveAs !== undefined && recorder ? [save(saveAs, recorder, given, context)] : [];
    const defaults = playbook ? defaultsNote(playbook, given) : [];
    return { lines: [`ran ${count(checked.length, "step")}`, ...saved, ...defaults, ...lines], body };
  },
});
