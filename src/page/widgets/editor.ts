// Replacing the text of a code editor that takes its keys through a hidden text area.
import { prepare, type Setting } from "../controls.js";
import { insertText, pressKeys } from "../input.js";
import { parseChord } from "../keys.js";
import type { Hands } from "./hands.js";

/** An editor draws only the lines in view. */
const FEW_LINES = 12;

export async function setEditor(hands: Hands, text: string): Promise<Setting> {
  const { action } = hands;
  const frame = { ...hands.part(await hands.ask("frameOf", hands.handle)), mention: hands.target.mention };
  if (!(await prepare(action, frame, () => hands.ask("takeFocus", hands.handle))))
    throw hands.notApplied(await hands.state(), " (it takes no focus)");
  hands.say(`sent input to ${hands.target.mention}`);
  // One step, since an editor that polls its input never settles.
  await hands.step(async () => {
    await pressKeys(action.visit, parseChord(process.platform === "darwin" ? "Meta+a" : "Control+a"));
    // Typed lines would be indented again, and typed brackets closed. A secret has a guarded way in of its own.
    if (text === "") await pressKeys(action.visit, parseChord("Backspace"));
    else if (action.visit.secretFor || !(await hands.ask("paste", hands.handle, text)))
      await insertText(action.visit, text);
  });
  const state = await hands.state();
  const [shown = "", wanted = ""] = [state.value, text].map((one) => one.replace(/\s/g, ""));
  const inPart = shown !== "" && text.split("\n").length > FEW_LINES && wanted.includes(shown);
  if (shown !== wanted && !inPart) throw hands.notApplied(state);
  return hands.done(state, shown === wanted ? "" : "; only the lines in view were read back");
}
