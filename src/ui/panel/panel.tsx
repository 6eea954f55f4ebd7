import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { VERSION } from "../../core/version.js";
import { act } from "../common/actions.js";
import { useShortcuts } from "../common/shortcuts.js";
import { LiveView } from "../live/live-view.js";
import { Agents } from "../overview/agents.js";
import { Borrowed } from "../overview/borrowed.js";
import { PauseButton } from "../overview/pause.js";
import { Requests } from "../requests/requests.js";
import { go, hrefOf, place } from "../route.js";
import { Banner } from "../shell/app.js";
import { Help } from "../shell/help.js";
import { Announcer, Toasts } from "../shell/notices.js";
import { Visitor } from "../shell/screens.js";
import { ThemeButton } from "../shell/theme.js";
import { cards, connection, overview, useRight, version } from "../store.js";
import { TimelineView } from "../timeline/timeline.js";
import { Lend } from "./lend.js";
import { Unreachable } from "./unreachable.js";

const WHY_A_KEY = "The panel shows only the requests until you prove that it is you. This browser remembers that.";

/** A card links to its tab's live view and an agent to its timeline, so the panel has those too. */
function View(): VNode {
  const { view, id } = place.use();
  const home = overview.use();
  const hasCards = cards.use() !== undefined;
  const mayWatch = useRight("watch");
  if (connection.use() !== "open" || !hasCards) return <Unreachable />;
  if (!mayWatch) return <Visitor why={WHY_A_KEY} />;
  if (!home) return <Unreachable />;
  if (view === "tab" && id) return <LiveView id={id} home={home} />;
  if (view === "timeline") return <TimelineView task={id} />;
  return (
    <div class="column">
      <h1 class="unseen">Side panel</h1>
      <Requests />
      <Lend home={home} />
      <Borrowed home={home} />
      <Agents home={home} />
    </div>
  );
}

function OtherVersion(): VNode | null {
  const daemons = version.use();
  return daemons && daemons !== VERSION ? (
    <p class="banner">
      This extension is version {VERSION}, and tabwarden {daemons}. Run <code>tabwarden doctor</code>.
    </p>
  ) : null;
}

export function Panel(): VNode {
  const here = place.use();
  const isOpen = connection.use() === "open";
  const isOwner = useRight("watch") && isOpen;
  const waiting = cards.use()?.length ?? 0;
  const isAway = isOwner && (here.view === "tab" || here.view === "timeline");
  const showFirst = (): void => go("request", cards.value?.[0]?.id);
  useShortcuts(isOwner ? { R: showFirst, "Shift+P": () => act("agents.pause", {}) } : {});
  useLayoutEffect(() => {
    if (here.view !== "request") scrollTo(0, 0);
  }, [here]);
  return (
    <>
      <header class="top top-bar">
        <div class="top-row">
          {isAway && (
            <a class="button" href={hrefOf("overview")}>
              {waiting > 0 ? `Back (${waiting} waiting)` : "Back"}
            </a>
          )}
          {isOwner && <PauseButton />}
          {!isAway && (
            <div class="top-tools">
              <ThemeButton />
              <Help />
            </div>
          )}
        </div>
        {isOpen && <OtherVersion />}
        {isOpen && <Banner isStale={false} />}
      </header>
      <main>
        <View />
      </main>
      {isOpen && <Announcer />}
      <Toasts />
    </>
  );
}
