// What an agent should know before it goes on: its page, profile, limit and sign-in state.
import { count, quote } from "../../core/text.js";
import { unresolvedViews } from "../borrow/by-owner.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import { monitoringLine } from "../projects/report.js";
import { checkpointLines } from "./checkpoints.js";

const MAX_CHECKPOINTS = 5;

export async function preflight({ task, caller }: Call, parts: Parts, named: string | undefined): Promise<string[]> {
  const { tabs, allocator, reconciler, queue, savedTabs, checkpoints } = parts;
  const known = await reconciler.reconcile();
  const id = tabs.identify(task, caller.profile, { tab: named });
  const tab = named && id ? tabs.held(task, id) : tabs.of(task).find((own) => own.id === id);
  if (known) await tab?.examine();
  const signIn = known && !tab?.has("takeover") ? tab?.condition?.signIn : undefined;
  const { project, agent, title, batch } = task;
  const waiting = queue.waiting(project);
  const requests = [...waiting.map(({ ticket, agent }) => ({ id: ticket.id, agent })), ...savedTabs.dormant(project)];
  const own = requests.filter((request) => request.agent === agent).map((request) => request.id);
  // A new task has none of its own yet, and may be carrying on from a restart.
  const saved =
    task.checkpoints.size > 0 || task.guest
      ? [...task.checkpoints.values()]
      : checkpoints
          .list(project, { agent, last: MAX_CHECKPOINTS })
          .filter(({ at }) => at >= (task.remote?.since ?? ""));
  return [
    `task: ${task.id}${title ? ` ${quote(title)}` : ""}${batch ? `, batch ${quote(batch)}` : ""}, of the agent ${quote(agent)}`,
    `page: ${tab?.heading ?? "none"}`,
    `profile: ${tab?.profile ?? caller.profile}`,
    `limit: ${count(allocator.limitOf(project).effective, "tab")}; ${tabs.board.seats(project).length} open, ${tabs.of(task).length} yours, ${waiting.length} waiting; inventory ${reconciler.isComplete ? "known" : "unknown"}`,
    `sign-in: ${signIn && signIn.state !== "unknown" ? `${signIn.state} (${signIn.evidence})` : "unknown"}`,
    monitoringLine(parts.projects.of(project)),
    ...(tab?.seat?.guards.size ? [`protected: ${[...tab.seat.guards].join(", ")}`] : []),
    ...unresolvedViews(parts, project)
      .flatMap((one) => (one.agent === agent ? one.tabs : []))
      .map((one) => `unresolved: ${one.tab} was not returned (${one.problem}); try browser_tabs return again`),
    ...(own.length > 0 ? [`queued: ${own.join(", ")}; go on with browser_wait_for`] : []),
    ...saved.slice(-MAX_CHECKPOINTS).flatMap(checkpointLines),
  ];
}
