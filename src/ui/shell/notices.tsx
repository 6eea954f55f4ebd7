import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { count } from "../../core/text.js";
import { say, toast } from "../common/actions.js";
import { IconButton } from "../common/icons.js";
import { cards, messages } from "../store.js";

const MESSAGE_MS = 15_000;

/** Says how many requests wait, in the title and to a screen reader, whatever the view. */
export function Announcer(): VNode {
  const waiting = cards.use()?.length ?? 0;
  useEffect(() => {
    document.title = waiting > 0 ? `(${waiting}) tabwarden` : "tabwarden";
  }, [waiting]);
  return (
    <p class="unseen" role="status">
      {waiting > 0 && `${count(waiting, "request")} for you to answer`}
    </p>
  );
}

/** The list of messages may be out of sight. */
function useMessageToasts(): void {
  const latest = messages.use().findLast(({ to, from }) => to === "owner" && !from.isOwner);
  useEffect(() => {
    if (latest && Date.now() - Date.parse(latest.time) < MESSAGE_MS)
      say(
        `${latest.from.isGuest ? "Guest" : "Agent"} ${latest.from.name} writes: ${latest.text.slice(0, 200)}`,
        false,
        MESSAGE_MS,
      );
  }, [latest?.time]);
}

export function Toasts(): VNode {
  const shown = toast.use();
  useMessageToasts();
  return (
    <div class="toasts" aria-live="polite">
      {shown && (
        <div class={shown.isError ? "toast bad" : "toast"} role={shown.isError ? "alert" : undefined}>
          <p>{shown.text}</p>
          {shown.isError && <IconButton icon="close" label="Hide this error" onClick={() => toast.set(undefined)} />}
        </div>
      )}
    </div>
  );
}
