import type { VNode } from "preact";
import type { AgentView, Overview } from "../../dashboard/views.js";
import { Avatar, Empty, Section, type Tone } from "../common/parts.js";
import { hrefOf } from "../route.js";
import { PauseButton } from "./pause.js";

const TONES: Record<AgentView["state"], Tone> = {
  working: "good",
  idle: "plain",
  "waits for you": "warn",
  "waits for a tab": "info",
};

function AgentRow({ agent, home }: { agent: AgentView; home: Overview }): VNode {
  const project = home.projects.find(({ root }) => root === agent.project);
  const isPaused = agent.paused || home.paused || project?.state === "paused";
  return (
    <li>
      <Avatar name={agent.agent} />
      <div class="grow">
        <p class="line">
          <a class="name clipped" href={hrefOf("timeline", agent.task)} title="See its timeline">
            {agent.agent}
          </a>
          <span class={`state ${isPaused ? "warn" : TONES[agent.state]}`}>{isPaused ? "paused" : agent.state}</span>
        </p>
        <p class="small muted clipped" title={agent.title ?? undefined}>
          {[agent.tabs.join(", "), agent.title].filter(Boolean).join(" · ") || "No tab"}
        </p>
      </div>
      <PauseButton agent={agent} />
    </li>
  );
}

export function Agents({ home }: { home: Overview }): VNode {
  return (
    <Section title="Agents" aside={home.agents.length || undefined}>
      {home.agents.length === 0 ? (
        <Empty title="No agent is at work">An agent is listed from its first call.</Empty>
      ) : (
        <ul class="panel rows">
          {home.agents.map((agent) => (
            <AgentRow key={agent.task} agent={agent} home={home} />
          ))}
        </ul>
      )}
    </Section>
  );
}
