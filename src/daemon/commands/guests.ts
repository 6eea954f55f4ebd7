import * as z from "zod";
import { formatDuration, parseDuration } from "../../core/duration.js";
import { Failure } from "../../core/errors.js";
import { isLoopbackName } from "../../core/hosts.js";
import { encodeJoinCode } from "../../core/join-code.js";
import { clip, quote } from "../../core/text.js";
import { GUEST_ROLES, type GuestView, type InvitationView } from "../../dashboard/views.js";
import { checkShareable } from "../guests/guest.js";
import type { Invitation } from "../guests/guests.js";
import { guestViews, invitationViews } from "../guests/owners-view.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import { type Command, defineCommand } from "./define.js";

const tabIds = z.array(z.string().trim().toLowerCase()).max(100);
const change = z.object({ name: z.string().trim(), tab: tabIds.min(1) });
const duration = z
  .string()
  .transform((text) => parseDuration(text) ?? 0)
  .refine((ms) => ms > 0, "give a duration such as 30m, 2h or 1d, of at most 24d");

function tabsNamed({ tabs }: Parts, ids: readonly string[]): Tab[] {
  return ids.map((id) => {
    const tab = tabs.get(id);
    if (tab) return tab;
    throw new Failure("not_found", `there is no tab ${quote(clip(id, 20))}. Nothing was changed. See tabwarden tabs.`);
  });
}

function tabsOf({ tabs, allTabs }: Pick<GuestView, "tabs" | "allTabs">): string {
  const ids = tabs.join(", ");
  return allTabs ? `all of the project's tabs${ids && ` (${ids})`}` : ids || "no tab";
}

const CUT_OFF = " [cut off: its address is no longer served]";

function guestLine(guest: GuestView): string {
  const { id, name, role, state, request, online } = guest;
  const where = state === "waiting" ? `waits for tabwarden approve ${request}` : online ? "here" : "away";
  return `${id} ${quote(name)} [${role}] [${where}]${guest.stranded && !online ? CUT_OFF : ""}: ${tabsOf(guest)}`;
}

function invitationLine(one: InvitationView): string {
  const left = formatDuration(Date.parse(one.expiresAt) - Date.now());
  return `${one.id} ${one.name ? `${quote(one.name)} ` : ""}[${one.role}] [invited, ${left} left]${one.stranded ? CUT_OFF : ""}: ${tabsOf(one)}`;
}

/** A guest of that name comes first. */
function invitationNamed({ guests }: Parts, name: string): Invitation | undefined {
  return guests.find(name) ? undefined : guests.invitations().find((one) => one.id === name || one.name === name);
}

function shareAhead(invitation: Invitation, tabs: Tab[], widens: boolean): void {
  if (invitation.tabs === "all")
    throw new Failure(
      "bad_input",
      `${invitation.id} is an invitation to all tabs that has not been used yet. Nothing was changed. Run this again once the guest has joined.`,
    );
  if (widens) for (const tab of tabs) checkShareable(invitation, tab);
  const others = invitation.tabs.filter((tab) => !tab.closed && !tabs.includes(tab));
  invitation.tabs = widens ? [...others, ...new Set(tabs)] : others;
}

function sharing(name: string, widens: boolean): Command {
  return defineCommand({
    name,
    owners: widens,
    audited: true,
    input: change,
    run(input, { parts }) {
      const invitation = invitationNamed(parts, input.name);
      if (invitation) {
        shareAhead(invitation, tabsNamed(parts, input.tab), widens);
        const views = invitationViews(parts).filter(({ id }) => id === invitation.id);
        return { json: views[0], lines: views.map(invitationLine) };
      }
      const guest = parts.guests.named(input.name);
      const tabs = tabsNamed(parts, input.tab);
      if (widens) guest.share(...tabs);
      else for (const tab of tabs) guest.unshare(tab);
      const views = guestViews(parts).filter(({ id }) => id === guest.id);
      return { json: views[0], lines: views.map(guestLine) };
    },
  });
}

export const guestCommands: Command[] = [
  defineCommand({
    name: "invite",
    owners: true,
    input: z
      .object({
        role: z.enum(GUEST_ROLES),
        tab: tabIds.default([]),
        allTabs: z.boolean().default(false),
        expires: duration.prefault("1h"),
        stay: duration.optional(),
        name: z.string().trim().min(1).max(200).optional(),
      })
      .refine(({ tab, allTabs }) => !allTabs || tab.length === 0, "give --tab or --all-tabs, and not both"),
    async run({ role, tab, allTabs, expires, stay, name }, { parts, project }) {
      const origin = await parts.serving.origin();
      const tabs = allTabs ? "all" : tabsNamed(parts, tab);
      const secret = parts.guests.invite({ role, project, origin, tabs, expiresMs: expires, stayMs: stay, name });
      const { id, expiresAt } = invitationViews(parts).at(-1) ?? {};
      const url = `${origin}/#/join?code=${secret}`;
      const code = encodeJoinCode({ origin, secret });
      const isLocal = isLoopbackName(new URL(origin).hostname);
      const lines = [
        `link: ${url}`,
        `code: ${code}`,
        `Send one of them: the link is for a browser, the code for tabwarden join. It works once, within ${formatDuration(expires)}.`,
        "You are asked before the guest sees anything.",
        ...(allTabs || tab.length > 0 ? [] : [`No tab is shared yet. To share one: tabwarden guests share ${id} TAB`]),
        ...(isLocal
          ? [
              "It leads to this machine's loopback. For another machine, run tabwarden serve first (see its --help), and then invite.",
            ]
          : []),
      ];
      return { json: { url, code, id, role, expiresAt }, lines };
    },
  }),
  defineCommand({
    name: "guests",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const [guests, invitations] = [guestViews(parts), invitationViews(parts)];
      const lines = [...guests.map(guestLine), ...invitations.map(invitationLine)];
      return { json: { guests, invitations }, lines: lines.length > 0 ? lines : ["you have no guests"] };
    },
  }),
  sharing("guests share", true),
  sharing("guests unshare", false),
  defineCommand({
    name: "guests remove",
    owners: false,
    audited: true,
    input: z.object({ name: z.string().trim() }),
    run({ name }, { parts }) {
      const { guests } = parts;
      const invitation = invitationNamed(parts, name);
      if (invitation) {
        guests.withdraw(invitation);
        return { json: { id: invitation.id, removed: true }, lines: [`withdrew the invitation ${invitation.id}`] };
      }
      const guest = guests.named(name);
      guest.end("removed");
      return { json: { id: guest.id, removed: true }, lines: [`removed ${quote(guest.name)}`] };
    },
  }),
];
