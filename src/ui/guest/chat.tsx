import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { GuestMessage, Stay } from "../../dashboard/guest-views.js";
import { act } from "../common/actions.js";
import { Ago, Form, Section } from "../common/parts.js";

const SHOWN = 20;

function Said({ message: { isMine, other, time, text } }: { message: GuestMessage }): VNode {
  const agent = <bdi class="name">{other}</bdi>;
  return (
    <li class={isMine ? "message own" : "message"}>
      <p class="small muted">
        {isMine && <>You to {other === null ? "the owner" : agent}</>}
        {!isMine && (other === null ? <span class="name">The owner</span> : <>Agent {agent}</>)} · <Ago time={time} />
      </p>
      <p class="message-text">{text}</p>
    </li>
  );
}

export function Chat({ stay: { messages, tabs } }: { stay: Stay }): VNode {
  const [text, setText] = useState("");
  const [to, setTo] = useState("");
  const held = tabs.filter(({ agent }) => agent !== null);
  async function send(): Promise<void> {
    setText("");
    if (!(await act("guest.say", { tab: to || undefined, text }))) setText((now) => now || text);
  }
  return (
    <Section title="Messages">
      <div class="panel padded stack">
        {messages.length === 0 && <p class="small muted">The owner can read all that you write here.</p>}
        <ol class="stack" aria-live="polite">
          {messages.slice(-SHOWN).map((message) => (
            <Said key={message.id} message={message} />
          ))}
        </ol>
        <Form class="composer" onSubmit={send}>
          <input
            type="text"
            aria-label="Message"
            placeholder="Write a message"
            autocomplete="off"
            required
            maxLength={2000}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <select aria-label="Recipient" value={to} onChange={(event) => setTo(event.currentTarget.value)}>
            <option value="">The owner</option>
            {held.map(({ id, agent }) => (
              <option key={id} value={id}>
                {agent}, in {id}
              </option>
            ))}
            {to !== "" && !held.some(({ id }) => id === to) && <option value={to}>An agent that has left</option>}
          </select>
          <button type="submit">Send</button>
        </Form>
      </div>
    </Section>
  );
}
