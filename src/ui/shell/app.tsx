import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LiveView } from "../live/live-view.js";
import { OverviewView } from "../overview/overview.js";
import { type Place, place } from "../route.js";
import { SettingsView } from "../settings/settings.js";
import { cards, connection, overview, rights } from "../store.js";
import { TimelineView } from "../timeline/timeline.js";
import { Announcer, Toasts } from "./notices.js";
import { Outside, Visitor } from "./screens.js";
import { TopBar } from "./top-bar.js";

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
