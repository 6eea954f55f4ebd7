// Guests and invitations, as the owner is shown them.
import type { GuestView, InvitationView } from "../../dashboard/views.js";
import type { Parts } from "../parts.js";

export function guestViews({ guests, tasks }: Parts): GuestView[] {
  return guests.all().map((guest) => ({
    id: guest.id,
    name: guest.name,
    role: guest.role,
    project: guest.project,
    state: guest.state === "admitted" ? "admitted" : "waiting",
    request: guest.state === "waiting" ? (guest.request ?? null) : null,
    online: guest.pages > 0 || tasks.all().some((task) => task.guest === guest),
    tabs: guest.chosenTabs().map(({ id }) => id),
    allTabs: guest.seesAll,
    joinedAt: guest.joinedAt,
  }));
}

export function invitationViews({ guests }: Parts): InvitationView[] {
  return guests.invitations().map(({ id, name, role, project, tabs, expiresAt }) => ({
    id,
    name: name ?? null,
    role,
    project,
    tabs: tabs === "all" ? [] : tabs.filter(({ closed }) => !closed).map((tab) => tab.id),
    allTabs: tabs === "all",
    expiresAt: new Date(expiresAt).toISOString(),
  }));
}
