// What each of the dashboard's actions does. One that the command line has too is that same command.
import { Failure } from "../../core/errors.js";
import type { Result } from "../../dashboard/table.js";
import type { Handlers } from "../../dashboard/viewer.js";
import { auditCommand, audited } from "../audit.js";
import { lendHandler } from "../borrow/by-owner.js";
import { runForDashboard } from "../commands/table.js";
import type { Parts } from "../parts.js";
import { sendAsOwner, sendToGuest } from "../team/team.js";
import { liveHandlers } from "./live-handlers.js";
import { settingsHandlers } from "./settings.js";
import { timelineHandlers } from "./timeline-handlers.js";

function sessionHandlers(parts: Parts): Pick<Handlers, "session.prove" | "session.end"> {
  const { dashboard, ownerKey } = parts;
  const sameBrowser = (publicKey: string) => [...dashboard.viewers].filter((one) => one.publicKey === publicKey);
  return {
    async "session.prove"({ key }, asker) {
      const { publicKey } = asker;
      const isRight = await ownerKey.matches(key);
      auditCommand(
        parts,
        { name: "dashboard key", input: {} },
        isRight ? "owner" : "anyone",
        isRight ? "ok" : "denied",
      );
      if (!isRight) throw new Failure("denied", "that is not the owner's key. Try again.");
      dashboard.accessOf(asker).grant(publicKey, "owner");
      for (const viewer of sameBrowser(publicKey)) {
        viewer.become("owner");
        dashboard.greet(viewer);
      }
    },
    "session.end"(_, asker) {
      const { publicKey } = asker;
      dashboard.accessOf(asker).revoke(publicKey);
      for (const viewer of sameBrowser(publicKey)) viewer.signOut();
    },
  };
}

export function handlersOf(parts: Parts): Omit<Handlers, `guest.${string}`> {
  const run = (name: string, input: object = {}, project?: string): Promise<unknown> =>
    runForDashboard(parts, name, input, project);
  return {
    ...sessionHandlers(parts),
    ...timelineHandlers(parts),
    ...liveHandlers(parts),
    ...settingsHandlers(parts),

    "card.approve": (input) => run("approve", input),
    "card.deny": (input) => run("deny", input),

    "tab.close": ({ tab }) => run("tab-close", { id: tab }),
    "tab.takeBack": ({ tab }) => run("take-back", { tab }) as Promise<Result<"tab.takeBack">>,
    "tab.lend": lendHandler(parts),

    "guests.invite": ({ project, ...input }) => run("invite", input, project) as Promise<Result<"guests.invite">>,
    "guests.share": ({ guest, tab, shared }) =>
      run(`guests ${shared ? "share" : "unshare"}`, { name: guest, tab: [tab] }),
    "guests.remove": ({ guest }) => run("guests remove", { name: guest }),

    "agents.pause": (input) => run("pause", input),
    "agents.resume": (input) => run("resume", input),
    "message.send": ({ task, guest, text }) =>
      audited(parts, "message", { task, name: guest }, () =>
        guest === undefined ? sendAsOwner(parts, task, text) : sendToGuest(parts, guest, text),
      ),
    "project.pause": ({ project }) => run("project pause", {}, project),
    "project.resume": ({ project }) => run("project resume", {}, project),
    "project.limit": ({ project, tabs }) => run("project limit", { tabs }, project),
  };
}
