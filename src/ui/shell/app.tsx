import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { say, toast } from "../common/actions.js";
import { count } from "../common/format.js";
import { IconButton } from "../common/icons.js";
import { LiveView } from "../live/live-view.js";
import { OverviewView } from "../overview/overview.js";
import { type Place, place } from "../route.js";
import { SettingsView } from "../settings/settings.js";
import { cards, connection, messages, overview, rights } from "../store.js";
import { TimelineView } from "../timeline/timeline.js";
import { Outside, Visitor } from "./screens.js";
import { TopBar } from "./top-bar.js";

const MESSAGE_MS = 15_000;

function View({ here }: { here: Place }): VNode {
  const held = rights.use();
  const home = overview.use();
  const state = connection.use();
  const hasCards = cards.use() !== undefined;
  if (hasCards && !held.includes("watch")) return <Visitor />;
  if (!hasCards || !home) return <Outside state={state} />;
  if (here.view === "tab" && here.id) return <LiveView id={here.id} home={home} />;
  if (here.view === "timeline") return <TimelineView task={here.id} />;
  if (here.view === "settings") return <SettingsView here={here} />;
  return <OverviewView home={home} />;
}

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
      say(`Agent ${latest.from.name} writes: ${latest.text.slice(0, 200)}`, false, MESSAGE_MS);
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

export function Banner({ isStale }: { isStale: boolean }): VNode {
  const isPaused = overview.use()?.paused;
  return (
    <div class="banners" role="status">
      {isStale && (
        <p class="banner">
          <strong>Reconnecting…</strong> What you see is out of date. If tabwarden has stopped, run{" "}
          <code>tabwarden dashboard</code>.
        </p>
      )}
      {!isStale && isPaused && (
        <p class="banner">
          <strong>All agents are paused.</strong> Their tabs stay as they are until you resume.
        </p>
      )}
    </div>
  );
}

export function App(): VNode {
  const here = place.use();
  const hasData = cards.use() !== undefined;
  const isStale = connection.use() === "reconnecting" && hasData;
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (here.id && (here.view === "request" || here.view === "settings")) return;
    scrollTo(0, 0);
    // The link that led here may be gone.
    if (hasData && document.activeElement === document.body) main.current?.focus({ preventScroll: true });
  }, [here]);
  return (
    <>
      <div class="top">
        <TopBar />
        <Banner isStale={isStale} />
      </div>
      <main ref={main} tabIndex={-1} inert={isStale}>
        <View here={here} />
      </main>
      <Announcer />
      <Toasts />
    </>
  );
}
