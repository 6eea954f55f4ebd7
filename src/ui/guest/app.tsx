import type { VNode } from "preact";
import { act } from "../common/actions.js";
import { ConfirmButton } from "../common/modal.js";
import { Avatar, Chip } from "../common/parts.js";
import { Announcer, Toasts } from "../shell/notices.js";
import { ThemeButton } from "../shell/theme.js";
import { connection } from "../store.js";
import { Door, NameForm } from "./door.js";
import { Room } from "./room.js";
import { invitation, stay } from "./stay.js";

export function GuestApp(): VNode {
  const [code, now, state] = [invitation.use(), stay.use(), connection.use()];
  const admitted = !code && now?.state === "admitted" ? now : undefined;
  const isStale = admitted !== undefined && state !== "open";
  return (
    <>
      <div class="top">
        <header class="top-bar">
          <div class="top-row">
            <span class="brand">
              <img src="/icon.svg" alt="" width={24} height={24} />
              tabwarden
            </span>
            {admitted && (
              <span class="line who">
                <Avatar name={admitted.name} />
                <bdi class="name clipped">{admitted.name}</bdi>
                <Chip tone="info">guest · {admitted.role}</Chip>
              </span>
            )}
            <div class="top-tools">
              {admitted && (
                <ConfirmButton
                  verb="Leave"
                  consequence="To come back, you need a new link."
                  onConfirm={() => act("guest.leave", {})}
                />
              )}
              <ThemeButton />
            </div>
          </div>
        </header>
        <div class="banners" role="status">
          {isStale && (
            <p class="banner">
              <strong>Reconnecting…</strong> What you see is out of date.
            </p>
          )}
        </div>
      </div>
      <main inert={isStale}>
        {code ? (
          <NameForm key={code} code={code} />
        ) : admitted ? (
          <Room stay={admitted} />
        ) : (
          <Door stay={now} state={state} />
        )}
      </main>
      <Announcer />
      <Toasts />
    </>
  );
}
