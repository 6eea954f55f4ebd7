import type { VNode } from "preact";
import type { Stay } from "../../dashboard/guest-views.js";
import { act } from "../common/actions.js";
import { Section } from "../common/parts.js";

/** The address works once and briefly, so it is asked for at the click. */
async function open(port: number): Promise<void> {
  const answer = await act("guest.openPort", { port });
  if (answer) window.open(answer.result.url, "_blank", "noopener,noreferrer");
}

export function Ports({ stay: { ports, role } }: { stay: Stay }): VNode {
  return (
    <Section title="Shared ports">
      <div class="panel padded stack">
        <p class="small muted">
          The owner's dev servers open in a new tab of yours.{role !== "drive" && " You can look, and send nothing."}
        </p>
        <div class="form-row">
          {ports.map((port) => (
            <button key={port} type="button" onClick={() => open(port)}>
              Open port {port}
            </button>
          ))}
        </div>
      </div>
    </Section>
  );
}
