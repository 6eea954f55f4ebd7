import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ProjectView } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { dateAndTime } from "../common/format.js";
import { Ago, Chip, Empty, Form, Section, type Tone } from "../common/parts.js";
import { useRight } from "../store.js";

const TONES: Record<ProjectView["state"], Tone> = { idle: "plain", running: "good", paused: "warn", ended: "plain" };
const MAX_SLOTS_DRAWN = 24;

function monitoringOf({ branch, active, nextRun }: ProjectView["monitoring"]): string {
  if (branch === "events") return "On events, with no schedule";
  if (!active) return "Scheduled, but not running now";
  return `Scheduled and active${nextRun ? `; next check ${dateAndTime(nextRun)}` : ""}`;
}

function Slots({ project: { used, limit, queue } }: { project: ProjectView }): VNode {
  const drawn = Math.min(limit, MAX_SLOTS_DRAWN);
  return (
    <div class="stack tight">
      <p class="line spread small">
        <span>
          {used} of {limit} slots in use
        </span>
        <span class="muted">{queue.length === 0 ? "No queue" : `${queue.length} in the queue`}</span>
      </p>
      <div class="slots" aria-hidden="true">
        {Array.from({ length: drawn }, (_, slot) => (
          <span key={slot} class={slot < (used * drawn) / limit ? "used" : undefined} />
        ))}
      </div>
      {queue.length > 0 && (
        <ol class="queue small" aria-label="Queue">
          {queue.map(({ id, agent, priority, since, saved }) => (
            <li key={id}>
              <bdi class="name">{agent}</bdi>{" "}
              <span class="muted">
                {saved ? "saved" : "asked"} <Ago time={since} />
                {priority !== 0 && `, priority ${priority}`}
              </span>
            </li>
          ))}
        </ol>
      )}
    </div>
  );
}

function Controls({ project: { root, limit, state } }: { project: ProjectView }): VNode {
  const [draft, setDraft] = useState<string>();
  const isPaused = state === "paused";
  async function setLimit(): Promise<void> {
    if (await act("project.limit", { project: root, tabs: Number(draft) })) setDraft(undefined);
  }
  return (
    <div class="buttons spread">
      <Form class="buttons" onSubmit={() => draft !== undefined && setLimit()}>
        <label class="limit">
          Tab limit
          <input
            type="number"
            min={1}
            max={1000}
            required
            value={draft ?? limit}
            onInput={(event) => setDraft(event.currentTarget.value)}
          />
        </label>
        {draft !== undefined && <button type="submit">Set</button>}
      </Form>
      {state !== "ended" && (
        <button type="button" onClick={() => act(isPaused ? "project.resume" : "project.pause", { project: root })}>
          {isPaused ? "Resume project" : "Pause project"}
        </button>
      )}
    </div>
  );
}

function Project({ project }: { project: ProjectView }): VNode {
  const { name, root, state, monitoring, lastCheck, blocker } = project;
  const mayManage = useRight("manage");
  return (
    <div class="panel padded stack">
      <div class="line spread">
        <h3 class="clipped" title={root}>
          {name}
        </h3>
        <Chip tone={TONES[state]}>{state}</Chip>
      </div>
      <Slots project={project} />
      <dl class="pairs small">
        <dt>Monitoring</dt>
        <dd>
          {monitoringOf(monitoring)}
          {monitoring.reason && <p class="muted">{monitoring.reason}</p>}
        </dd>
        {lastCheck && (
          <>
            <dt>Last check</dt>
            <dd>
              <Ago time={lastCheck.time} /> ({lastCheck.trigger.replaceAll("_", " ")})
            </dd>
          </>
        )}
        {blocker && (
          <>
            <dt>Blocker</dt>
            <dd>
              {blocker.text}
              <p class="muted">Next: {blocker.nextAction}</p>
            </dd>
          </>
        )}
      </dl>
      {mayManage && <Controls project={project} />}
    </div>
  );
}

export function Projects({ projects }: { projects: ProjectView[] }): VNode {
  return (
    <Section title="Projects">
      {projects.length === 0 && (
        <Empty title="No project is running">
          Its slots, queue and monitoring show here once an agent works in it.
        </Empty>
      )}
      {projects.map((project) => (
        <Project key={project.root} project={project} />
      ))}
    </Section>
  );
}
