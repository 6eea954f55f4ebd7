import type { VNode } from "preact";
import { act } from "../common/actions.js";
import { useShortcuts } from "../common/shortcuts.js";
import { PauseButton } from "../overview/pause.js";
import { go, hrefOf, place } from "../route.js";
import { cards, connection, useRight } from "../store.js";
import { Help } from "./help.js";
import { ThemeButton } from "./theme.js";

function Views(): VNode {
  const { view } = place.use();
  const waiting = cards.use() ?? [];
  const first = waiting[0]?.id;
  const mayManage = useRight("manage");
  const showFirst = (): void => go(first ? "request" : "overview", first);
  const current = (...views: string[]): "page" | undefined => (views.includes(view) ? "page" : undefined);
  // In the live view a page can take the keyboard away in mid-sentence, and the rest must not lead to a card.
  useShortcuts(view === "tab" ? {} : { R: showFirst, "Shift+P": () => act("agents.pause", {}) });
  return (
    <nav aria-label="Views">
      <a href={hrefOf("overview")} aria-current={current("overview", "request")}>
        Overview
      </a>
      <a href={hrefOf("timeline")} aria-current={current("timeline")}>
        Timeline
      </a>
      {mayManage && (
        <a href={hrefOf("settings")} aria-current={current("settings")}>
          Settings
        </a>
      )}
      {first && (
        <a class="waiting" href={hrefOf("request", first)} onClick={showFirst}>
          {waiting.length} waiting
        </a>
      )}
    </nav>
  );
}

export function TopBar(): VNode {
  const mayWatch = useRight("watch");
  const isOpen = connection.use() === "open";
  return (
    <header class="top-bar">
      <div class="top-row">
        <span class="brand">
          <img src="/icon.svg" alt="" width={24} height={24} />
          tabwarden
        </span>
        {mayWatch && <Views />}
        <div class="top-tools">
          {mayWatch && isOpen && <PauseButton />}
          <ThemeButton />
          <Help />
        </div>
      </div>
    </header>
  );
}
