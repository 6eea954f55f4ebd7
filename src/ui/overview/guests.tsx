import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { GuestView, InvitationView, Overview, TabView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { clock } from "../common/format.js";
import { Modal } from "../common/modal.js";
import { Avatar, Section } from "../common/parts.js";
import { hrefOf } from "../route.js";
import { useRight } from "../store.js";
import { Invite, shareable, TabChoice } from "./invite.js";

function termsOf({ role, tabs, allTabs }: Pick<GuestView, "role" | "tabs" | "allTabs">): string {
  return `${role} · ${allTabs ? "all tabs" : tabs.join(", ") || "no tab"}`;
}

function toggle({ id, tabs }: GuestView, tab: string): Promise<unknown> {
  return act("guests.share", { guest: id, tab, shared: !tabs.includes(tab) });
}

function Presence({ guest: { request, online } }: { guest: GuestView }): VNode {
  if (!request) return <span class={`state ${online ? "good" : "plain"}`}>{online ? "here" : "away"}</span>;
  return (
    <a class="state warn" href={hrefOf("request", request)}>
      waits
    </a>
  );
}

/** It asks nothing back: a removal may be urgent, and a new invitation undoes it. */
function RemoveButton({ guest: { id, name } }: { guest: GuestView }): VNode {
  return (
    <button
      type="button"
      aria-label={`Remove ${name}`}
      onClick={() => act("guests.remove", { guest: id }, `Removed ${name}.`)}
    >
      Remove
    </button>
  );
}

function GuestRow({ guest, home }: { guest: GuestView; home: Overview }): VNode {
  const [isChoosing, setChoosing] = useState(false);
  const tabs = shareable(home, guest);
  return (
    <li>
      <Avatar name={guest.name} />
      <div class="grow">
        <p class="name clipped">
          <bdi>{guest.name}</bdi>
        </p>
        <p class="small muted">
          <Presence guest={guest} /> · {termsOf(guest)}
        </p>
      </div>
      <button type="button" aria-label={`Choose the tabs of ${guest.name}`} onClick={() => setChoosing(true)}>
        Tabs
      </button>
      <RemoveButton guest={guest} />
      {isChoosing && (
        <Modal title={`Tabs that ${guest.name} sees`} onClose={() => setChoosing(false)}>
          <div class="tab-choices">
            {tabs.length === 0 && <p class="muted">No tab of the guest's project is open.</p>}
            {tabs.map((tab) => (
              <TabChoice
                key={tab.id}
                tab={tab}
                checked={guest.tabs.includes(tab.id)}
                onChange={() => toggle(guest, tab.id)}
              />
            ))}
          </div>
        </Modal>
      )}
    </li>
  );
}

function InvitationRow({ invitation }: { invitation: InvitationView }): VNode {
  const { id, name, expiresAt } = invitation;
  return (
    <li>
      <div class="grow">
        <p class="clipped">
          Invitation
          {name ? (
            <>
              {" "}
              for <bdi>{name}</bdi>
            </>
          ) : (
            ` ${id}`
          )}
        </p>
        <p class="small muted clipped">
          {termsOf(invitation)} · until {clock(expiresAt).slice(0, 5)}
        </p>
      </div>
      <button
        type="button"
        aria-label={`Withdraw ${id}`}
        onClick={() => act("guests.remove", { guest: id }, "Withdrawn.")}
      >
        Withdraw
      </button>
    </li>
  );
}

export function Guests({ home }: { home: Overview }): VNode | null {
  const [isInviting, setInviting] = useState(false);
  const { guests, invitations } = home;
  if (!useRight("manage")) return null;
  const invite = (
    <button type="button" onClick={() => setInviting(true)}>
      Invite
    </button>
  );
  return (
    <Section title="Guests" aside={invite}>
      {guests.length + invitations.length === 0 ? (
        <p class="panel padded small muted">A guest can watch, drive or approve in the tabs that you choose.</p>
      ) : (
        <ul class="panel rows">
          {guests.map((guest) => (
            <GuestRow key={guest.id} guest={guest} home={home} />
          ))}
          {invitations.map((invitation) => (
            <InvitationRow key={invitation.id} invitation={invitation} />
          ))}
        </ul>
      )}
      {isInviting && <Invite home={home} onClose={() => setInviting(false)} />}
    </Section>
  );
}

/** Beside a tab's live view: who sees it. */
export function TabGuests({ tab, home }: { tab: TabView; home: Overview }): VNode | null {
  const guests = home.guests.filter((guest) => shareable(home, guest).includes(tab));
  return guests.length === 0 ? null : (
    <Section title="Shared with">
      <ul class="panel rows">
        {guests.map((guest) => (
          <li key={guest.id}>
            <label class="check grow">
              <input type="checkbox" checked={guest.tabs.includes(tab.id)} onChange={() => toggle(guest, tab.id)} />
              <bdi class="name clipped">{guest.name}</bdi>
            </label>
            <Presence guest={guest} />
            <RemoveButton guest={guest} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
