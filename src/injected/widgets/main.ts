// The widget script's entry. It joins the engine of a document that is first asked about its forms.

import type { Day } from "../../core/dates.js";
import { focusedElement } from "../dom.js";
import { freshenTree, heldElement } from "../kit.js";
import type { Held } from "../protocol.js";
import { learnTag } from "./bare-tags.js";
import { confirmerOf, readCalendar, readClock, turnSelect } from "./calendar.js";
import { chatScene } from "./chat.js";
import { filledIn } from "./filled-in.js";
import { held, knownField, workOn } from "./holding.js";
import { inspect, stateOf } from "./inspect.js";
import type { SliderState } from "./messages.js";
import { listOptions, scrollOptions } from "./options.js";
import { blankSpot, buttonOf, focusPopup, holdForms, surfaceOf, watchForPopup } from "./popup.js";
import { closerFor, unexplored } from "./reveal.js";
import { review } from "./review.js";
import { searchLabel } from "./search.js";
import { leaveFormText, selectorsFor, takeFocus } from "./steps.js";
import { surroundings } from "./surroundings.js";
import { chipsOf, clearerOf } from "./values.js";

function heldIfAny(element: Element | undefined): Held | null {
  return element ? held(element) : null;
}

function readSlider(slider: Element): SliderState {
  return {
    now: Number(slider.ariaValueNow ?? Number.NaN),
    min: Number(slider.ariaValueMin ?? (slider.role === "slider" ? 0 : Number.MIN_SAFE_INTEGER)),
    max: Number(slider.ariaValueMax ?? (slider.role === "slider" ? 100 : Number.MAX_SAFE_INTEGER)),
    text: slider.ariaValueText ?? "",
    vertical: slider.ariaOrientation === "vertical" || slider.role !== "slider",
  };
}

/** Says whether an editor took the text. */
function paste(sink: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !sink.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}

export const methods = {
  chatScene,
  filledIn,
  takeFocus: (handle: number) => takeFocus(heldElement(handle)),
  leaveFormText: (handle: number) => leaveFormText(heldElement(handle)),
  selectorsFor: (handle: number) => selectorsFor(heldElement(handle)),
  surroundings: (handle: number | null) => surroundings(handle === null ? undefined : heldElement(handle)),
  review(near: number | null) {
    freshenTree();
    return review(near === null ? undefined : heldElement(near));
  },
  searchLabel,
  unexplored: () => unexplored().map((opener) => ({ opener: held(opener), closer: held(closerFor(opener)) })),

  inspect,
  widgetState: (handle: number) => stateOf(workOn(handle)),
  watchForPopup: (handle: number, opened: boolean) => watchForPopup(workOn(handle), opened),
  surfaceOf: (handle: number) => held(surfaceOf(workOn(handle).field)),
  buttonOf: (handle: number) => heldIfAny(buttonOf(workOn(handle).field)),
  blankSpot: (handle: number) => blankSpot(workOn(handle)),
  frameOf: (handle: number) => held(workOn(handle).field.frame),
  focusPopup: (handle: number) => focusPopup(workOn(handle)),
  paste: (handle: number, text: string) => paste(heldElement(handle), text),
  blur: () => (focusedElement() as HTMLElement | null)?.blur(),
  holdForms,

  listOptions: (handle: number) => listOptions(workOn(handle)),
  option: (handle: number, index: number) => heldIfAny(workOn(handle).options[index]),
  scrollOptions: (handle: number, toStart: boolean) => scrollOptions(workOn(handle), toStart),
  removerOf: (handle: number, text: string) =>
    heldIfAny(chipsOf(workOn(handle).field).find((chip) => chip.text === text)?.remover),
  learnTag: (handle: number, text: string) => learnTag(workOn(handle).field.face, text, workOn(handle).shownBefore),
  clearerOf: (handle: number) => heldIfAny(clearerOf(workOn(handle).field)),

  readCalendar: (handle: number, wanted: Day) => readCalendar(workOn(handle), wanted),
  readClock: (handle: number) => readClock(workOn(handle)),
  turnSelect: (handle: number, label: string) => turnSelect(heldElement(handle) as HTMLSelectElement, label),
  confirmerOf: (handle: number) => heldIfAny(confirmerOf(workOn(handle))),
  readSlider: (handle: number) => readSlider(knownField(handle) ? workOn(handle).field.face : heldElement(handle)),
};

export type WidgetMethods = typeof methods;
