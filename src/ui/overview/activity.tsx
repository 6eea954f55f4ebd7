import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Step } from "../../dashboard/views.js";
import { clock } from "../common/format.js";
import { Chip, Empty, Section } from "../common/parts.js";
import { hrefOf } from "../route.js";
import { activity } from "../store.js";

const PAGE = 12;

export function hasFailed({ outcome }: Step): boolean {
  return outcome !== "ok" && outcome !== "pending";
}

export function Outcome({ step }: { step: Step }): VNode | null {
  return step.outcome === "ok" ? null : <Chip tone={hasFailed(step) ? "bad" : "warn"}>{step.outcome}</Chip>;
}

/** Shows the latest first. */
export function Feed({ steps }: { steps: Step[] }): VNode {
  if (steps.length === 0) return <Empty title="Nothing has happened yet">Each action shows here as it is done.</Empty>;
  return (
    <ol class="panel feed">
      {steps.toReversed().map((step) => (
        <li key={step.id}>
          <time dateTime={step.time}>{clock(step.time)}</time>
          <a class="name clipped" href={hrefOf("timeline", step.task)}>
            {step.agent}
          </a>
          <p>
            <Outcome step={step} /> <bdi>{step.summary}</bdi>
          </p>
          <span class="muted">{step.tab}</span>
        </li>
      ))}
    </ol>
  );
}

export function Activity(): VNode {
  const steps = activity.use();
  const [shown, setShown] = useState(PAGE);
  return (
    <Section title="Activity">
      <Feed steps={steps.slice(-shown)} />
      {steps.length > shown && (
        <button type="button" class="quiet" onClick={() => setShown(shown + 2 * PAGE)}>
          Show earlier
        </button>
      )}
    </Section>
  );
}
