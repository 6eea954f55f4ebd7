import type { VNode } from "preact";
import type { Overview } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { shortUrl } from "../common/format.js";
import { Avatar, Chip, Section } from "../common/parts.js";
import { useRight } from "../store.js";

interface RowProps {
  tab: string;
  agent: string;
  name: string;
  /** Why its return failed. */
  problem?: string;
}

function LoanRow({ tab, agent, name, problem }: RowProps): VNode {
  const verb = problem ? "Retry" : "Take back";
  return (
    <li>
      <Avatar name={agent} />
      <div class="grow">
        <p class="line">
          <span class="clipped">
            <span class="muted">{tab}</span> <bdi>{name}</bdi>
          </span>
        </p>
        <p class="small muted">
          {problem && <Chip tone="bad">unresolved</Chip>} <bdi>{agent}</bdi>{" "}
          {problem ? `could not return it: ${problem}` : "has borrowed it"}
        </p>
      </div>
      {useRight("drive") && (
        <button
          type="button"
          aria-label={`${verb} ${tab}`}
          onClick={() => act("tab.takeBack", { tab }, "It is yours again")}
        >
          {verb}
        </button>
      )}
    </li>
  );
}

export function Borrowed({ home: { borrowed, unresolved } }: { home: Overview }): VNode | null {
  const rows: RowProps[] = [
    ...unresolved.flatMap(({ agent, tabs }) =>
      tabs.map(({ tab, url, problem }) => ({ tab, agent, problem, name: shortUrl(url) })),
    ),
    ...borrowed.map(({ tab, agent, title, url }) => ({ tab, agent, name: title || shortUrl(url) })),
  ];
  return rows.length === 0 ? null : (
    <Section title="Borrowed tabs" aside={rows.length}>
      <ul class="panel rows">
        {rows.map((row) => (
          <LoanRow key={row.tab} {...row} />
        ))}
      </ul>
    </Section>
  );
}
