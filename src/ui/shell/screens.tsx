// What the page shows to someone who is not, or not yet, the owner.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { problemOf } from "../common/actions.js";
import { Form, Problem } from "../common/parts.js";
import type { LinkState } from "../link.js";
import { Requests } from "../requests/requests.js";
import { link } from "../store.js";

const WORDS: Record<LinkState, [title: string, advice?: string]> = {
  connecting: ["Connecting…"],
  open: ["Connecting…"],
  reconnecting: [
    "tabwarden does not answer",
    "This page keeps trying. If tabwarden has stopped, run this in a terminal:",
  ],
  "signed out": ["This browser is signed out", "To open the dashboard, run this in a terminal:"],
  spent: [
    "This address has been used, or has expired",
    "Each address works once. For a new one, run this in a terminal:",
  ],
};

export function Outside({ state }: { state: LinkState }): VNode {
  const [title, advice] = WORDS[state];
  if (!advice) return <h1 class="outside connecting">{title}</h1>;
  return (
    <div class="outside panel stack">
      <h1>{title}</h1>
      <p class="muted">{advice}</p>
      <pre>tabwarden dashboard</pre>
      <p class="small muted">
        With <code>--print</code> it gives an address to paste here.
      </p>
    </div>
  );
}

const OPENED_BY_ITSELF = "This page opened by itself, so it shows only the requests until you prove that it is you.";

export function Visitor({ why = OPENED_BY_ITSELF }: { why?: string }): VNode {
  const [key, setKey] = useState("");
  const [problem, setProblem] = useState<string>();
  const prove = (): Promise<unknown> =>
    link.ask("session.prove", { key }).catch((error) => setProblem(problemOf(error)));
  return (
    <div class="visitor column">
      <div class="panel padded stack">
        <h1>Enter your key to answer</h1>
        <p class="muted">{why}</p>
        <Form class="form-row" onSubmit={prove}>
          <label class="field">
            <span>Owner's key</span>
            <input
              type="password"
              autocomplete="current-password"
              required
              value={key}
              onInput={(event) => setKey(event.currentTarget.value)}
            />
          </label>
          <button type="submit" class="primary">
            Unlock
          </button>
        </Form>
        <Problem>{problem}</Problem>
      </div>
      <Requests />
    </div>
  );
}
