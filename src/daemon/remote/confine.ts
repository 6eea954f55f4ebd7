// What a remote agent, and a guest's own, may not do although a local one may.
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";

const FOR_EVERY_GUEST = ["team", "close", "tabs list", "task start", "task end"];
/** What a person could do in the live view. Scripts, requests and the home's memory show more than the page does. */
const FOR_DRIVERS = [
  ...FOR_EVERY_GUEST,
  ...["tabs select", "tabs release", "tabs handoff", "tabs checkpoint", "task status", "ask_owner", "wait_for"],
  ...["snapshot", "find", "read", "take_screenshot", "navigate", "navigate_back", "scroll", "handle_dialog"],
  ...["click", "hover", "drag", "type", "fill_form", "select_option", "press_key"],
];

function checkGuestsTool({ task: { guest }, tool, input }: Call): void {
  if (!guest) return;
  const name = tool.name.replace("browser_", "");
  const asked = "action" in input ? `${name} ${input.action}` : name;
  const allowed = guest.role === "drive" ? FOR_DRIVERS : FOR_EVERY_GUEST;
  if (allowed.includes(name) || allowed.includes(asked)) return;
  const why = FOR_DRIVERS.includes(asked) ? `needs the role drive, and yours is ${guest.role}` : "is not for guests";
  throw new Failure(
    "policy",
    `browser_${asked} ${why}. Nothing was done. See the shared tabs with browser_tabs list, and write to the owner with browser_team.`,
  );
}

function checkProfile({ caller }: Call, profile: string): void {
  if (caller.remote && profile !== caller.profile)
    throw new Failure(
      "policy",
      `your token is bound to the profile ${caller.profile}. Nothing was done. Leave profile out, or ask the owner for another token.`,
    );
}

/** Comes before the lease. */
export function confine(call: Call, { tabs }: Parts): void {
  const { task, caller, intent, input } = call;
  if (!task.remote) return;
  checkGuestsTool(call);
  if (intent.profile !== undefined) checkProfile(call, intent.profile);
  const current = input.tab === undefined ? task.current.of(caller.profile) : undefined;
  if (current && intent.need !== "nothing") refuseIfUnshared(task, current, tabs.get(current));
}

export function checkMayOpen(call: Call, profile: string): void {
  if (call.task.guest)
    throw new Failure(
      "policy",
      "a guest works in the shared tabs alone. Nothing was done. Pass one from browser_tabs list as tab.",
    );
  checkProfile(call, profile);
}

export function refuseIfUnshared({ guest, losses }: Task, id: string, tab: Tab | undefined): void {
  if (!guest || (tab ? guest.sees(tab) : losses.of(id))) return;
  throw new Failure(
    "not_found",
    `no tab ${quote(clip(id, 20))} is shared with you. Nothing was done. See those that are with browser_tabs list.`,
  );
}

/** A long result's later pages are read from the tab when they are asked for. */
export function checkMayReadOn(task: Task, tab: Tab): void {
  refuseIfUnshared(task, tab.id, tab);
  if (task.remote && (tab.task !== task || tab.takeover))
    throw new Failure(
      "not_found",
      `that cursor is from ${tab.id}, which another has now. Make the first call again once the tab is yours.`,
    );
}

/** No agent can widen what the owner has shown to someone on another machine. */
export function checkMayReceive(to: Task, tab: Tab): void {
  const { remote, guest, agent } = to;
  if (!remote || (guest ? guest.role === "drive" && guest.sees(tab) : tab.task.remote === remote)) return;
  const why = guest
    ? `the owner has not shared ${tab.id} with that guest for driving`
    : "a remote agent gets only the tabs that it opens";
  throw new Failure("policy", `${why}. Nothing was done. Send ${quote(agent)} the address with browser_team.`);
}
