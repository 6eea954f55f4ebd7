import type { VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Card } from "../../dashboard/views.js";
import { act, say } from "../common/actions.js";
import { Ago, Avatar, Chip } from "../common/parts.js";
import { shortcutsSwitch, useShortcuts } from "../common/shortcuts.js";
import { go, hrefOf } from "../route.js";
import { useRight } from "../store.js";
import { CardBody } from "./card-body.js";
import { type Choice, choicesOf, isNotice, kindOf, reachOf } from "./choices.js";
import { useSteadiness } from "./steadiness.js";

interface Props {
  card: Card;
  /** The shortcuts answer this one. */
  isCurrent: boolean;
  /** Changes when the list has changed in a way that may surprise. */
  upheaval: unknown;
  onFocus(): void;
  onAnswer(): void;
}

function Key({ name }: { name: string }): VNode | null {
  return shortcutsSwitch.use() === "on" ? (
    <span class="key" aria-hidden="true" data-key={name.replace("Shift+", "⇧")} />
  ) : null;
}

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight + 1;
}

export function RequestCard({ card, isCurrent, upheaval, onFocus, onAnswer }: Props): VNode {
  const { id, tab } = card;
  const headingId = useId();
  const buttons = useRef<HTMLDivElement>(null);
  const note = useRef<HTMLInputElement>(null);
  const [withActions, setWithActions] = useState(false);
  const [isSent, setSent] = useState(false);
  const mayAnswer = useRight("approve", "answer");
  const steadiness = useSteadiness(buttons);
  const isWaiting = !steadiness.isSteady.use() || isSent;
  useLayoutEffect(steadiness.unsettle, [upheaval, mayAnswer, card.summary]);

  async function answer(event: Event, send: () => Promise<unknown>): Promise<void> {
    if (isSent) return;
    if (!steadiness.admits(event)) return say("That came too soon to count. Look at the card, and answer again.");
    setSent(true);
    onAnswer();
    if (!(await send())) setSent(false);
  }
  const approve = (event: Event, { scope, done }: Choice): Promise<void> =>
    answer(event, () =>
      act("card.approve", { id, scope, ...(withActions && scope === "task" && { withActions }) }, `${id}: ${done}.`),
    );
  const deny = (event: Event): Promise<void> =>
    answer(event, () => act("card.deny", { id, note: note.current?.value.trim() || undefined }, `${id}: Denied.`));
  /** A key never answers a card that is out of sight. */
  const inView = (run: (event: Event) => void) => (event: Event) => {
    if (!buttons.current || isInView(buttons.current)) return run(event);
    buttons.current.scrollIntoView({ block: "nearest" });
    steadiness.unsettle();
    say(`${id} was out of sight. Look at it, and press the key again.`);
  };

  const choices = choicesOf(card);
  const reach = reachOf(card);
  const isTakeover = card.kind === "takeover" && tab !== null;
  const keyOf = (key: string): string | undefined => (isCurrent ? key : undefined);
  useShortcuts(
    isCurrent && mayAnswer
      ? {
          ...Object.fromEntries(choices.map((one) => [one.key, inView((event) => approve(event, one))])),
          D: isNotice(card) ? undefined : inView(deny),
          N: () => note.current?.focus(),
          O: () => tab && go("tab", tab),
        }
      : {},
  );

  return (
    <article
      id={`request-${id}`}
      class={isCurrent ? "card current" : "card"}
      aria-labelledby={headingId}
      tabIndex={-1}
      onFocusIn={onFocus}
    >
      <div class="card-head">
        <Avatar name={card.agent} />
        <bdi class="name">{card.agent}</bdi>
        <Chip tone="warn">{kindOf(card)}</Chip>
        <span class="when">
          {id} · <Ago time={card.askedAt} />
        </span>
      </div>
      <CardBody card={card} headingId={headingId} />
      {mayAnswer && reach && <p class="small muted">{reach}</p>}
      {mayAnswer && card.offersActions && (
        <label class="check">
          <input type="checkbox" checked={withActions} onChange={() => setWithActions(!withActions)} />
          With a yes for this task, also allow clicks and typing on this site
        </label>
      )}
      {mayAnswer && (
        <div class="card-answers" ref={buttons}>
          <div class="buttons">
            {isTakeover && (
              <a class="button primary" href={hrefOf("tab", tab)} aria-keyshortcuts={keyOf("O")}>
                Open live view
                <Key name="O" />
              </a>
            )}
            {choices.map((choice, index) => (
              <button
                key={choice.scope}
                type="button"
                class={index === 0 && !isTakeover && !isNotice(card) ? "primary" : undefined}
                aria-disabled={isWaiting}
                aria-keyshortcuts={keyOf(choice.key)}
                onClick={(event) => approve(event, choice)}
              >
                {choice.label}
                <Key name={choice.key} />
              </button>
            ))}
          </div>
          {!isNotice(card) && (
            <div class="refusal">
              <input
                hidden={card.kind === "guest"}
                ref={note}
                type="text"
                aria-label="Note for the agent"
                placeholder="Note, if you say no"
                autocomplete="off"
                maxLength={500}
                onKeyDown={(event) => event.key === "Enter" && !event.isComposing && deny(event)}
              />
              <button
                type="button"
                class="deny"
                aria-disabled={isWaiting}
                aria-keyshortcuts={keyOf("D")}
                onClick={deny}
              >
                Deny
                <Key name="D" />
              </button>
            </div>
          )}
        </div>
      )}
    </article>
  );
}
