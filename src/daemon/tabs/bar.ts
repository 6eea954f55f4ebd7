// What the bar in a tab's window says.
import { clip } from "../../core/text.js";
import type { BarText } from "../../injected/protocol.js";
import type { Tab } from "./tab.js";

export function barOf({ task, parts, free, takeover, presence }: Tab): BarText | null {
  if (free || takeover || !parts.config.lastGood.browser.bar) return null;
  const agent = clip(task.agent, 40);
  if (parts.pause.stops(task))
    return { agent, doing: "is paused. Resume it in the dashboard.", waits: true, pausable: false };
  if (task.holds.any && parts.ownerRequests.list().some(({ id }) => task.holds.has(id)))
    return { agent, doing: "asks you. Answer in the dashboard.", waits: true, pausable: true };
  if (presence.held) return { agent, doing: "waits for you to finish", waits: true, pausable: true };
  return {
    agent,
    doing: task.title ? `is at work: ${clip(task.title, 60)}` : "is at work",
    waits: false,
    pausable: true,
  };
}
