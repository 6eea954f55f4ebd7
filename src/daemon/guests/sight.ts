// Whether a guest may see what a shared tab shows now.
import type { Page } from "../../page/page.js";
import type { Tab } from "../tabs/tab.js";
import type { Guest } from "./guest.js";

export const TAKEN_OVER = "The owner has taken this tab over. You see it again once they hand it back.";
const NOT_ALLOWED = "This tab shows a page that the owner's policy does not let guests see.";

/** The open dialog is that of a frame which is blacked out. */
export function hasBarredDialog({ dialog, frames }: Page): boolean {
  return dialog !== undefined && frames.barOn(frames.get(dialog.frameId)) !== undefined;
}

/** In words for the guest. */
export function whyWithheld({ parts, project }: Guest, tab: Tab): string | undefined {
  const { page, task, profile, host } = tab;
  if (tab.takeover && !task.isOwners) return TAKEN_OVER;
  if (!page) return undefined;
  const rules = parts.policies.recent(project, profile);
  const url = page.url.replace(/^blob:/, "");
  if (!task.isOwners)
    return rules.judge(url).verdict === "deny" || host.sites.barsFrame(url) !== undefined ? NOT_ALLOWED : undefined;
  // Nothing gates a tab that the owner opened, nor its frames.
  const frames = page.frames.all().flatMap((frame) => /^(?:blob:)?(https?:.*)/.exec(frame.url)?.[1] ?? []);
  return [url, ...frames].every((one) => rules.judge(one).verdict === "allow") ? undefined : NOT_ALLOWED;
}
