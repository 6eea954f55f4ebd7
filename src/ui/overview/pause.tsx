import type { VNode } from "preact";
import type { AgentView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { Icon } from "../common/icons.js";
import { overview, useRight } from "../store.js";

/** Pauses or resumes one agent, or without one, all of them. */
export function PauseButton({ agent }: { agent?: AgentView }): VNode | null {
  const areAllPaused = overview.use()?.paused ?? false;
  const isPaused = agent ? agent.paused : areAllPaused;
  const verb = isPaused ? "Resume" : "Pause";
  if (!useRight(isPaused ? "approve" : "drive")) return null;
  return (
    <button
      type="button"
      class={isPaused ? "pause primary" : "pause"}
      aria-label={agent && `${verb} ${agent.agent}`}
      onClick={() => act(isPaused ? "agents.resume" : "agents.pause", { task: agent?.task })}
    >
      <Icon name={isPaused ? "play" : "pause"} />
      {agent ? verb : `${verb} all`}
    </button>
  );
}
