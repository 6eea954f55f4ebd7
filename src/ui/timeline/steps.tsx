import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { count } from "../../core/text.js";
import type { Step, TaskRecord } from "../../dashboard/views.js";
import { useAnswer } from "../common/actions.js";
import { clock, dateAndTime, folderName, shortUrl } from "../common/format.js";
import { useSeen } from "../common/hooks.js";
import { Empty, Problem } from "../common/parts.js";
import { Still } from "../common/still.js";
import { hasFailed, Outcome } from "../overview/activity.js";
import { hrefOf } from "../route.js";
import { activity, mergeSteps } from "../store.js";

const PAGE = 200;

function StepRow({ step }: { step: Step }): VNode {
  const { id, task, time, tool, tab, url, summary, evidence, hasPicture } = step;
  const row = useRef<HTMLLIElement>(null);
  const isSeen = useSeen(row);
  const picture = useAnswer("timeline.picture", hasPicture && isSeen ? { task, step: id } : undefined);
  return (
    <li ref={row} class={hasFailed(step) ? "step failed" : "step"}>
      <div class="step-text stack tight">
        <p class="step-summary">
          <Outcome step={step} /> <bdi>{summary}</bdi>
        </p>
        <p class="facts">
          <time dateTime={time}>{clock(time)}</time>
          <span>{tool}</span>
          {tab && <span>{tab}</span>}
          {url && (
            <bdi class="clipped" title={url}>
              {shortUrl(url)}
            </bdi>
          )}
        </p>
        {evidence.length > 0 && <pre>{evidence.join("\n")}</pre>}
      </div>
      {hasPicture && <Still answer={picture} label={`Picture after the step at ${clock(time)}`} />}
    </li>
  );
}

export function Steps({ record }: { record: TaskRecord | undefined }): VNode {
  const { data, problem } = useAnswer("timeline.steps", record && { task: record.task }, record?.lastAt);
  const fresh = activity.use().filter(({ task }) => task === record?.task);
  const [shown, setShown] = useState(PAGE);
  const steps = data ? mergeSteps(data, fresh) : [];
  return (
    <div class="steps stack">
      <a class="to-tasks" href={hrefOf("timeline")}>
        All tasks
      </a>
      {record ? (
        <div>
          <h2>{record.title ?? `${record.agent}'s task`}</h2>
          <p class="facts">
            <bdi>{record.agent}</bdi>
            <bdi title={record.project}>{folderName(record.project)}</bdi>
            <span>Started {dateAndTime(record.startedAt)}</span>
          </p>
        </div>
      ) : (
        <Empty icon="clock" title="This task is not in the timeline">
          The oldest tasks make room for new ones.
        </Empty>
      )}
      <Problem>{problem}</Problem>
      {steps.length > 0 && (
        <ol class="panel" aria-label="Steps">
          {steps.slice(0, shown).map((step) => (
            <StepRow key={step.id} step={step} />
          ))}
        </ol>
      )}
      {steps.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + PAGE)}>
          Show more ({count(steps.length - shown, "step")} left)
        </button>
      )}
    </div>
  );
}
