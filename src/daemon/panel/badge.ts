import { ignore } from "../../core/deadline.js";
import { count } from "../../core/text.js";
import type { Parts } from "../parts.js";

const AMBER = "#f0c674";

/** Keeps the number of waiting requests on the extension's toolbar icon. */
export function countOnToolbar({ profiles: { extension }, ownerRequests }: Parts): void {
  const show = (): void => {
    if (!extension.greeting) return;
    const waiting = ownerRequests.list().length;
    const title = waiting > 0 ? `tabwarden: ${count(waiting, "request")} for you to answer` : "";
    extension.call("action.setBadgeText", { text: waiting > 0 ? String(waiting) : "" }).catch(ignore);
    extension.call("action.setTitle", { title }).catch(ignore);
  };
  ownerRequests.changed.watch(show);
  extension.on("connected", () => {
    extension.call("action.setBadgeBackgroundColor", { color: AMBER }).catch(ignore);
    show();
  });
}
