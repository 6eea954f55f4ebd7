import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../../core/text.js";
import { Icon } from "../common/icons.js";
import { Section } from "../common/parts.js";
import { useShortcuts } from "../common/shortcuts.js";
import { place } from "../route.js";
import { cards } from "../store.js";
import { RequestCard } from "./request-card.js";

function show(id: string | undefined): void {
  const card = document.getElementById(`request-${id}`);
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: "nearest" });
}

/** Counts the times that a card has left: the shortcuts may then mean another card, though it has not moved. */
function useDepartures(ids: string[]): number {
  const seen = useRef({ ids, departures: 0 }).current;
  if (seen.ids.some((id) => !ids.includes(id))) seen.departures++;
  seen.ids = ids;
  return seen.departures;
}

export function Requests(): VNode {
  const waiting = cards.use() ?? [];
  const here = place.use();
  const ids = waiting.map(({ id }) => id);
  const [chosen, setChosen] = useState<string>();
  const [stirs, setStirs] = useState(0);
  const upheaval = useDepartures(ids) + stirs;
  const stir = (): void => setStirs((done) => done + 1);
  const current = Math.max(ids.indexOf(chosen ?? ""), 0);
  const wanted = here.view === "request" ? here.id : undefined;
  const hasWanted = wanted !== undefined && ids.includes(wanted);

  const jump = (id: string | undefined): void => {
    const before = scrollY;
    show(id);
    if (id) setChosen(id);
    if (scrollY !== before) stir();
  };
  useLayoutEffect(() => {
    if (hasWanted) jump(wanted);
  }, [here, hasWanted]);
  useShortcuts({ J: () => jump(ids[current + 1] ?? ids[current]), K: () => jump(ids[current - 1] ?? ids[current]) });

  return (
    <Section title="Waiting for you" aside={waiting.length > 0 && count(waiting.length, "request")}>
      {waiting.length === 0 && (
        <p class="all-clear">
          <Icon name="check" />
          <span>
            <strong>Nothing waits for you.</strong>{" "}
            {wanted
              ? `${wanted} has been answered or withdrawn.`
              : "When an agent needs your yes, its request appears here."}
          </span>
        </p>
      )}
      {waiting.map((card, index) => (
        <RequestCard
          key={card.id}
          card={card}
          isCurrent={index === current}
          upheaval={upheaval}
          onFocus={() => setChosen(card.id)}
          onAnswer={stir}
        />
      ))}
    </Section>
  );
}
