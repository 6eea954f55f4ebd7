import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentView, GuestView, Message } from "../../dashboard/views.js";
import { act } from "../common/actions.js";
import { Ago, Form, Section } from "../common/parts.js";
import { messages, useRight } from "../store.js";

const PAGE = 5;

function Said({ message: { from, to, text, time, awaited } }: { message: Message }): VNode {
  return (
    <li class={from.isOwner ? "message own" : "message"}>
      <p class="small muted">
        {from.isOwner ? (
          <span class="name">You</span>
        ) : (
          <>
            {from.isGuest ? "Guest" : "Agent"} <bdi class="name">{from.name}</bdi>
          </>
        )}{" "}
        to <bdi>{to === "owner" ? "you" : to}</bdi> · <Ago time={time} />
      </p>
      <p class="message-text">{text}</p>
      {awaited.length > 0 && <p class="small muted">Not yet delivered to {awaited.join(", ")}</p>}
    </li>
  );
}

interface Props {
  agents: AgentView[];
  guests?: GuestView[];
}

const GUEST = "guest ";

function Composer({ agents, guests = [] }: Props): VNode {
  const [text, setText] = useState("");
  const [to, setTo] = useState("");
  // Words for one agent must not go to all because it has left.
  const hasLeft = to !== "" && !agents.some(({ task }) => task === to) && !guests.some(({ id }) => GUEST + id === to);
  async function send(): Promise<void> {
    setText("");
    const addressee = to.startsWith(GUEST) ? { guest: to.slice(GUEST.length) } : { task: to || undefined };
    if (!(await act("message.send", { ...addressee, text }))) setText((now) => now || text);
  }
  return (
    <Form class="composer" onSubmit={send}>
      <input
        type="text"
        aria-label="Message"
        placeholder="Write to your agents"
        autocomplete="off"
        required
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <select aria-label="Recipient" value={to} onChange={(event) => setTo(event.currentTarget.value)}>
        <option value="">All agents</option>
        {agents.map(({ task, agent }) => (
          <option key={task} value={task}>
            {agent}
          </option>
        ))}
        {guests.map(({ id, name }) => (
          <option key={id} value={GUEST + id}>
            Guest {name}
          </option>
        ))}
        {hasLeft && <option value={to}>{to.startsWith(GUEST) ? "A guest who" : "An agent that"} has left</option>}
      </select>
      <button type="submit">Send</button>
    </Form>
  );
}

export function Messages(props: Props): VNode {
  const all = messages.use();
  const [shown, setShown] = useState(PAGE);
  const maySend = useRight("drive");
  return (
    <Section title="Messages">
      <div class="panel padded stack">
        {all.length > shown && (
          <button type="button" class="quiet" onClick={() => setShown(shown + 4 * PAGE)}>
            Show earlier messages
          </button>
        )}
        {all.length === 0 && <p class="small muted">A message reaches an agent with its next result.</p>}
        <ol class="stack" aria-live="polite">
          {all.slice(-shown).map((message) => (
            <Said key={message.id} message={message} />
          ))}
        </ol>
        {maySend && <Composer {...props} />}
      </div>
    </Section>
  );
}
