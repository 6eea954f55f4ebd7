// Replacing the text of a code editor that takes its keys through a hidden text area.
import type { Setting } from "../controls.js";
import { insertText } from "../input.js";
import type { Hands } from "./hands.js";

/** An editor draws only the lines in view. */
const FEW_LINES = 12;

export async function setEditor(hands: Hands, text: string): Promise<Setting> {
  await hands.click(await hands.ask("frameOf", hands.handle));
  if (!(await hands.ask("takeFocus", hands.handle)))
    throw hands.notApplied(await hands.state(), " (it takes no focus)");
  await hands.press(process.platform === "darwin" ? "Meta+a" : "Control+a");
  // Typed lines would be indented again, and typed brackets closed.
  await hands.step(async () => {
    if (text === "") await hands.press("Backspace");
    else if (!(await hands.ask("paste", hands.handle, text))) await insertText(hands.action.visit, text);
  });
  const state = await hands.state();
  const [shown = "", wanted = ""] = [state.value, text].map((one) => one.replace(/\s/g, ""));
  const inPart = shown !== "" && text.split("\n").length > FEW_LINES && wanted.includes(shown);
  if (shown !== wanted && !inPart) throw hands.notApplied(state);
  return hands.done(state, shown === wanted ? "" : "; only the lines in view were read back");
}
