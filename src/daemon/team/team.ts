// `browser_team`, and the owner's side of it.
import { Failure } from "../../core/errors.js";
import { foldName } from "../../core/names.js";
import { quote } from "../../core/text.js";
import type { AgentView } from "../../dashboard/views.js";
import { originOf } from "../../policy/urls.js";
import type { TeamAccess } from "../../tools/team.js";
import type { Call } from "../call.js";
import { stateOf } from "../dashboard/overview.js";
import type { Guest } from "../guests/guest.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import type { Addressee } from "./mail.js";

const WAITS: Partial<Record<AgentView["state"], string>> = {
  "waits for you": "waits for the owner",
  "waits for a tab": "waits for a tab",
};

/** Of another agent's tabs it shows what the list of tabs does: the origin, and to a remote agent not even that. */
function rosterLine(task: Task, reader: Task, parts: Parts): string {
  const { agent, title, redactor } = task;
  const isCaller = task === reader;
  const marks = [isCaller && "you", WAITS[stateOf(task, parts)]].flatMap((mark) => (mark ? ` [${mark}]` : []));
  const { guest, remote } = reader;
  const held = parts.tabs.of(task).filter((tab) => !guest || guest.sees(tab));
  if (guest)
    return `${quote(agent)}${isCaller ? " [you]" : ""} holds ${held.map(({ id }) => id).join(", ") || "no shared tab"}`;
  const tabs = held.map(({ id, url, takeover }) => {
    const site = remote && !isCaller ? "" : ` ${redactor.apply(originOf(url) ?? "about:blank")}`;
    return `${id}${site}${takeover ? " [taken over by the owner]" : ""}`;
  });
  const work = title ? `works on ${quote(title)}` : "has not named its task";
  return `${quote(agent)}${marks.join("")} ${work}; holds ${tabs.join(", ") || "no tab"}`;
}

function namesOf(agents: readonly { agent: string }[]): string {
  return agents.map(({ agent }) => quote(agent)).join(", ");
}

/** Those who see one of its tabs. */
function guestsOf(task: Task, { guests, tabs }: Parts): Guest[] {
  return guests.all().filter((guest) => tabs.of(task).some((tab) => guest.sees(tab)));
}

/** A guest who came by `tabwarden join` has no page, and reads through their agent. */
function agentsOfGuest({ tasks }: Parts, guest: Guest): Addressee[] {
  return tasks.agentsOf(guest.project).filter(({ remote }) => remote?.guest === guest);
}

function send({ task, caller }: Call, parts: Parts, to: string, given: string): string[] {
  const { mail, tasks, dashboard, desktop } = parts;
  const { agent, project, redactor } = task;
  const letter = { project, from: { name: agent, isOwner: false }, text: redactor.apply(given) };
  dashboard.refresh();
  if (/^(the )?owner$/i.test(to)) {
    mail.post({ ...letter, to: "owner", addressees: [] });
    if (dashboard.pages > 0) return ["sent to the owner, whose dashboard is open"];
    desktop.notify("tabwarden", `${quote(agent)} says ${quote(letter.text)}`, "dashboard");
    return ["sent to the owner, who sees it once they open tabwarden dashboard; tell them if it is urgent"];
  }
  const guest = guestsOf(task, parts).find(({ name }) => foldName(name) === foldName(to));
  if (guest && !tasks.agentsOf(project).some((one) => one.agent === to)) {
    mail.post({ ...letter, guest: guest.id, to: guest.name, addressees: agentsOfGuest(parts, guest) });
    return [`sent to the guest ${quote(guest.name)}`];
  }
  const toAll = /^(all|everyone|\*)$/i.test(to);
  // What agents say among themselves is not for a guest, unless it is addressed to them.
  const addressees = toAll
    ? tasks.agentsOf(project).filter((one) => one.agent !== agent && !one.remote?.guest)
    : [tasks.named(to, caller)];
  const full = mail.post({ ...letter, to: toAll ? "all" : (addressees[0]?.agent ?? to), addressees });
  const reached = addressees.filter((one) => !full.includes(one));
  return [
    reached.length > 0
      ? `sent to ${namesOf(reached)}; it arrives with their next result`
      : "no other agent is at work in this project, so only the owner's dashboard shows it",
    ...(full.length > 0 ? [`not sent to ${namesOf(full)}, with too many unread messages`] : []),
  ];
}

export function teamAccess(call: Call, parts: Parts): TeamAccess {
  const { task } = call;
  return {
    roster: () =>
      parts.tasks
        .all()
        .filter(({ project }) => project === task.project)
        .map((one) => rosterLine(one, task, parts)),
    send: (to, text) => send(call, parts, to, text),
    inbox() {
      const lines = parts.mail.inbox(task);
      return lines.length > 0 ? lines : ["you have no messages"];
    },
  };
}

/** To one task's agent, or to every agent of the home. */
export function sendAsOwner({ mail, tasks, dashboard }: Parts, taskId: string | undefined, text: string): void {
  const one = tasks.all().find(({ id }) => id === taskId);
  const addressees = taskId === undefined ? tasks.agentsOf() : one ? [one] : [];
  if (addressees.length === 0)
    throw new Failure(
      "not_found",
      `${taskId ? "that agent's task has ended" : "no agent is at work"}. Nothing was sent.`,
    );
  const from = { name: "owner", isOwner: true };
  mail.post({ project: one?.project ?? null, from, to: one?.agent ?? "all", text, addressees });
  dashboard.refresh();
}

export function sendToGuest(parts: Parts, given: string, text: string): void {
  const guest = parts.guests.named(given);
  const { id, name, project } = guest;
  const from = { name: "owner", isOwner: true };
  parts.mail.post({ project, guest: id, from, to: name, text, addressees: agentsOfGuest(parts, guest) });
  parts.dashboard.refresh();
}
