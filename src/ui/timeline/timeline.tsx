import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../core/text.js";
import type { TaskRecord } from "../../dashboard/views.js";
import { useAnswer } from "../common/actions.js";
import { folderName } from "../common/format.js";
import { useTicks } from "../common/hooks.js";
import { Ago, Avatar, Empty, Problem } from "../common/parts.js";
import { hrefOf } from "../route.js";
import { Steps } from "./steps.js";

const REFRESH_MS = 2000;
const PAGE = 30;

function TaskLink({ record, isShown }: { record: TaskRecord; isShown: boolean }): VNode {
  const { task, agent, title, project, lastAt, running, steps, failures } = record;
  return (
    <a class="task" href={hrefOf("timeline", task)} aria-current={isShown}>
      <Avatar name={agent} />
      <div class="grow">
        <p class="line spread">
          <bdi class="name clipped">{agent}</bdi>
          {running && <span class="state good">running</span>}
        </p>
        <p class="clipped">{title ?? folderName(project)}</p>
        <p class="small muted">
          {count(steps, "step")}
          {failures > 0 && `, ${failures} failed`} · <Ago time={lastAt} />
        </p>
      </div>
    </a>
  );
}

export function TimelineView({ task }: { task: string | undefined }): VNode {
  const { data: tasks, problem } = useAnswer("timeline.tasks", {}, useTicks(REFRESH_MS));
  const [listed, setListed] = useState(PAGE);
  // The latest task is shown at first, and stays when another becomes the latest.
  const [first, setFirst] = useState<string>();
  if (!first && tasks?.[0]) setFirst(tasks[0].task);
  const shown = task ?? first;
  return (
    <div class="column">
      <h1>Timeline</h1>
      <Problem>{problem}</Problem>
      {tasks?.length === 0 && (
        <Empty icon="clock" title="No task has run yet">
          Each task's actions are kept here with their evidence and a picture. Secrets are masked.
        </Empty>
      )}
      {tasks && shown && tasks.length > 0 && (
        <div class={task ? "timeline chosen" : "timeline"}>
          <nav class="tasks stack" aria-label="Tasks">
            <ul class="panel">
              {tasks.slice(0, listed).map((record) => (
                <li key={record.task}>
                  <TaskLink record={record} isShown={record.task === shown} />
                </li>
              ))}
            </ul>
            {tasks.length > listed && (
              <button type="button" class="quiet" onClick={() => setListed(listed + PAGE)}>
                Show earlier tasks
              </button>
            )}
          </nav>
          <Steps key={shown} record={tasks.find((record) => record.task === shown)} />
        </div>
      )}
    </div>
  );
}
