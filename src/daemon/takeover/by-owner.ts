// A takeover that no agent asked for, and the handing back of any.
import { within } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { quote } from "../../core/text.js";
import type { OwnerRequest } from "../../owner/requests.js";
import { originOf } from "../../policy/urls.js";
import { auditCommand } from "../audit.js";
import type { Tab } from "../tabs/tab.js";
import { Takeover } from "./takeover.js";

/** The request of a takeover comes a moment after its start. */
const REQUEST_MS = 5000;
const ENDING_MS = 30_000;

function audit({ parts, id }: Tab, name: string): void {
  auditCommand(parts, { name, input: { tab: id } }, "dashboard", "ok");
}

function requestOf({ parts, task, id, url, free }: Tab): OwnerRequest {
  return {
    id: parts.nextRequestId(),
    kind: "takeover",
    scopes: ["once"],
    agent: task.agent,
    project: task.project,
    origin: originOf(url) ?? null,
    tab: id,
    summary: `you have taken over ${id}${free ? "" : ` from ${quote(task.agent)}`}`,
    details: ["No agent sees it until you approve, which hands it back."],
  };
}

/** The tab is the owner's before this first waits. */
export async function takeOver(tab: Tab): Promise<void> {
  const { parts } = tab;
  if (tab.takeover?.isEnding) await within(tab.takeover.over, ENDING_MS);
  if (tab.takeover) {
    // It is not to go back by itself if the agent that asked stops waiting.
    tab.takeover.touched = true;
    return;
  }
  if (tab.host.isOwners) return;
  const page = tab.livePage();
  parts.checkpoints.save(tab, "takeover", {}, true);
  const request = requestOf(tab);
  const takeover = new Takeover(tab, page);
  const begun = takeover.begin();
  const answered = takeover.ask(request, page.life, { quietly: true });
  audit(tab, "take over");
  parts.savedTabs.saveSoon();
  void Promise.allSettled([begun, answered])
    .then(() => {
      parts.troubles.repeats.ownerActed();
      if (!tab.free && !tab.closed)
        tab.task.tell(`note: the owner took over ${tab.id} and has handed it back; its page may have changed`);
      return takeover.end();
    })
    .catch(console.error);
  await begun;
}

/** Resolves once agents can use the tab again. */
export async function handBack(tab: Tab): Promise<void> {
  const { takeover, parts } = tab;
  if (tab.task.isOwners)
    throw new Failure(
      "not_found",
      `${tab.id} is your own, and has no agent to go back to. Close it when you are done.`,
    );
  if (!takeover) throw new Failure("not_found", `${tab.id} is not taken over; it may have been handed back.`);
  const { ownerRequests } = parts;
  const waiting = (): string | undefined => ownerRequests.list().find(({ id }) => id === takeover.request)?.id;
  await Promise.race([
    ownerRequests.changed.until(() => takeover.isEnding || waiting() !== undefined, REQUEST_MS),
    takeover.over,
  ]);
  const id = waiting();
  if (id) ownerRequests.answer(id, { verdict: "approved", scope: "once" });
  audit(tab, "hand back");
  await within(takeover.over, ENDING_MS);
}
