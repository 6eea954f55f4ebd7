// Guests and invitations, as the owner is shown them.
import type { GuestView, InvitationView } from "../../dashboard/views.js";
import type { Parts } from "../parts.js";

export function guestViews({ guests, tasks, serving }: Parts): GuestView[] {
  return guests.all().map((guest) => ({
    id: guest.id,
    name: guest.name,
    role: guest.role,
    project: guest.project,
    state: guest.state === "admitted" ? "admitted" : "waiting",
    request: guest.state === "waiting" ? (guest.request ?? null) : null,
    online: guest.pages > 0 || (serving.answersAt(guest.origin) && tasks.all().some((task) => task.guest === guest)),
    tabs: guest.chosenTabs().map(({ id }) => id),
    allTabs: guest.seesAll,
    ...(!serving.answersAt(guest.origin) && { stranded: true }),
    joinedAt: guest.joinedAt,
  }));
}

export function invitationViews({ guests, serving }: Parts): InvitationView[] {
  return guests.invitations().map(({ id, name, role, project, origin, tabs, expiresAt }) => ({
    id,
    name: name ?? null,
    role,
    project,
    tabs: tabs === "all" ? [] : tabs.filter(({ closed }) => !closed).map((tab) => tab.id),
    allTabs: tabs === "all",
    ...(!serving.answersAt(origin) && { stranded: true }),
    expiresAt: new Date(expiresAt).toISOString(),
  }));
}
