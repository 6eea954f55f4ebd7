// What the owner's rules ask of a click or a key press: a yes for its class, a yes for its site, and a line in the log.
import type { Permission } from "../../owner/grants.js";
import type { Attempt, Ruling } from "../../page/gate.js";
import { classify, type Deed, operates } from "../../policy/deeds.js";
import { originOf } from "../../policy/urls.js";
import { auditAhead } from "../audit.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Question } from "./consent.js";

type Need = Omit<Question, "action" | "details">;

/** A frame without an address of its own acts for the document around it. */
function originsOf(places: readonly string[]): string[] {
  return places.flatMap((place) => originOf(place) ?? []);
}

/** What has to be allowed, the class before the site. A yes to the first covers the rest. */
export function needsOf(parts: Parts, tab: Tab, deed: Deed | undefined, places: string[], operating: boolean): Need[] {
  const rules = parts.policies.of(tab.task.project, tab.profile);
  const origins = originsOf(places);
  const [origin] = origins;
  const addresses = places.filter((place) => originOf(place));
  const pattern = operating ? addresses.map((place) => rules.sensitivePattern(place)).find(Boolean) : undefined;
  const onSite: Permission[] = pattern ? [{ kind: "sensitive_action", subject: pattern }] : [];
  const needs = onSite.map(
    (permission): Need => ({
      ...permission,
      origin,
      scopes: ["task", "once"],
      rule: `No rule: the site matches the sensitive pattern ${pattern}, so only the owner's yes`,
    }),
  );
  const isDevWork = addresses.length > 0 && addresses.every((place) => rules.isDevHost(place));
  if (!deed || !rules.confirm.has(deed) || isDevWork) return needs;
  const ofClass: Need = {
    kind: deed,
    subject: origin ?? "about:blank",
    origin,
    // A page without an origin is nothing that a grant could name.
    scopes: !origin ? ["once"] : pattern ? ["once", "task"] : ["once", "task", "always"],
    alsoGrants: onSite,
    rule: needs[0]?.rule ?? `Leaving ${deed} out of "confirm" in policy.yaml`,
  };
  return [ofClass, ...needs];
}

export function weigh(parts: Parts, tab: Tab, attempt: Attempt): Ruling | undefined {
  const { consent } = parts;
  const { task } = tab;
  const deed = classify(attempt);
  const needs = needsOf(parts, tab, deed, attempt.places, deed !== undefined || operates(attempt));
  if (!deed && needs.length === 0) return undefined;
  const open = (): Need[] => needs.filter((need) => !consent.granted(task, need));
  const [origin, ...outer] = originsOf(attempt.places);
  return {
    pays: deed === "pay",
    needsOwner: () => open().length > 0,
    async ask(action, details, deadline) {
      const unmet = open();
      const [need] = unmet;
      if (!need) return;
      const site = unmet.find(({ kind }) => kind === "sensitive_action")?.subject;
      const top = outer.at(-1);
      const notes = [
        ...(site
          ? [`this site is sensitive (${site}); a yes for the task covers its other clicks and submissions`]
          : []),
        ...(top && top !== origin ? [`in a frame of a page from ${top}`] : []),
      ];
      const question = { ...need, action: deed ? `${deed}: ${action}` : action, details: [...notes, ...details] };
      await consent.obtain({ task, deadline, call: tab.call, tab }, question);
    },
    async proceed() {
      const { call } = tab;
      for (const need of needs) {
        const grant = consent.granted(task, need);
        if (grant && ![...(call?.authorities ?? [])].some((one) => one.includes(` ${grant.id} `)))
          call?.authorities.add(`grant ${grant.id} (${grant.scope})`);
      }
      if (deed && call) auditAhead(parts, call, { kind: deed, origin: origin && task.redactor.apply(origin) });
    },
  };
}
