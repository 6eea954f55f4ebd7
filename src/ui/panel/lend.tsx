import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { AgentView, Overview } from "../../dashboard/views.js";
import { act, say } from "../common/actions.js";
import { folderName, shortUrl } from "../common/format.js";
import { Section } from "../common/parts.js";
import { useSteadiness } from "../requests/steadiness.js";
import { type NearTab, nearTab } from "./browser.js";

function labelOf({ agent, project, title }: AgentView): string {
  return `${agent} · ${title ?? folderName(project)}`;
}

function Offer({ tab, agents }: { tab: NearTab; agents: AgentView[] }): VNode {
  const [chosen, setChosen] = useState<string>();
  const [inPlace, setInPlace] = useState(false);
  const [isSent, setSent] = useState(false);
  const agent = agents.find(({ task }) => task === chosen) ?? (agents.length === 1 ? agents[0] : undefined);
  const buttons = useRef<HTMLDivElement>(null);
  const steadiness = useSteadiness(buttons);
  const isSteady = steadiness.isSteady.use();
  // Lending is a yes like a card's, so it must not go to a tab or an agent that has just taken another's place.
  useLayoutEffect(steadiness.unsettle, [tab.id, new URL(tab.url).origin, agent?.task]);

  async function lend(event: Event): Promise<void> {
    if (isSent) return;
    if (!agent) return say("Choose the agent first.");
    if (!steadiness.admits(event)) return say("That came too soon to count. Look at the tab, and press again.");
    setSent(true);
    await act("tab.lend", { browserTab: tab.id, task: agent.task, inPlace }, `Lent to ${agent.agent}.`);
    setSent(false);
  }

  return (
    <>
      <label class="field">
        <span>Lend it to</span>
        <select value={agent?.task ?? ""} onChange={(event) => setChosen(event.currentTarget.value)}>
          {!agent && <option value="">Choose an agent</option>}
          {agents.map((one) => (
            <option key={one.task} value={one.task}>
              {labelOf(one)}
            </option>
          ))}
        </select>
      </label>
      <div class="buttons spread" ref={buttons}>
        <label class="check">
          <input type="checkbox" checked={inPlace} onChange={() => setInPlace(!inPlace)} />
          Leave it in this window
        </label>
        <button type="button" aria-disabled={!agent || !isSteady || isSent} onClick={lend}>
          Lend this tab
        </button>
      </div>
      <p class="small muted">The agent can then use this site with your login, until its task ends.</p>
    </>
  );
}

function obstacleTo({ id, url }: NearTab, { borrowed, agents }: Overview): string | undefined {
  const holder = borrowed.find(({ browserTab }) => browserTab === id)?.agent;
  if (holder !== undefined) return `${holder} has borrowed it.`;
  if (!/^https?:/.test(url)) return "Only a web page can be lent.";
  return agents.length === 0 ? "You can lend it once an agent is at work." : undefined;
}

export function Lend({ home }: { home: Overview }): VNode | null {
  const tab = nearTab.use();
  if (!tab) return null;
  const obstacle = obstacleTo(tab, home);
  return (
    <Section title="This tab">
      <div class="panel padded stack lend">
        <div>
          <p class="name clipped">
            <bdi>{tab.title || "Untitled"}</bdi>
          </p>
          <p class="small muted clipped">
            <bdi>{shortUrl(tab.url)}</bdi>
          </p>
        </div>
        {obstacle ? <p class="small muted">{obstacle}</p> : <Offer tab={tab} agents={home.agents} />}
      </div>
    </Section>
  );
}
