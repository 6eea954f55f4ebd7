// What the placeholders in a typed value stand for.
import { Failure } from "../core/errors.js";
import { expandPlaceholders } from "../core/placeholders.js";
import type { Place } from "../page/placeholders.js";
import type { Parts } from "./parts.js";
import type { Tab } from "./tabs/tab.js";

function refusePublicTool(parts: Parts, tab: Tab, { origin, url }: Place): void {
  const rules = parts.policies.of(tab.task.project, tab.profile);
  const tool = rules.publicTool(url) ?? rules.publicTool(origin) ?? rules.publicTool(tab.url);
  if (!tool) return;
  throw new Failure(
    "policy",
    `${tool.host} is a public tool, and no secret goes to one. It was not typed. Go on without it.`,
  );
}

function refuseGuest({ task }: Tab): void {
  if (task.guest)
    throw new Failure("policy", "the owner's facts and secrets are not for guests. Nothing was typed. Ask the owner.");
}

export async function expandTyped(
  parts: Parts,
  tab: Tab,
  text: string,
  place: Place,
): Promise<{ expanded: string; hasSecret: boolean }> {
  let hasSecret = false;
  const expanded = await expandPlaceholders(text, {
    fact(name) {
      refuseGuest(tab);
      return parts.memory.facts.get(name);
    },
    async secret(name) {
      refuseGuest(tab);
      refusePublicTool(parts, tab, place);
      const value = await parts.secrets.textFor(name, place.origin);
      hasSecret = true;
      tab.call?.authorities.add(`secret ${name}`);
      return value;
    },
  });
  return { expanded, hasSecret };
}

/** A public tool's prompt goes unanswered, and so does one that a guest's agent meets. */
export async function credentialsFor(
  parts: Parts,
  tab: Tab,
  place: Place,
): Promise<{ username: string; password: string } | undefined> {
  if (tab.task.guest || parts.policies.of(tab.task.project, tab.profile).publicTool(place.url)) return undefined;
  const found = await parts.secrets.credentialsFor(place.origin);
  if (found) tab.call?.authorities.add(`secret ${found.name}`);
  return found && { username: found.username, password: found.password };
}
