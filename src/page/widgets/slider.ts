// Moving a slider or a spin button with its keys.
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { SliderState } from "../../injected/widgets/messages.js";
import type { Setting } from "../controls.js";
import type { Hands } from "./hands.js";
import { fold } from "./matching.js";

const MAX_PRESSES = 1000;
const MAX_ROUNDS = 12;
const MAX_NAMED_STEPS = 50;
const EPSILON = 1e-6;

function keysOf({ vertical }: SliderState): [less: string, more: string] {
  return vertical ? ["ArrowDown", "ArrowUp"] : ["ArrowLeft", "ArrowRight"];
}

/** Presses one key to learn its step, then as many more as fit. Gives where the slider ends up. */
async function approach(hands: Hands, wanted: number, [less, more]: [string, string]): Promise<SliderState> {
  const read = (): Promise<SliderState> => hands.ask("readSlider", hands.handle);
  let state = await read();
  let reversed = false;
  const towards = (): string => (wanted > state.now !== reversed ? more : less);
  for (let round = 0; round < MAX_ROUNDS && Math.abs(wanted - state.now) > EPSILON; round++) {
    const from = state.now;
    await hands.press(towards());
    state = await read();
    const step = Math.abs(state.now - from);
    if (step === 0 && round > 0) break;
    // A slider that runs from right to left.
    if (round === 0 && Math.sign(state.now - from) !== Math.sign(wanted - from)) reversed = true;
    const presses = step === 0 ? 0 : Math.min(MAX_PRESSES, Math.floor(Math.abs(wanted - state.now) / step + EPSILON));
    if (presses === 0 && step > 0) break;
    if (presses > 0) await hands.press(...Array<string>(presses).fill(towards()));
    state = await read();
    if (Math.abs(wanted - state.now) < step - EPSILON) break;
  }
  return state;
}

async function moveTo(hands: Hands, wanted: number, from: SliderState): Promise<SliderState> {
  if (Math.abs(wanted - from.now) > Math.max(20, (from.max - from.min) / 5))
    await approach(hands, wanted, ["PageDown", "PageUp"]);
  const start = await hands.ask("readSlider", hands.handle);
  const reached = await approach(hands, wanted, keysOf(from));
  // Some answer only the other pair of arrows.
  return reached.now === start.now ? approach(hands, wanted, keysOf({ ...from, vertical: !from.vertical })) : reached;
}

/** Steps through a slider whose positions have names, such as "Low" and "High". */
async function moveToName(hands: Hands, name: string, from: SliderState): Promise<SliderState> {
  let state = await moveTo(hands, from.min, from);
  for (let steps = 0; steps < MAX_NAMED_STEPS && fold(state.text) !== fold(name) && state.now < from.max; steps++) {
    await hands.press(keysOf(from)[1]);
    state = await hands.ask("readSlider", hands.handle);
  }
  return state;
}

export async function setSlider(hands: Hands, value: string): Promise<Setting> {
  const from = await hands.ask("readSlider", hands.handle);
  const { mention } = hands.target;
  const wanted = /^\p{Sc}?\s*-?[\d,]*\.?\d+\s*%?$/u.test(value.trim())
    ? Number(value.replace(/[^\d.-]/g, ""))
    : undefined;
  const isNamed = wanted === undefined && /\p{L}/u.test(from.text);
  if (!isNamed && (wanted === undefined || wanted < from.min || wanted > from.max)) {
    const asked = quote(clip(value, 40));
    throw new Failure(
      "bad_input",
      `${mention} takes a number from ${from.min} to ${from.max}, not ${asked}. It was not set.`,
    );
  }
  if (Number.isNaN(from.now) || !(await hands.ask("takeFocus", hands.handle)))
    throw new Failure(
      "not_actionable",
      `${mention} cannot be moved by keys. It was not set. Move it with browser_drag.`,
    );
  const reached = wanted === undefined ? await moveToName(hands, value, from) : await moveTo(hands, wanted, from);
  if (wanted === undefined ? fold(reached.text) === fold(value) : Math.abs(reached.now - wanted) <= EPSILON)
    return hands.done(await hands.state());
  await moveTo(hands, from.now, reached);
  throw hands.notApplied(await hands.state(), wanted === undefined ? "" : ` (it stops at ${reached.now})`);
}
