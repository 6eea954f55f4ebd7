// What a guest sees before they are let in, and after they have gone.
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Parting, Stay } from "../../dashboard/guest-views.js";
import { Field, Form, Problem } from "../common/parts.js";
import type { LinkState } from "../link.js";
import { join } from "./stay.js";

const AGAIN = "To come back, ask the owner for a new link.";

const PARTINGS: Record<Parting, string> = {
  removed: "The owner has removed you",
  refused: "The owner did not let you in",
  unanswered: "The owner did not answer in time",
  expired: "Your visit's time is over",
  left: "You have left",
  stopped: "Your visit is over: the owner has stopped tabwarden",
};

const OUTSIDE: Record<LinkState, [title: string, advice?: string]> = {
  connecting: ["Connecting…"],
  open: ["Connecting…"],
  reconnecting: ["The owner's tabwarden does not answer", "This page keeps trying."],
  "signed out": [
    "You need an invitation",
    "Open the link that the owner sent you. If you were here before, that visit has ended, or goes on in another window.",
  ],
  spent: ["This link has been used, or has expired", "Each link works once. Ask the owner for a new one."],
};

function Notice({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="outside panel stack" role="status">
      <h1>{title}</h1>
      {children && <p class="muted">{children}</p>}
    </div>
  );
}

export function NameForm({ code }: { code: string }): VNode {
  const [name, setName] = useState("");
  const [isSent, setSent] = useState(false);
  const [problem, setProblem] = useState<string>();
  async function submit(): Promise<void> {
    if (isSent) return;
    setSent(true);
    const status = await join(code, name);
    setSent(false);
    setProblem(
      status === 429
        ? "Too many wrong links have been tried from here. Wait a minute, and try again."
        : "The owner's tabwarden did not answer. Try again.",
    );
  }
  return (
    <div class="outside panel stack">
      <h1>You are invited to a shared browser</h1>
      <p class="muted">
        Its owner sees your name, lets you in, and chooses the tabs that you see. What you do there is logged.
      </p>
      <Form class="form-row" onSubmit={submit}>
        <Field label="Your name" required maxLength={32} value={name} onInput={setName} />
        <button type="submit" class="primary" aria-disabled={isSent}>
          Ask to join
        </button>
      </Form>
      <Problem>{problem}</Problem>
    </div>
  );
}

export function Door({ stay, state }: { stay: Stay | undefined; state: LinkState }): VNode {
  if (stay?.parting)
    return (
      <Notice title={PARTINGS[stay.parting]}>
        {stay.note && (
          <>
            Their note: “<bdi>{stay.note}</bdi>”{" "}
          </>
        )}
        {AGAIN}
      </Notice>
    );
  if (stay && state === "open")
    return (
      <Notice title="Waiting for the owner to let you in">
        They have been told that <bdi class="name">{stay.name}</bdi> is here. Keep this page open.
      </Notice>
    );
  const [title, advice] = OUTSIDE[state];
  return <Notice title={title}>{advice}</Notice>;
}
