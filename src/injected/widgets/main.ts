// The widget script's entry. It joins the engine of a document that is first asked about its forms.
import { freshenTree, heldElement } from "../kit.js";
import { review } from "./review.js";

export const methods = {
  review(near: number | null) {
    freshenTree();
    return review(near === null ? undefined : heldElement(near));
  },
};

export type WidgetMethods = typeof methods;
