import type { VNode } from "preact";
import type { Trouble } from "../../core/extension.js";
import { trouble } from "./relay.js";

const WORDS: Record<Trouble, { title: string; advice: string; command?: string; aside?: string }> = {
  "no daemon": {
    title: "tabwarden is not running",
    advice: "It starts with an agent's first call, and this panel then connects by itself. To start it now, run:",
    command: "tabwarden start",
    aside: "If it is running, it may be connected to another browser or profile: it takes one at a time.",
  },
  "no host": {
    title: "The set-up is not finished",
    advice: "This browser cannot find the program that joins it to tabwarden. To install that, run:",
    command: "tabwarden setup extension",
    aside: "For a browser with a data folder of its own, add --user-data-dir and that folder.",
  },
  "broken host": {
    title: "This browser cannot reach tabwarden",
    advice: "The program that joins them does not start, or the browser forbids it. To see why, run:",
    command: "tabwarden doctor",
  },
  "no answer": {
    title: "tabwarden does not answer",
    advice: "It may be another version than this extension. For the next step, run:",
    command: "tabwarden doctor",
  },
  "agent's tab": {
    title: "An agent controls this tab",
    advice: "The panel does not work here. Open it with its icon in the toolbar.",
  },
  "too many": { title: "Too many panels are open", advice: "Close the panel in another window." },
};

export function Unreachable(): VNode {
  const why = trouble.use();
  if (!why) return <h1 class="outside connecting">Connecting…</h1>;
  const { title, advice, command, aside } = WORDS[why];
  return (
    <div class="outside panel stack" role="status">
      <h1>{title}</h1>
      <p class="muted">{advice}</p>
      {command && <pre>{command}</pre>}
      {aside && <p class="small muted">{aside}</p>}
    </div>
  );
}
