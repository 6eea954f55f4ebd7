// The widget script's entry. It joins the engine of a document that is first asked about its forms.
import { freshenTree, heldElement } from "../kit.js";
import { filledIn } from "./filled-in.js";
import { review } from "./review.js";
import { selectorsFor, takeFocus } from "./steps.js";
import { surroundings } from "./surroundings.js";

export const methods = {
  filledIn,
  takeFocus: (handle: number) => takeFocus(heldElement(handle)),
  selectorsFor: (handle: number) => selectorsFor(heldElement(handle)),
  surroundings: (handle: number | null) => surroundings(handle === null ? undefined : heldElement(handle)),
  review(near: number | null) {
    freshenTree();
    return review(near === null ? undefined : heldElement(near));
  },
};

export type WidgetMethods = typeof methods;
