import type { VNode } from "preact";
import type { Overview, TabView } from "../../dashboard/views.js";
import { shortUrl, titleOf } from "../common/format.js";
import { Avatar, Chip, Empty, Section } from "../common/parts.js";
import { LivePicture } from "../live/live-picture.js";
import { hrefOf } from "../route.js";

const PROTECTIONS: Record<string, string> = {
  auth: "signing in",
  unsaved: "unsaved input",
  download: "downloading",
};

export function Holder({ tab: { agent, taskTitle, isOwners } }: { tab: TabView }): VNode {
  if (isOwners || agent === null) return <p class="holder muted">{isOwners ? "Your own tab" : "Free, in the pool"}</p>;
  return (
    <p class="holder">
      <Avatar name={agent} />
      <span class="clipped" title={taskTitle ?? undefined}>
        <bdi class="name">{agent}</bdi> {taskTitle && <bdi class="muted">{taskTitle}</bdi>}
      </span>
    </p>
  );
}

export function TabChips({ tab }: { tab: TabView }): VNode {
  return (
    <p class="chips">
      {tab.waitsForSlot && <Chip tone="warn">waits for a free slot</Chip>}
      {tab.takenOver && !tab.isOwners && <Chip tone="info">taken over</Chip>}
      {tab.held && !tab.takenOver && <Chip tone="info">agent held</Chip>}
      {tab.dialog && <Chip tone="warn">dialog open</Chip>}
      {tab.protected
        .filter((reason) => reason !== "takeover" || !tab.takenOver)
        .map((reason) => (
          <Chip key={reason}>{PROTECTIONS[reason] ?? reason}</Chip>
        ))}
      {tab.opener && <Chip>popup of {tab.opener}</Chip>}
      {tab.profile !== "default" && <Chip>profile {tab.profile}</Chip>}
    </p>
  );
}

function Tile({ tab }: { tab: TabView }): VNode {
  return (
    <li>
      <a class="tile" href={hrefOf("tab", tab.id)}>
        <LivePicture tab={tab.id} size="small" />
        <div class="tile-text">
          <h3 class="clipped">
            <span class="muted">{tab.id}</span> <bdi>{titleOf(tab)}</bdi>
          </h3>
          <p class="small muted clipped">{shortUrl(tab.url)}</p>
          <Holder tab={tab} />
          <TabChips tab={tab} />
        </div>
      </a>
    </li>
  );
}

export function Tabs({ home: { tabs, inventoryKnown } }: { home: Overview }): VNode {
  return (
    <Section title="Tabs" aside={tabs.length > 0 && `${tabs.length} open`}>
      {!inventoryKnown && <p class="notice">The browser's tabs could not be listed, so this list may be incomplete.</p>}
      {tabs.length === 0 ? (
        <Empty icon="window" title="No tab is open">
          Each tab that an agent opens shows here, live. To try it, run <code>tabwarden navigate example.com</code>, or{" "}
          <a href={hrefOf("settings", "profiles")}>open a tab of your own</a> to sign in somewhere.
        </Empty>
      ) : (
        <ul class="tiles">
          {tabs.map((tab) => (
            <Tile key={tab.id} tab={tab} />
          ))}
        </ul>
      )}
    </Section>
  );
}
