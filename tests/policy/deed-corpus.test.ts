import { expect, test } from "vitest";
import { auditOf } from "../support/audit-lines.ts";
import { useWorld } from "../support/world.ts";
import { CONTROLS, pageOf, score } from "./corpus.ts";

const { world, agent } = useWorld();
const KEYS = { enter: "Enter", space: "Space", chord: "Control+Enter", "shift+enter": "Shift+Enter" };
const PER_PAGE = 14;

// On a development host nothing asks, and the line before each consequential action tells its class.
test("the labelled controls are classed as docs/policy.md reports", async () => {
  for (let first = 0; first < CONTROLS.length; first += PER_PAGE) {
    const controls = CONTROLS.slice(first, first + PER_PAGE);
    await agent.open(pageOf(controls));
    for (const { index, gesture } of controls) {
      const [target, element] = [`[data-case="${index}"]`, String(index)];
      if (gesture === "click") await agent.call("click", { target, element });
      else {
        await agent.call("evaluate", { target, function: "(control) => control.focus()" });
        await agent.call("press_key", { key: KEYS[gesture], element });
      }
    }
  }
  const given = CONTROLS.map(() => "none");
  for (const { kind, element } of auditOf(world)) if (kind) given[Number(element)] = kind;

  const tuning = CONTROLS.filter(({ heldOut }) => !heldOut);
  const wrong = tuning.filter(({ index, label }) => given[index] !== label);
  console.log(wrong.map(({ index, label, gesture, source }) => `${label} as ${given[index]}: ${gesture} ${source}`).join("\n"));
  expect({ tuning: score(tuning, given), heldOut: process.env.HELD && score(CONTROLS.filter(({ heldOut }) => heldOut), given) }).toEqual({});
});
