import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Overview, TabView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { titleOf } from "../common/format.js";
import { Icon } from "../common/icons.js";
import { ConfirmButton } from "../common/modal.js";
import { Empty, Section } from "../common/parts.js";
import { Feed } from "../overview/activity.js";
import { TabGuests } from "../overview/guests.js";
import { PauseButton } from "../overview/pause.js";
import { Holder, TabChips } from "../overview/tabs.js";
import { go, hrefOf } from "../route.js";
import { activity, cards, useRight } from "../store.js";
import { Pointers } from "./pointers.js";
import { Stage } from "./stage.js";

const STEPS_SHOWN = 8;

function explanationOf({ agent, isOwners, takenOver, waitsForSlot }: TabView): string {
  if (isOwners) return "This tab is your own. No agent sees it.";
  if (takenOver) return "This tab is yours until you hand it back. No agent sees it, and the site rules are lifted.";
  if (waitsForSlot)
    return "This popup loads once the project has a free slot. Take it over to load it now, beyond the limit.";
  if (agent === null) return "This tab waits in the pool, and an agent may be given it at any moment.";
  return "Your input holds the agent until two seconds after you stop. Taking over also hides the tab from it and lifts the site rules.";
}

function Controls({ tab, home }: { tab: TabView; home: Overview }): VNode {
  const agent = home.agents.find(({ task }) => task === tab.task);
  const mayDrive = useRight("drive");
  const mayManage = useRight("manage");
  const isBorrowed = tab.protected.includes("borrowed");
  const takeBack = async (): Promise<void> => {
    if (await act("tab.takeBack", { tab: tab.id }, "It is yours again")) go("overview");
  };
  const close = async (): Promise<void> => {
    if ((await act("tab.close", { tab: tab.id }, `Closed ${tab.id}.`)) && !tab.opener) go("overview");
  };
  return (
    <div class="buttons">
      {mayDrive && !tab.isOwners && (
        <button
          type="button"
          class="primary"
          onClick={() => act(tab.takenOver ? "tab.handBack" : "tab.takeOver", { tab: tab.id })}
        >
          <Icon name={tab.takenOver ? "check" : "pointer"} />
          {tab.takenOver ? "Hand back" : "Take over"}
        </button>
      )}
      {agent && <PauseButton agent={agent} />}
      {mayDrive && isBorrowed && (
        <button type="button" onClick={takeBack}>
          Take back
        </button>
      )}
      {mayManage && !isBorrowed && (
        <ConfirmButton verb="Close tab" consequence="What is unsaved in it is lost." onConfirm={close} />
      )}
    </div>
  );
}

function Beside({ tab, home }: { tab: TabView; home: Overview }): VNode {
  const asked = (cards.use() ?? []).filter((card) => card.tab === tab.id);
  const steps = activity.use().filter((step) => step.tab === tab.id);
  const related = home.tabs.filter(
    ({ id, task }) => id !== tab.id && (id === tab.opener || (task !== null && task === tab.task)),
  );
  return (
    <div class="column">
      {asked.length > 0 && (
        <Section title="Waiting for you">
          {asked.map(({ id, summary }) => (
            <a key={id} class="asking" href={hrefOf("request", id)}>
              {summary}
            </a>
          ))}
        </Section>
      )}
      <TabGuests tab={tab} home={home} />
      {related.length > 0 && (
        <Section title="Related tabs">
          <ul class="panel rows">
            {related.map((other) => (
              <li key={other.id}>
                <a class="clipped" href={hrefOf("tab", other.id)}>
                  {other.id} · <bdi>{titleOf(other)}</bdi>
                </a>
              </li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="In this tab" aside={tab.task && <a href={hrefOf("timeline", tab.task)}>All steps</a>}>
        <Feed steps={steps.slice(-STEPS_SHOWN)} />
      </Section>
    </div>
  );
}

export function LiveView({ id, home }: { id: string; home: Overview }): VNode {
  const tab = home.tabs.find((one) => one.id === id);
  const last = useRef(tab);
  useLayoutEffect(() => {
    // A sign-in's popup closes by itself, and the work goes on in its opener.
    const opener = !tab && last.current?.id === id && last.current.opener;
    if (opener) location.replace(hrefOf("tab", opener));
    last.current = tab;
  }, [tab, id]);
  if (!tab)
    return (
      <div class="column">
        <h1>Tab {id}</h1>
        <Empty icon="window" title="This tab is not open">
          It has been closed, or its browser has ended. <a href="#/">See the open tabs</a>.
        </Empty>
      </div>
    );
  return (
    <div class="live">
      <div class="live-head">
        <div class="live-title">
          <h1 class="clipped">
            <span class="muted">{tab.id}</span> <bdi>{titleOf(tab)}</bdi>
          </h1>
          <div class="live-facts">
            <Holder tab={tab} />
            <div class="line" role="status">
              {home.tabs
                .filter(({ opener }) => opener === id)
                .map((popup) => (
                  <a key={popup.id} class="chip warn" href={hrefOf("tab", popup.id)}>
                    Open popup {popup.id}
                  </a>
                ))}
              <TabChips tab={tab} />
            </div>
          </div>
        </div>
        <Controls tab={tab} home={home} />
      </div>
      <div class="stack">
        <Stage key={tab.id} tab={tab} isAgents={!tab.takenOver && tab.agent !== null}>
          <Pointers tab={tab.id} />
        </Stage>
        <p class="small muted">{explanationOf(tab)}</p>
      </div>
      <Beside tab={tab} home={home} />
    </div>
  );
}
