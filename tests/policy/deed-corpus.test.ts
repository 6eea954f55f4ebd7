import { expect, test } from "vitest";
import { auditOf } from "../support/audit-lines.ts";
import { useWorld } from "../support/world.ts";
import { CONTROLS, pageOf, score } from "./corpus.ts";

const { world, agent } = useWorld();
const KEYS = { enter: "Enter", space: "Space", chord: "Control+Enter", "shift+enter": "Shift+Enter" };
const PER_PAGE = 20;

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

  const part = (held) =>
    score(
      CONTROLS.filter(({ heldOut }) => heldOut === held),
      given,
    );
  // The controls that are named here are the tuning part's alone, so that nobody tunes on the rest by accident.
  const wrong = CONTROLS.filter(({ index, label, heldOut }) => !heldOut && given[index] !== label);
  expect(wrong.map(({ source }) => source)).toEqual([
    expect.stringContaining("Request ride"),
    expect.stringContaining("<button x>Trash"),
  ]);
  expect({ tuning: part(false), heldOut: part(true) }).toEqual({
    tuning: { consequential: 97, missed: 1, misnamed: 0, others: 82, needless: 1, submitConfused: 0 },
    heldOut: { consequential: 48, missed: 4, misnamed: 0, others: 41, needless: 3, submitConfused: 0 },
  });
}, 300_000);
